if(STANCE_CASES_DIR)
    stance_add_test(conformance statecharts.cpp)
    target_compile_definitions(test_conformance PRIVATE STANCE_STATECHARTS_DIR="${STANCE_CASES_DIR}/statecharts")
else()
    # CTest ends by listing the names of skipped tests, so this one's name gives the reason.
    set(name "conformance cases (STANCE_CASES_DIR is not set)")
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo skipped)
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
