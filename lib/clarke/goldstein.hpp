// The Goldstein subdifferential: the hull of the Clarke subdifferentials on a closed ball.
#pragma once

#include "clarke/set_bounds.hpp"

namespace basin::clarke {

/// For a constant set of that kind. Exact for a quadratic, and for a function that is piecewise affine on the ball if
/// its pieces can be listed or all meet at the centre.
[[nodiscard]] SetBounds goldstein_bounds(const ConvexSet& set, std::size_t max_pieces);

}  // namespace basin::clarke
