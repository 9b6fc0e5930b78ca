# Each layer links only to those above it in this list.
basin_layer(number number PUBLIC PkgConfig::MPFR PRIVATE Boost::headers hwy::hwy)
add_subdirectory(linalg)
basin_layer(expr expr PUBLIC basin_linalg basin_number PRIVATE Boost::headers)
basin_layer(clarke clarke PUBLIC basin_expr)
basin_layer(kernel kernel PUBLIC basin_clarke basin_expr PRIVATE TBB::tbb)
basin_layer(language language PUBLIC basin_clarke basin_expr)
basin_layer(search search PUBLIC basin_kernel PRIVATE TBB::tbb)

# Its kernels are inlined whole, and instrumenting them takes clang minutes.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  set_source_files_properties(number/lanes.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
