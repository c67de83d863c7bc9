find_package(EnTT QUIET)
if(NOT EnTT_FOUND)
    message(STATUS "EnTT is not installed, so the ecs example is not built")
    return()
endif()

stance_add_example(ecs ecs.cpp)
target_link_libraries(ecs PRIVATE EnTT::EnTT)
