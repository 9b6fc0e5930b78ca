// The kernels for AVX2 with FMA.
#ifdef BASIN_WIDE_KERNELS
#define Eigen basin_eigen_avx2
#include "linalg/kernels/body.hpp"

constinit const basin::kernels::Table basin::kernels::avx2{add_product, add_lower_product, apply};
#endif
