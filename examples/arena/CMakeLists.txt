if(NOT STANCE_BUILD_ARENA)
    return()
endif()

include(dependencies.cmake)

add_library(stance_arena_game STATIC game.cpp)
target_link_libraries(stance_arena_game PUBLIC stance_example_shell)

add_executable(arena main.cpp view.cpp window.cpp)
target_link_libraries(arena PRIVATE stance_arena_game stance_arena_stb stance_arena_imgui)
set_target_properties(arena PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
