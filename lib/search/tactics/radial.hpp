// The tactic for claims that are tight at isolated points.
#pragma once

#include "search/solver.hpp"

namespace basin {

[[nodiscard]] Outcome radial_tactic(Solver& solver, const Goal& goal, Effort effort);

}  // namespace basin
