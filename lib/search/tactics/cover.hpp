// The tactic for branch and bound. It proves goals, and finds counterexamples too small for the hunt.
#pragma once

#include "search/solver.hpp"

namespace basin {

[[nodiscard]] Outcome cover_tactic(Solver& solver, const Goal& goal, Effort effort);

/// The same, ahead of the algebraic methods, on goals where splitting is likely to be the quickest.
[[nodiscard]] Outcome early_cover_tactic(Solver& solver, const Goal& goal, Effort effort);

}  // namespace basin
