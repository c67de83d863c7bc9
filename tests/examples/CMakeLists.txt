if(NOT STANCE_BUILD_EXAMPLES OR CMAKE_CROSSCOMPILING)
    return()
endif()

get_property(examples GLOBAL PROPERTY STANCE_EXAMPLES)
list(JOIN examples " " names)

stance_add_test(examples character.cpp command_line.cpp games.cpp woodcutter.cpp)
target_link_libraries(test_examples PRIVATE stance_example_shell)
target_compile_definitions(test_examples PRIVATE STANCE_EXAMPLES="${names}"
                           STANCE_EXAMPLES_DIR="$<TARGET_FILE_DIR:enemy>")
if(TARGET ecs)
    target_compile_definitions(test_examples PRIVATE STANCE_HAS_ECS_EXAMPLE)
endif()
add_dependencies(test_examples ${examples})
