// The kernels for AVX-512.
#ifdef BASIN_WIDE_KERNELS
#define Eigen basin_eigen_avx512
#include "linalg/kernels/body.hpp"

constinit const basin::kernels::Table basin::kernels::avx512{add_product, add_lower_product, apply};
#endif
