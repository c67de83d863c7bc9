add_library(stance_example_shell STATIC common/files.cpp common/inspect.cpp common/play.cpp common/shell.cpp
            common/terminal.cpp common/words.cpp)
target_include_directories(stance_example_shell PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(stance_example_shell PUBLIC stance_engine)
target_precompile_headers(stance_example_shell PRIVATE <stance/stance.hpp> <functional> <iostream>)
set_target_properties(stance_example_shell PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# It includes <windows.h> on Windows, whose macros the other files must not see.
set_source_files_properties(common/terminal.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# One command-line example, `bin/<name>`, whose story the `demo` target plays.
function(stance_add_example name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE stance_example_shell)
    target_precompile_headers(${name} REUSE_FROM stance_example_shell)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set_property(GLOBAL APPEND PROPERTY STANCE_EXAMPLES ${name})
endfunction()

# Each source file here is an example. One with dependencies of its own has a folder.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    stance_add_example(${name} ${source})
endforeach()
stance_add_subdirectories()

get_property(examples GLOBAL PROPERTY STANCE_EXAMPLES)
foreach(name IN LISTS examples)
    list(APPEND stories COMMAND ${CMAKE_COMMAND} -E echo COMMAND ${CMAKE_COMMAND} -E echo "== ${name}" COMMAND ${name})
endforeach()
add_custom_target(demo ${stories}
                  COMMAND ${CMAKE_COMMAND} -E echo
                  COMMAND ${CMAKE_COMMAND} -E echo "Each takes --help and --play. They are in ${PROJECT_BINARY_DIR}/bin"
                  USES_TERMINAL VERBATIM)
