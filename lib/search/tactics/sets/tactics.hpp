// Search for conditions on convex sets.
#pragma once

#include "search/solver.hpp"

namespace basin {

/// Refutes a membership, an inclusion or a Lipschitz condition that has no variables.
[[nodiscard]] Outcome constant_sets_tactic(Solver& solver, const Goal& goal, Effort effort);

/// Replaces a membership or a non-inclusion that has variables, and turns solutions of what is left into witnesses.
[[nodiscard]] Outcome variable_sets_tactic(Solver& solver, const Goal& goal, Effort effort);
/// Whether some variable ranges over a set. Methods that ignore the set then only find false counterexamples.
[[nodiscard]] bool ranges_over_set(const Goal& goal);

}  // namespace basin
