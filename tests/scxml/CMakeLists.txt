include(${PROJECT_SOURCE_DIR}/.cmake/pugixml.cmake)
if(NOT TARGET pugixml::pugixml)
    message(STATUS "pugixml is not installed, so the SCXML reader is not tested")
    return()
endif()

stance_add_test(scxml expressions.cpp files.cpp numbers.cpp problems.cpp reading.cpp reloads.cpp rig.cpp starts.cpp
    timers.cpp warnings.cpp)
target_link_libraries(test_scxml PRIVATE pugixml::pugixml)
if(STANCE_CASES_DIR)
    target_sources(test_scxml PRIVATE others_files.cpp)
    target_compile_definitions(test_scxml PRIVATE STANCE_CASES_DIR="${STANCE_CASES_DIR}")
endif()
if(TARGET sentry AND NOT CMAKE_CROSSCOMPILING)
    target_sources(test_scxml PRIVATE sentry.cpp)
    target_compile_definitions(test_scxml PRIVATE STANCE_EXAMPLES_DIR="$<TARGET_FILE_DIR:sentry>")
    add_dependencies(test_scxml sentry)
endif()

add_executable(test_scxml_no_exceptions no_exceptions.cpp)
target_link_libraries(test_scxml_no_exceptions PRIVATE stance::stance stance_warnings pugixml::pugixml)
target_compile_options(test_scxml_no_exceptions PRIVATE "$<IF:$<BOOL:${MSVC}>,/EHs-c-;/GR-,-fno-exceptions;-fno-rtti>")
target_compile_definitions(test_scxml_no_exceptions PRIVATE $<$<BOOL:${MSVC}>:_HAS_EXCEPTIONS=0>)
add_test(NAME scxml_no_exceptions COMMAND test_scxml_no_exceptions)
set_tests_properties(scxml_no_exceptions PROPERTIES
    PASS_REGULAR_EXPRESSION "^hello[\r\n]+stance: \"A\" -> \"A\" repeated[^\n]* See line 3 [^\n]*\npassed")

# Built only on request: see "Fuzzing" in docs/architecture.md.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT MSVC)
    add_executable(fuzz_scxml EXCLUDE_FROM_ALL fuzz.cpp rig.cpp)
    target_link_libraries(fuzz_scxml PRIVATE stance::stance stance_warnings pugixml::pugixml)
    target_compile_options(fuzz_scxml PRIVATE -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_link_options(fuzz_scxml PRIVATE -fsanitize=fuzzer,address,undefined)
endif()
