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

}  // namespace basin
