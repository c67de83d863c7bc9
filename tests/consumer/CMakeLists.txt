# Builds and runs a game outside the checkout, in each of the ways that a game can get Stance.
find_package(Git)
find_package(PkgConfig)

set(ways find_package single_header)
if(Git_FOUND)
    list(APPEND ways copy fetch_content)
endif()
if(PkgConfig_FOUND)
    list(APPEND ways pkg_config)
endif()

if(NOT CMAKE_CROSSCOMPILING)
    foreach(way IN LISTS ways)
        add_test(NAME consumer_${way}
                 COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DCHECKOUT=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
                         -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DGIT=${GIT_EXECUTABLE}
                         -P ${CMAKE_CURRENT_SOURCE_DIR}/build_game.cmake)
        set_tests_properties(consumer_${way} PROPERTIES LABELS once)
    endforeach()
endif()
