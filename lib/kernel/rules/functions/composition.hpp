// Convexity from the way an expression is composed. It needs no derivative, so kinks and roots are no obstacle.
#pragma once

#include "kernel/rules/functions/focus.hpp"

namespace basin::function_rules {

/// For each term in the property's parameter, true only if each of its entries is convex on the property's region,
/// provided that the region is convex and the term is defined on it.
[[nodiscard]] std::vector<bool> convex_by_composition(const Focus& focus, const RegionProperty& property,
                                                      std::span<const Expr> terms, Precision precision);

}  // namespace basin::function_rules
