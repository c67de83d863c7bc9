stance_add_test(debug diagrams.cpp explain.cpp lint.cpp observing.cpp random_charts.cpp)
stance_add_test(recording recording.cpp LABELS threads)

# Real readers judge the formats: Graphviz the DOT, and CMake's own parser the JSON.
if(NOT CMAKE_CROSSCOMPILING)
    add_executable(write_samples write_samples.cpp)
    target_link_libraries(write_samples PRIVATE stance_engine)
    find_program(STANCE_DOT dot)
    if(NOT STANCE_DOT)
        message(STATUS "Graphviz is not installed, so it does not check the diagrams")
    endif()
    add_test(NAME debug_formats
             COMMAND ${CMAKE_COMMAND} -DWRITE=$<TARGET_FILE:write_samples> -DDOT=${STANCE_DOT}
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/read_samples.cmake)
    set_tests_properties(debug_formats PROPERTIES FIXTURES_SETUP samples)
    find_package(Python3 QUIET)
    if(STANCE_DOT AND Python3_FOUND)
        add_test(NAME debug_labels COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_labels.py ${STANCE_DOT} nested.dot)
        set_tests_properties(debug_labels PROPERTIES FIXTURES_REQUIRED samples LABELS once)
    endif()
endif()

# Set CMAKE_PREFIX_PATH, or both of these, to test against another version.
find_path(STANCE_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_library(STANCE_IMGUI_LIBRARY imgui)
if(STANCE_IMGUI_INCLUDE_DIR AND STANCE_IMGUI_LIBRARY)
    stance_add_test(inspector inspector.cpp)
    target_include_directories(test_inspector SYSTEM PRIVATE ${STANCE_IMGUI_INCLUDE_DIR})
    target_link_libraries(test_inspector PRIVATE ${STANCE_IMGUI_LIBRARY})
    find_library(STANCE_STB_LIBRARY stb)  # Debian builds ImGui's font code separately
    if(STANCE_STB_LIBRARY)
        target_link_libraries(test_inspector PRIVATE ${STANCE_STB_LIBRARY})
    endif()
else()
    message(STATUS "Dear ImGui is not installed, so the inspector is not tested")
endif()

if(TARGET arena AND NOT CMAKE_CROSSCOMPILING)
    stance_add_test(arena arena.cpp)
    target_link_libraries(test_arena PRIVATE stance_arena_game stance_arena_stb)
    target_compile_definitions(test_arena PRIVATE STANCE_EXAMPLES_DIR="$<TARGET_FILE_DIR:arena>")
    add_dependencies(test_arena arena)
endif()
