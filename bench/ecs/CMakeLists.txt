find_package(EnTT QUIET)
if(NOT EnTT_FOUND)
    message(STATUS "EnTT is not installed, so the ecs benchmark is not built")
    return()
endif()

stance_add_benchmark(ecs contexts.cpp)
target_link_libraries(bench_ecs PRIVATE EnTT::EnTT)
