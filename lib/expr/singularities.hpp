// The places where a function that is defined may still fail to be analytic.
#pragma once

#include <vector>

#include "expr/scalar_function.hpp"

namespace basin {

/// The nodes of `root` that depend on the variable, operands first.
[[nodiscard]] std::vector<Expr> dependent_nodes(Expr root, Expr variable);

/// Whether a `sign` depends on the parameter. Without one, the function is continuous where it is defined.
[[nodiscard]] bool may_jump(const ScalarFunction& function);

/// The `abs` and `max` nodes that depend on the parameter, operands first.
[[nodiscard]] std::vector<Expr> kinks_of(const ScalarFunction& function);
/// What changes sign at a kink.
[[nodiscard]] Expr switch_of(Expr kink);

/// One condition for each root, real power, arcsine or `sign`: its argument is where it has no power series.
[[nodiscard]] std::vector<Formula> singularities_of(const ScalarFunction& function);
/// Those, and one for each kink. Where the function is defined and none holds, its body is analytic.
[[nodiscard]] std::vector<Formula> irregularities_of(const ScalarFunction& function);

/// Whether the term is affine in the variable, as its derivative shows.
[[nodiscard]] bool is_affine(Expr term, Expr variable);

}  // namespace basin
