// The support function of a set, as an expression.
#pragma once

#include "clarke/convex_set.hpp"
#include "clarke/real.hpp"

namespace basin::clarke {

/// The greatest product of a member with `direction`. Where no closed form is known for a constant, an implicit
/// constant between two bounds. Throws TooLarge if there are variables and no closed form.
[[nodiscard]] Expr support_of(const ConvexSet& set, Expr direction);

/// Holds wherever the formula for the support of a moving subdifferential may be wrong or have no value.
[[nodiscard]] Formula may_lack_support_formula(const ScalarFunction& function, Expr point);

/// At most the support wherever `singular` is false, and equal to it if `is_exact`.
struct LowerSupport {
  Expr value;
  bool is_exact = true;
  Formula singular = Formula::truth(false);
};
[[nodiscard]] LowerSupport lower_support(const ConvexSet& set, Expr direction);

/// The number that `name` and `parameters` define, given constant bounds on it.
[[nodiscard]] Expr between(const Real& lower, const Real& upper, std::string name, std::vector<Expr> parameters);

}  // namespace basin::clarke
