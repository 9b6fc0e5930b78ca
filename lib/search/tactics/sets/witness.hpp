// Completes a counterexample with true members of the sets that its variables range over.
#pragma once

#include "search/solver.hpp"

namespace basin::set_search {

/// `point` is exact for the other variables, and says roughly where the members should be.
[[nodiscard]] Outcome confirm_members(Solver& solver, const Goal& goal, const Point& point, Effort effort);

}  // namespace basin::set_search
