stance_add_test(saving archive.cpp blackboard.cpp damage.cpp embedding.cpp fall_back.cpp fixtures.cpp loaders.cpp
                machines.cpp patches.cpp random_patches.cpp siege.cpp)
target_compile_definitions(test_saving PRIVATE STANCE_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")

# Built only on request: see "Fuzzing" in docs/architecture.md.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT MSVC)
    add_executable(fuzz_saving EXCLUDE_FROM_ALL fuzz.cpp loaders.cpp siege.cpp)
    target_include_directories(fuzz_saving PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(fuzz_saving PRIVATE stance::stance stance_warnings)
    target_compile_options(fuzz_saving PRIVATE -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_link_options(fuzz_saving PRIVATE -fsanitize=fuzzer,address,undefined)
endif()
