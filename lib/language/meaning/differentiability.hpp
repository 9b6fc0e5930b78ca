// Where the chain rule's formula is the true derivative.
#pragma once

#include "language/domain.hpp"

namespace basin {

/// The derivative exists, and the formula gives it, unless `possible` holds. It does not exist where `certain` holds.
struct Fault {
  Formula possible = Formula::truth(false);
  Formula certain = Formula::truth(false);
};

struct Derivative {
  Expr expr;
  /// A root at zero, or the like: the formula divides by zero.
  Fault singularity;
  /// Of abs, max or min.
  Fault kink;
};

/// `formula` is what expr/derivative.hpp gives for `function`, of any shape, in the variable `parameter`.
/// The answer speaks of points where the function is defined.
[[nodiscard]] Derivative check_derivative(Domains& domains, Expr function, Expr formula, Expr parameter);

}  // namespace basin
