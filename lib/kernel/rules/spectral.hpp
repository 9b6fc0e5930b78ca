// The rule for smooth inequalities in many variables: bounds by quadratic forms, and tests of definiteness.
#pragma once

#include "kernel/rule.hpp"

namespace basin {

/// `spectral`: shows that the last literal, a scalar inequality, fails on the region of a variable. It has no subgoals.
/// docs/rules/spectral.md lists the fields.
std::vector<Goal> spectral_rule(const Goal& goal, const Step& step, Precision precision);

/// A scalar that is negative at every solution of the goal, or at most 0 if the last literal is not strict: minus the
/// last term, minus the step's "weights" times its "literals", plus "penalty" times the squares of its "equations".
[[nodiscard]] Expr lagrangian_of(const Goal& goal, const Step& step);

inline constexpr std::size_t max_secant_cells = 1024;

}  // namespace basin
