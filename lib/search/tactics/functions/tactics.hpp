// The methods for statements about functions.
#pragma once

#include "search/tactic.hpp"

namespace basin {

/// Convexity and its kin, smoothness, and the convexity of a set.
[[nodiscard]] Outcome settle_region_property(Solver& solver, const Goal& goal, Effort effort);
/// Local minima and strict saddles.
[[nodiscard]] Outcome settle_point_property(Solver& solver, const Goal& goal, Effort effort);

}  // namespace basin
