// The kernels for any processor.

#define Eigen basin_eigen_baseline
#include "linalg/kernels/body.hpp"

constinit const basin::kernels::Table basin::kernels::baseline{add_product, add_lower_product, apply};
