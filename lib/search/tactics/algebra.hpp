// The tactics of exact algebra. They need no bounds on the variables, and do not mind equality on whole sets.
#pragma once

#include "search/tactic.hpp"

namespace basin {

/// Solves the equations that are linear in a variable.
[[nodiscard]] Outcome try_elimination(Solver& solver, const Goal& goal, Effort effort);
/// Looks for a witness on the surface that two opposite inequalities leave.
[[nodiscard]] Outcome try_pinch(Solver& solver, const Goal& goal, Effort effort);
/// Looks for a contradiction among the linear atoms alone.
[[nodiscard]] Outcome try_linear_combination(Solver& solver, const Goal& goal, Effort effort);
/// Decides polynomial conditions on one symbol, then looks among ever more products of facts and squares.
[[nodiscard]] Outcome try_combination(Solver& solver, const Goal& goal, Effort effort);
/// Multiplies a denominator away.
[[nodiscard]] Outcome try_clearing_denominators(Solver& solver, const Goal& goal, Effort effort);
/// Take a goal with few kinks piece by piece: by combinations alone, or by every method.
[[nodiscard]] Outcome try_algebra_on_pieces(Solver& solver, const Goal& goal, Effort effort);
[[nodiscard]] Outcome try_kinks(Solver& solver, const Goal& goal, Effort effort);

}  // namespace basin
