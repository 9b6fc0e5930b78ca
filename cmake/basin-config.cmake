# Defines basin::basin, which has every command, and basin::verify, which has replay without the search.
include(CMakeFindDependencyMacro)
find_dependency(fmt CONFIG)
find_dependency(hwy CONFIG)
find_dependency(TBB CONFIG)
find_dependency(PkgConfig)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr gmp)
include(${CMAKE_CURRENT_LIST_DIR}/basin-targets.cmake)
