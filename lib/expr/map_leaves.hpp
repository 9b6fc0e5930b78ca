// Rebuilds a formula from its comparisons and predicates.
#pragma once

#include <functional>

#include "expr/formula.hpp"

namespace basin {

/// The formula with each comparison and predicate replaced by `change` of it. Equal parts are visited once, and those
/// that can no longer matter not at all.
[[nodiscard]] Formula map_leaves(const Formula& formula, const std::function<Formula(const Formula&)>& change);

}  // namespace basin
