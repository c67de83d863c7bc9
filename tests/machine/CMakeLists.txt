stance_add_test(machine
    aliasing.cpp building.cpp classes.cpp errors.cpp events.cpp hierarchy.cpp memory.cpp misuse.cpp names.cpp renewing.cpp running.cpp scale.cpp
    shortcuts.cpp timers.cpp wrong_charts.cpp)
stance_add_test(machine_threads threads.cpp LABELS threads)

add_executable(machine_aborts aborts.cpp)
target_link_libraries(machine_aborts PRIVATE stance::stance stance_warnings)
target_compile_options(machine_aborts PRIVATE $<IF:$<BOOL:${MSVC}>,/EHs-c-,-fno-exceptions>)

function(expect_abort fault message)
    add_test(NAME aborts.${fault}
             COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:machine_aborts> -DFAULT=${fault} "-DMESSAGE=${message}"
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_abort.cmake)
endfunction()

expect_abort(destroy "destroyed inside its own call, in .Idle")
expect_abort(move "moved inside its own call, in .Idle")
expect_abort(move_into "moved into inside its own call, in .Idle")
expect_abort(wrong_chart "duplicate name")
expect_abort(misuse "never started")
