stance_add_test(planner domain.cpp planner.cpp reference.cpp)

if(STANCE_CASES_DIR)
    target_compile_definitions(test_planner PRIVATE STANCE_CASES_DIR="${STANCE_CASES_DIR}")
endif()
