# stance_expect_errors(test subject): <subject>.cpp must give the errors that its comments name, and no others.
function(stance_expect_errors test subject)
    add_library(wrong_${subject} OBJECT EXCLUDE_FROM_ALL ${subject}.cpp)
    target_link_libraries(wrong_${subject} PRIVATE stance::stance)
    target_compile_definitions(wrong_${subject} PRIVATE STANCE_SEPARATE_COMPILATION) # quicker, and never linked
    set_target_properties(wrong_${subject} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

    add_test(NAME ${test}
             COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${CMAKE_BINARY_DIR} -DTARGET=wrong_${subject} -DCONFIG=$<CONFIG>
                     -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${subject}.cpp
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_errors.cmake)
    set_tests_properties(${test} PROPERTIES RESOURCE_LOCK build_tree)
endfunction()

stance_expect_errors(compile_errors callbacks)
stance_expect_errors(compile_errors_roles roles)
stance_expect_errors(compile_errors_generic generic_lambdas)
stance_expect_errors(compile_errors_crowds crowds)
stance_expect_errors(compile_errors_members members)
