stance_add_test(model
    actor.cpp agent.cpp generator.cpp interpreter.cpp interpreter_steps.cpp interpreter_time.cpp script.cpp sketch.cpp
    comparison.cpp crowd.cpp explain.cpp frames.cpp rollback.cpp
    LABELS optimised)

add_executable(test_determinism determinism.cpp)
target_link_libraries(test_determinism PRIVATE stance::stance stance_warnings)
add_test(NAME determinism COMMAND test_determinism)
set_tests_properties(determinism PROPERTIES LABELS optimised)
