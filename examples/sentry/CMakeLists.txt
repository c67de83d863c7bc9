include(${PROJECT_SOURCE_DIR}/.cmake/pugixml.cmake)
if(NOT TARGET pugixml::pugixml)
    message(STATUS "pugixml is not installed, so the sentry example is not built")
    return()
endif()

stance_add_example(sentry sentry.cpp)
target_link_libraries(sentry PRIVATE pugixml::pugixml)
target_compile_definitions(sentry PRIVATE SENTRY_FILE="${CMAKE_CURRENT_SOURCE_DIR}/sentry.scxml")
