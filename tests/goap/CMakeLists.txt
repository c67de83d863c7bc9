stance_add_test(planner domain.cpp planner.cpp reentry.cpp reference.cpp)

if(STANCE_CASES_DIR)
    target_compile_definitions(test_planner PRIVATE STANCE_CASES_DIR="${STANCE_CASES_DIR}")
endif()

stance_add_test(agent agent.cpp agent_budget.cpp agent_finishing.cpp agent_restart.cpp agent_restore.cpp)
target_compile_definitions(test_agent PRIVATE STANCE_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
