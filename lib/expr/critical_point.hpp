// The exact zero of a gradient near a guess.
#pragma once

#include <stdexcept>

#include "expr/scalar_function.hpp"

namespace basin {

/// The message is meant for the user.
class NoCriticalPoint : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The zero of the gradient that Newton's method approaches from the guess, which has the parameter's shape. The
/// function is defined and continuously differentiable around it, and no other zero is close.
/// A rational constant if the zero is a short one; otherwise an implicit constant whose `vanishing` is the gradient.
/// In a few variables, entries that have a simple closed form, or that a symmetry makes equal, are so in the result.
/// Throws NoCriticalPoint, also if the function or the guess mentions a variable.
[[nodiscard]] Expr critical_point(const ScalarFunction& function, Expr guess);

/// Whether the point is an implicit constant that `critical_point` made for this very function.
[[nodiscard]] bool is_critical_point_of(const ScalarFunction& function, Expr point);

}  // namespace basin
