// Proves polynomial inequalities by sums of squares.
#pragma once

#include "search/solver.hpp"

namespace basin {

[[nodiscard]] Outcome squares_tactic(Solver& solver, const Goal& goal, Effort effort);

}  // namespace basin
