// The tactics that use the shape of a goal to make it smaller, and those for psd.
#pragma once

#include "search/tactic.hpp"

namespace basin {

/// Puts variables at zero where only differences matter. The smaller goal is equivalent, so it takes over.
[[nodiscard]] Outcome try_shift(Solver& solver, const Goal& goal, Effort effort);
[[nodiscard]] bool can_shift(const Goal& goal);
/// Compares the squares of two norms, one of which has a factor that varies.
[[nodiscard]] Outcome try_squaring_sides(Solver& solver, const Goal& goal, Effort effort);
/// Moves vectors that enter only through inner products into the few dimensions that they span.
[[nodiscard]] Outcome try_inner_products(Solver& solver, const Goal& goal, Effort effort);
/// Replaces an inequality between two points by one about derivatives.
[[nodiscard]] Outcome try_mean_value(Solver& solver, const Goal& goal, Effort effort);
/// Bounds each part of a separable sum alone.
[[nodiscard]] Outcome try_separation(Solver& solver, const Goal& goal, Effort effort);
/// Takes an infinite end off the range of a single variable.
[[nodiscard]] Outcome try_ray(Solver& solver, const Goal& goal, Effort effort);
/// Decides psd of a constant matrix, or turns it into comparisons.
[[nodiscard]] Outcome try_semidefinite(Solver& solver, const Goal& goal, Effort effort);

}  // namespace basin
