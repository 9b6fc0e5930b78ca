// Newton's method on a gradient, in doubles. Nothing here is verified.
#pragma once

#include <optional>
#include <vector>

#include "expr/second_order.hpp"

namespace basin {

struct NewtonLimit {
  std::vector<double> point;
  Matrix<double> inverse_hessian;
};

/// Takes full steps from the guess; if those diverge, starts again with steps short enough to shrink the gradient.
/// Nothing if neither settles at a point where the Hessian is invertible.
[[nodiscard]] std::optional<NewtonLimit> follow_newton(const SecondOrder& derivatives,
                                                       const std::vector<double>& guess);

}  // namespace basin
