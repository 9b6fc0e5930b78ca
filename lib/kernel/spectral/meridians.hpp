// Covers a sphere of low dimension with cells around an atom, and bounds the slope of an l1 objective on each.
#pragma once

#include "kernel/spectral/sphere_claim.hpp"

namespace basin::spectral {

inline constexpr std::size_t max_meridian_dimension = 7, max_meridian_cells = 50'000'000;

/// Halves cells in a fixed order until each one satisfies the claim or holds no solution of the goal.
/// False if that takes more than `max_cells`, or cells that are too small.
/// Throws Rejected if the claim is not one on subgradients alone, or its data are not rational.
template <class T>
[[nodiscard]] bool cover_meridians(const Goal& goal, const SphereClaim& claim, std::size_t max_cells,
                                   const Arithmetic<T>& arithmetic);

}  // namespace basin::spectral
