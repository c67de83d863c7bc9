# It stands alone, without the other examples' command line.
add_executable(game_loop game_loop.cpp)
target_link_libraries(game_loop PRIVATE stance::stance stance_warnings)
set_target_properties(game_loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(STANCE_BUILD_TESTS)
    add_test(NAME game_loop COMMAND game_loop)
    set_tests_properties(game_loop PROPERTIES PASS_REGULAR_EXPRESSION "Patrol.*Investigate.*Chase.*The thief escapes")
endif()
