# The headers and the package that `find_package(stance)` reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/stance)

# Before 1.0, a minor release may break compatibility.
write_basic_package_version_file(stance-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(TARGETS stance EXPORT stance INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT stance NAMESPACE stance:: FILE stance-config.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/stance-config-version.cmake DESTINATION ${package_folder})
install(DIRECTORY include/stance TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/stance)
