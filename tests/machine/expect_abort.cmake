# Passes if PROGRAM, given FAULT, prints something that matches MESSAGE and does not exit normally.
execute_process(COMMAND ${PROGRAM} ${FAULT} RESULT_VARIABLE result ERROR_VARIABLE printed)
if(result EQUAL 0 OR NOT printed MATCHES "^stance: [^\n]*${MESSAGE}")
    message(FATAL_ERROR "Expected an abort that says \"${MESSAGE}\". The result was ${result}, after:\n${printed}")
endif()
