basin_layer(linalg . PUBLIC basin_number PRIVATE Eigen3::Eigen TBB::tbb)
target_compile_definitions(basin_linalg PRIVATE EIGEN_DONT_PARALLELIZE)

# The wide kernels are optimised in every build type: a standard function left out of line there could be the copy
# that the linker keeps, and crash an older processor. The test linalg_kernel_symbols checks that there is none.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(wide -O2 -DNDEBUG -U_GLIBCXX_ASSERTIONS -mavx2 -mfma)
  set_source_files_properties(kernels/avx2.cpp PROPERTIES COMPILE_OPTIONS "${wide}")
  set_source_files_properties(kernels/avx512.cpp PROPERTIES COMPILE_OPTIONS "${wide};-mavx512f;-mavx512dq")
  target_compile_definitions(basin_linalg PRIVATE BASIN_WIDE_KERNELS)
endif()

# Their inner loops are vectorised only at -O3.
set_source_files_properties(products.cpp solvers.cpp verified_products.cpp simplex/float_simplex.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
