find_package(benchmark REQUIRED CONFIG)
find_library(BASIN_ARB NAMES flint-arb arb flint REQUIRED)
find_library(BASIN_FLINT flint REQUIRED)
find_path(BASIN_ARB_INCLUDE arb.h PATH_SUFFIXES flint REQUIRED)

# Declares the program bench_NAME from NAME_bench.cpp, linked to the remaining arguments.
function(basin_benchmark name)
  add_executable(bench_${name} ${name}_bench.cpp)
  target_link_libraries(bench_${name} PRIVATE benchmark::benchmark fmt::fmt ${ARGN})
endfunction()

basin_benchmark(number basin_number Boost::headers ${BASIN_ARB} ${BASIN_FLINT})
target_include_directories(bench_number SYSTEM PRIVATE ${BASIN_ARB_INCLUDE})

basin_benchmark(linalg basin_linalg TBB::tbb ${BASIN_ARB} ${BASIN_FLINT})
target_include_directories(bench_linalg SYSTEM PRIVATE ${BASIN_ARB_INCLUDE})
target_include_directories(bench_linalg PRIVATE ..)

basin_benchmark(clarke basin_search basin_language)

add_executable(time_call time_call.cpp)
target_link_libraries(time_call PRIVATE basin_program basin_commands)
