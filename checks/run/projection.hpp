// The nearest point of a variable's region, as a formula.
#pragma once

#include "expr/claim.hpp"

namespace basin {

struct Projected {
  /// In the region wherever it is defined.
  Expr point;
  /// Where this holds, `point` is no farther from the optimum than the value was.
  Formula approaches;
};

/// Projects each variable of the claim's `point` onto its own region.
/// Throws UsageError for a region that is a set, or depends on other variables.
[[nodiscard]] Projected project(const Claim& claim, Expr point, Expr value, Expr optimum);

}  // namespace basin
