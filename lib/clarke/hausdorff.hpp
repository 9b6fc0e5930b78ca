// The Hausdorff distance between two sets, as an expression.
#pragma once

#include "clarke/convex_set.hpp"

namespace basin::clarke {

/// A closed form for intervals, and for polytopes with few vertices, to which Euclidean balls may be added. Otherwise
/// an implicit constant between two bounds. Throws TooLarge for sets with variables, unless they are intervals.
[[nodiscard]] Expr hausdorff_distance(const ConvexSet& a, const ConvexSet& b);

}  // namespace basin::clarke
