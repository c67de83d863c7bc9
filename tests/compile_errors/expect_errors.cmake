# Builds TARGET in BUILD_DIR, and passes if it gives the errors that SOURCE's comments name and no others.
execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD_DIR} --target ${TARGET} --config "${CONFIG}"
                OUTPUT_VARIABLE output ERROR_VARIABLE output)
string(REGEX REPLACE "[][;]" "" output "${output}")  # these would confuse CMake's lists
string(REGEX MATCHALL "error( C[0-9]+)?: [^\n]*" errors "${output}")
file(READ ${SOURCE} source)
string(REGEX MATCHALL "  // says: [^\n]*" expectations "${source}")

foreach(expected IN LISTS expectations)
    string(REPLACE "  // says: " "stance: " expected "${expected}")
    string(FIND "${errors}" "${expected}" position)
    if(position EQUAL -1)
        message(FATAL_ERROR "No error says \"${expected}\":\n${output}")
    endif()
endforeach()

list(LENGTH errors error_count)
list(LENGTH expectations expected_count)
if(error_count EQUAL 0 OR NOT error_count EQUAL expected_count)
    message(FATAL_ERROR "Expected ${expected_count} errors, one for each mistake, and got ${error_count}:\n${output}")
endif()
