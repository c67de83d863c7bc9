set(root ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
list(FILTER headers EXCLUDE REGEX "imgui|/scxml\\.hpp")  # these two need a library, and have their own tests
set(public_headers ${headers})
list(FILTER public_headers EXCLUDE REGEX "/detail/")

# Writes a file in the build folder that includes the given headers and nothing else.
function(write_includes name)
    list(TRANSFORM ARGN REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE lines)
    list(JOIN lines "" text)
    file(CONFIGURE OUTPUT ${name} CONTENT "@text@" @ONLY)
endfunction()

# Each public header alone. A test builds them, so that only one compiler spends the time.
add_library(headers_alone OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(headers_alone PRIVATE stance::stance stance_warnings)
foreach(header IN LISTS public_headers)
    string(MAKE_C_IDENTIFIER ${header} name)
    write_includes(${name}.cpp ${header})
    target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endforeach()
add_test(NAME headers_alone COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target headers_alone --config $<CONFIG>)
set_tests_properties(headers_alone PROPERTIES LABELS once RESOURCE_LOCK build_tree)

# Every header in two files of one program, with no exceptions and no RTTI. One has them after an engine's macros.
set(standard_headers "")
foreach(header IN LISTS headers)
    file(STRINGS ${root}/${header} lines REGEX "^#include <[a-z_]+>")
    list(TRANSFORM lines REPLACE "#include <([a-z_]+)>.*" "\\1")
    list(APPEND standard_headers ${lines})
endforeach()
list(REMOVE_DUPLICATES standard_headers)
write_includes(standard_headers.hpp ${standard_headers})
write_includes(all_headers.hpp ${public_headers})

add_executable(test_no_exceptions no_exceptions.cpp engine_macros.cpp)
target_include_directories(test_no_exceptions PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_no_exceptions PRIVATE stance::stance stance_warnings Threads::Threads)
if(MSVC)
    target_compile_options(test_no_exceptions PRIVATE /EHs-c- /GR-)
    target_compile_definitions(test_no_exceptions PRIVATE _HAS_EXCEPTIONS=0)
else()
    target_compile_options(test_no_exceptions PRIVATE -fno-exceptions -fno-rtti)
endif()
add_test(NAME no_exceptions COMMAND test_no_exceptions)
set_target_properties(headers_alone test_no_exceptions PROPERTIES UNITY_BUILD OFF)

# A machine's own faults are in tests/machine.
function(expect_abort_without_exceptions fault message)
    add_test(NAME no_exceptions.${fault}
             COMMAND ${CMAKE_COMMAND} "-DPROGRAM=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:test_no_exceptions>"
                     -DFAULT=${fault} "-DMESSAGE=${message}" -P ${PROJECT_SOURCE_DIR}/tests/machine/expect_abort.cmake)
endfunction()

expect_abort_without_exceptions(crowd_index "agent 7")
expect_abort_without_exceptions(missing_key "blackboard key .ammo")
expect_abort_without_exceptions(unlisted_type "Noise")
expect_abort_without_exceptions(negative_cost "action .Gather")
expect_abort_without_exceptions(no_role "has no role")

# Emscripten links everything statically, so there would be no boundary to test.
if(NOT EMSCRIPTEN)
    add_library(game_plugin SHARED plugin.cpp)
    target_link_libraries(game_plugin PRIVATE stance::stance stance_warnings)
    set_target_properties(game_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    stance_add_test(plugin host.cpp)
    target_link_libraries(test_plugin PRIVATE game_plugin)
endif()

# For .ci/cross, which cannot afford the whole suites: the tests that load the committed saves, and those of the encoding.
if(CMAKE_CROSSCOMPILING)
    stance_add_test(fixtures ../saving/archive.cpp ../saving/fixtures.cpp ../saving/siege.cpp ../goap/agent_restore.cpp)
    target_compile_definitions(test_fixtures PRIVATE STANCE_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests"
                               STANCE_FIXTURE="${PROJECT_SOURCE_DIR}/tests/goap/agent_v1.save")
endif()
