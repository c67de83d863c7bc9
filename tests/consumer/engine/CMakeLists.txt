# An engine that links the installed stance::compiled, and installs a package of its own.
cmake_minimum_required(VERSION 3.24)
project(engine CXX)

find_package(stance REQUIRED)
add_library(engine INTERFACE)
target_link_libraries(engine INTERFACE stance::compiled)

install(TARGETS engine EXPORT engine)
install(EXPORT engine NAMESPACE engine:: FILE engine-targets.cmake DESTINATION share/cmake/engine)
file(CONFIGURE OUTPUT engine-config.cmake CONTENT [[include(CMakeFindDependencyMacro)
find_dependency(stance)
include("${CMAKE_CURRENT_LIST_DIR}/engine-targets.cmake")
]] @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/engine-config.cmake DESTINATION share/cmake/engine)
