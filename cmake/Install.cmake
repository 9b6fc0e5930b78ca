# `cmake --install` and CPack: the program, the libraries with their headers, the manual and the gallery.

include(CMakePackageConfigHelpers)

get_property(libraries GLOBAL PROPERTY BASIN_LIBRARIES)
set_target_properties(basin_checks PROPERTIES EXPORT_NAME basin)
install(TARGETS basin)
install(TARGETS ${libraries} EXPORT basin INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/basin)
install(DIRECTORY lib/ checks DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/basin
        FILES_MATCHING PATTERN *.hpp REGEX "/checks/(cli|python)$" EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/basin)
install(EXPORT basin NAMESPACE basin:: FILE basin-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(basin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/basin-config.cmake ${PROJECT_BINARY_DIR}/basin-config-version.cmake DESTINATION ${package_folder})

install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples proofs DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_VENDOR basin)
  set(CPACK_PACKAGE_CONTACT "The basin project" CACHE STRING "The maintainer that a Debian package names")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, libhwy-dev, libmpfr-dev, libtbb-dev, pkg-config")
  include(CPack)
endif()
