// Looks for a counterexample along the direction in which an inequality curves the wrong way.
#pragma once

#include <optional>

#include "kernel/spectral/frame.hpp"

namespace basin::spectral {

/// A point of the frame's regions where floating point finds the last literal true. The noise stays at its
/// anchor. Evaluates the slack and its gradient about `steps` times.
[[nodiscard]] std::optional<Point> hunt_along_eigenvector(const Goal& goal, const Frame& frame, std::size_t steps);

}  // namespace basin::spectral
