// Widens a tight point to the affine subspace through it on which the claim stays tight.
#pragma once

#include <vector>

#include "search/hunt/hunt.hpp"

namespace basin {

/// The points where each of `moving` equals its `centre`, an affine term in the other coordinates.
struct TightSet {
  std::vector<Expr> moving, centre;
};

/// The largest such set found on which the goal's last atom is identically zero: at worst, the point alone.
[[nodiscard]] TightSet tight_set(const Goal& goal, const TightPoint& point);

}  // namespace basin
