// The methods for goals in many variables, which work on whole arrays by linear algebra.
#pragma once

#include "search/solver.hpp"

namespace basin {

/// Looks for a `spectral` step, and then for a counterexample along an extreme eigenvector.
Outcome spectral_tactic(Solver& solver, const Goal& goal, Effort effort);

/// Looks for a `sharp_cap` or `sharp_cells` step, or for a point of the sphere where the slope is too small.
Outcome sharp_sphere_tactic(Solver& solver, const Goal& goal, Effort effort);

/// Looks for a `sharp_ball` step.
Outcome sharp_ball_tactic(Solver& solver, const Goal& goal, Effort effort);

inline constexpr std::size_t large_cost = 4000;

/// Whether expanding a goal into terms costs more than these methods do.
[[nodiscard]] bool is_large(const Goal& goal);

/// The tactic on large goals only, for a place in the table before those that expand a goal.
template <Outcome (*tactic)(Solver&, const Goal&, Effort)>
Outcome if_large(Solver& solver, const Goal& goal, Effort effort) {
  return is_large(goal) ? tactic(solver, goal, effort) : Outcome::exhausted();
}

/// The same tactic on the other goals.
template <Outcome (*tactic)(Solver&, const Goal&, Effort)>
Outcome if_small(Solver& solver, const Goal& goal, Effort effort) {
  return is_large(goal) ? Outcome::exhausted() : tactic(solver, goal, effort);
}

/// One coarse try at a proof by eigenvalue bounds. `unfinished` if the goal has a suitable form.
[[nodiscard]] Outcome spectral_proof(Solver& solver, const Goal& goal);
/// Such a proof on a small ball around a point of equality, and any method outside it.
[[nodiscard]] Outcome core_tactic(Solver& solver, const Goal& goal, Effort effort);

}  // namespace basin
