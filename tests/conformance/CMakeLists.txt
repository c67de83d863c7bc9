if(STANCE_CASES_DIR)
    stance_add_test(conformance statecharts.cpp)
    target_compile_definitions(test_conformance PRIVATE STANCE_STATECHARTS_DIR="${STANCE_CASES_DIR}/statecharts")
endif()
