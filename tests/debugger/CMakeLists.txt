# A sanitizer's address space is too large to dump.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    return()
endif()

find_program(STANCE_GDB gdb)
if(STANCE_GDB)
    execute_process(COMMAND ${STANCE_GDB} -nx -batch -ex "python gdb.host_charset()" RESULT_VARIABLE unfit
                    OUTPUT_QUIET ERROR_QUIET)
endif()
if(NOT STANCE_GDB OR unfit)
    message(STATUS "gdb 12 or later, with Python, is not installed, so the pretty-printers are not tested")
    return()
endif()

add_executable(debugger_subject subject.cpp)
target_link_libraries(debugger_subject PRIVATE stance::stance stance_warnings)
target_compile_options(debugger_subject PRIVATE -g -O0)

add_test(NAME debugger
         COMMAND ${CMAKE_COMMAND} -DGDB=${STANCE_GDB} -DSUBJECT=$<TARGET_FILE:debugger_subject>
                 -DPRINTERS=${PROJECT_SOURCE_DIR}/include/stance/debug/stance_gdb.py
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/run_gdb.cmake)
# Some containers forbid debugging.
set_tests_properties(debugger PROPERTIES SKIP_REGULAR_EXPRESSION "ptrace: Operation not permitted")
