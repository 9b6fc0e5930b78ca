// Floating-point descent toward a solution of a goal. It finds counterexamples, and points where a claim is tight.
#pragma once

#include <memory>
#include <vector>

#include "search/hunt/climb.hpp"
#include "search/solver.hpp"

namespace basin {

/// A point at which the goal's last comparison is an equality, and that satisfies the rest.
struct TightPoint {
  std::vector<Expr> coordinates;
  std::vector<Expr> values;  ///< constant terms: rational, or such as pi or an entry of a critical point
};

/// Those that the hunt has met so far on this goal, named ones first. Each is checked to 384 bits, not proved.
/// On a large goal it looks for them only at higher effort, and never above `max_scalar_cost`.
[[nodiscard]] const std::vector<TightPoint>& tight_points(Solver& solver, const Goal& goal);

[[nodiscard]] Outcome hunt_tactic(Solver& solver, const Goal& goal, Effort effort);

}  // namespace basin
