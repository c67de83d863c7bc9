# The headers, the engine's source file, and the packages for CMake and pkg-config. All paths between them are relative,
# so the installed tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/stance)

# Programs keep working from one release to the next, so any later 0.x serves a game that asks for an earlier one.
write_basic_package_version_file(stance-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(TARGETS stance EXPORT stance INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# An export includes every file whose name continues its own. Named stance-config.cmake, it would take in the version
# file, and that would overwrite the caller's PACKAGE_VERSION.
install(EXPORT stance NAMESPACE stance:: FILE stance-targets.cmake DESTINATION ${package_folder})
file(CONFIGURE OUTPUT stance-config.cmake CONTENT [[include("${CMAKE_CURRENT_LIST_DIR}/stance-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/compiled.cmake")
stance_add_compiled("${CMAKE_CURRENT_LIST_DIR}/../../stance/stance.cpp")
]] @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/stance-config.cmake ${PROJECT_BINARY_DIR}/stance-config-version.cmake
              .cmake/compiled.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(.cmake/stance.pc.in stance.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/stance.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

install(DIRECTORY include/stance TYPE INCLUDE)
install(FILES src/stance.cpp DESTINATION ${CMAKE_INSTALL_DATADIR}/stance)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/stance)
