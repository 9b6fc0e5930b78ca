// Whether a piece can be reached when no straight line enters it, as with a cusp between two parabolas.
#pragma once

#include "clarke/local_model.hpp"
#include "clarke/locate.hpp"

namespace basin::clarke {

enum class Reach { shown, impossible, unknown };

/// For the piece on which the arguments of the kinks `constrained` have these `signs`. The normals of `cone` are the
/// gradients of those signed arguments, in the same order, and it has an obstruction.
[[nodiscard]] Reach reach_along_curves(const LocalModel& model, std::span<const int> signs,
                                       std::span<const std::size_t> constrained, const OpenCone& cone);

}  // namespace basin::clarke
