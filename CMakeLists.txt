cmake_minimum_required(VERSION 3.22)
project(basin VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Proves or refutes statements of optimization theory on concrete instances")

option(BASIN_BUILD_TESTS "Build the tests and the example" ${PROJECT_IS_TOP_LEVEL})
option(BASIN_BUILD_BENCHMARKS "Build the benchmarks (needs Arb and Google Benchmark)" OFF)
option(BASIN_BUILD_FUZZERS "Build the fuzzer of the readers (needs clang)" OFF)
option(BASIN_BUILD_PYTHON "Build the Python package (needs pybind11)" OFF)
option(BASIN_INSTALL "Add the rules that install basin" ${PROJECT_IS_TOP_LEVEL})
option(BASIN_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(lib)
add_subdirectory(checks)

if(BASIN_INSTALL)
  include(cmake/Install.cmake)
endif()

if(BASIN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(BASIN_BUILD_BENCHMARKS)
  add_subdirectory(tests/bench)
endif()

if(BASIN_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
