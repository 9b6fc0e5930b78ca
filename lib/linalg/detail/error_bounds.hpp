// A-priori bounds on rounding errors, true in every rounding mode. docs/linear-algebra.md derives them.
#pragma once

#include <cstddef>
#include <limits>

#include "linalg/verified.hpp"

namespace basin::detail {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// At least k u / (1 - 2 k u) for u = 2^-52, so it bounds the relative effect of k roundings. Exact for k < 2^40.
inline double relative_error(std::size_t roundings) { return static_cast<double>(roundings) * 0x1.004p-52; }

/// Bounds a sum of products of nonnegative numbers from above, given its `computed` value. No term may have met more
/// than `roundings` roundings, nor been multiplied by a large number after an underflow. Infinite for NaN or overflow.
inline double at_least(double computed, std::size_t roundings) {
  return computed < 0x1p1000 ? computed * (1 + relative_error(roundings + 4)) + 0x1p-1000 : infinity;
}

/// Contains [mid - rad, mid + rad]; undefined unless both are finite. Needs an UpwardRounding.
[[nodiscard]] Interval ball(double mid, double rad);

}  // namespace basin::detail
