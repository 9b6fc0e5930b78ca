// The places where a function that is defined may still fail to be analytic.
#pragma once

#include <vector>

#include "expr/scalar_function.hpp"

namespace basin {

/// The nodes of `root` that depend on any of the variables, operands first.
[[nodiscard]] std::vector<Expr> dependent_nodes(Expr root, std::span<const Expr> variables);
[[nodiscard]] inline std::vector<Expr> dependent_nodes(Expr root, Expr variable) {
  return dependent_nodes(root, {&variable, 1});
}
/// Those with this operation.
[[nodiscard]] std::vector<Expr> dependent_nodes(Expr root, Expr variable, Op op);

/// The term with 0 for each `jump` that depends on the variable. It is the same wherever the term is defined.
[[nodiscard]] Expr without_jumps(Expr term, Expr variable);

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

/// Whether the operation has no value for some operands. Collecting like terms can cancel such a node out of sight.
[[nodiscard]] bool is_partial(Op op);

/// Whether the variables pass through affine operations only. A constant derivative would not do: log(x) - log(2*x)
/// has one, and yet no value at 0.
[[nodiscard]] bool is_affine(Expr term, std::span<const Expr> variables);
[[nodiscard]] inline bool is_affine(Expr term, Expr variable) { return is_affine(term, {&variable, 1}); }

}  // namespace basin
