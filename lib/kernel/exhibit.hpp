// The steps that exhibit a solution.
//
// `point`: the field "values" lists the entries of the goal's variables.
// `member`: the same, but variables that range over sets may be irrational. See `set_rules::choose_members`.
// `crossing`: for equations without a rational solution. "values" is the centre of a box with the half-widths "radii";
// "equations" picks k of `equations_of(goal)`; k of the radii are positive; "inverse" is any k x k matrix.
#pragma once

#include <vector>

#include "expr/arithmetic.hpp"
#include "kernel/goal.hpp"
#include "kernel/step.hpp"

namespace basin {

/// The entries of the goal's variables, in the order of "values".
[[nodiscard]] std::vector<Expr> all_coordinates(const Goal& goal);

/// A term for each entry of each equation in the goal, at any depth.
[[nodiscard]] std::vector<Expr> equations_of(const Goal& goal);

/// What must hold at the point, beyond what evaluation shows, for it to be a solution. Throws Rejected.
[[nodiscard]] Formula check_point(const Goal& goal, const Point& point, Precision precision);

/// Throws Rejected unless the step's box holds a solution.
void check_crossing(const Goal& goal, const Step& step, int bits);

}  // namespace basin
