stance_find_or_fetch(Catch2 Catch2::Catch2 https://github.com/catchorg/Catch2.git v3.8.1)
find_package(Threads REQUIRED)

# Each program is compiled as one file, which halves the time. Turn that off to work on one file of a large suite.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

add_library(stance_test_support STATIC support/allocations.cpp)
target_include_directories(stance_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(stance_test_support PUBLIC stance_engine Catch2::Catch2 Threads::Threads)

target_precompile_headers(stance_test_support PRIVATE support/precompiled.hpp)

# Catch2 2 is slow to compile. Its ready-made library serves only the toolchain that a distribution built it with.
if(TARGET Catch2::Catch2WithMain AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_CROSSCOMPILING)
    target_link_libraries(stance_test_support PUBLIC Catch2::Catch2WithMain)
else()
    target_sources(stance_test_support PRIVATE support/main.cpp)
    set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# A precompiled header only serves programs that are compiled as it was.
function(stance_reuse_precompiled_header target)
    get_target_property(sources ${target} SOURCES)
    foreach(property COMPILE_OPTIONS COMPILE_FLAGS COMPILE_FEATURES CXX_STANDARD CXX_VISIBILITY_PRESET
                     POSITION_INDEPENDENT_CODE VISIBILITY_INLINES_HIDDEN PRECOMPILE_HEADERS)
        get_property(value TARGET ${target} PROPERTY ${property})
        if(NOT "${value}" STREQUAL "${CMAKE_${property}}")
            return()
        endif()
    endforeach()
    foreach(source IN LISTS sources)
        get_source_file_property(options ${source} COMPILE_OPTIONS)
        if(options)
            set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
        endif()
    endforeach()
    target_precompile_headers(${target} REUSE_FROM stance_test_support)
endfunction()

# stance_add_test(name files... [LABELS labels...]): one Catch2 program, `test_<name>`, run as the test `<name>`.
# .ci/run gives these labels a meaning:
#   threads    also runs under ThreadSanitizer
#   optimised  also runs at -O2
#   once       runs with one compiler only
#   lint       runs in CI, and not in tests/run
function(stance_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" LABELS)
    add_executable(test_${name} ${test_UNPARSED_ARGUMENTS})
    target_link_libraries(test_${name} PRIVATE stance_test_support)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES LABELS "${test_LABELS}")
    # Deferred, because the caller may yet change the program's options.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL stance_reuse_precompiled_header test_${name})")
endfunction()

stance_add_subdirectories()
