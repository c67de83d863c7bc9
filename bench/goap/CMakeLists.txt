stance_add_benchmark(colony colony.cpp)

if(STANCE_CASES_DIR)
    stance_add_benchmark(goap goap.cpp)
    target_include_directories(bench_goap PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(bench_goap PRIVATE STANCE_CASES_DIR="${STANCE_CASES_DIR}")
endif()
