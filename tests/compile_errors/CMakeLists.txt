add_library(wrong_callbacks OBJECT EXCLUDE_FROM_ALL callbacks.cpp)
target_link_libraries(wrong_callbacks PRIVATE stance::stance)
set_target_properties(wrong_callbacks PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_test(NAME compile_errors
         COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${CMAKE_BINARY_DIR} -DTARGET=wrong_callbacks -DCONFIG=$<CONFIG>
                 -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/callbacks.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_errors.cmake)
set_tests_properties(compile_errors PROPERTIES RESOURCE_LOCK build_tree)
