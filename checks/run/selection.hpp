// One member of a set, as a formula: the subgradient that a run follows.
#pragma once

#include "clarke/convex_set.hpp"
#include "expr/claim.hpp"

namespace basin {

/// `member` lies in the set wherever it is defined and no doubt is possible.
struct Selection {
  Expr member;
  std::vector<Hazard> doubts;
};

/// For a subdifferential: the gradient, with the slope 0 for abs and norm at 0, and the mean of the two for max at a
/// tie.
[[nodiscard]] Selection select_member(const ConvexSet& set);

/// 1 where an entry is 0, and 0 elsewhere.
[[nodiscard]] Expr indicator_of_zero(Expr expr);

}  // namespace basin
