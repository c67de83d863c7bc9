# Gives the target pugixml::pugixml, if it can be had. A build of the examples alone never downloads it.
include_guard(GLOBAL)

find_package(pugixml 1.11 QUIET GLOBAL)
if(NOT pugixml_FOUND AND (STANCE_BUILD_TESTS OR STANCE_BUILD_BENCH) AND NOT CMAKE_CROSSCOMPILING)
    set(PUGIXML_INSTALL OFF)
    stance_find_or_fetch(pugixml pugixml::pugixml https://github.com/zeux/pugixml.git v1.15)
endif()
