stance_add_test(time buffering.cpp frames.cpp named_timers.cpp pausing.cpp queries.cpp saves.cpp timeline.cpp tools.cpp)
target_compile_definitions(test_time PRIVATE STANCE_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
