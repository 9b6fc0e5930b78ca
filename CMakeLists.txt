cmake_minimum_required(VERSION 3.22)
project(basin VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Proves or refutes statements of optimization theory on concrete instances")

option(BASIN_BUILD_TESTS "Build the tests and the example" ${PROJECT_IS_TOP_LEVEL})
option(BASIN_BUILD_BENCHMARKS "Build the benchmarks (needs Arb and Google Benchmark)" OFF)
option(BASIN_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(lib)
add_subdirectory(checks)

if(BASIN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(BASIN_BUILD_BENCHMARKS)
  add_subdirectory(tests/bench)
endif()
