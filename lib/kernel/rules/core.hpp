// The rule `core`: takes a small ball around a point apart from the rest of the region.
#pragma once

#include <vector>

#include "kernel/rule.hpp"

namespace basin {

/// Two subgoals: the goal within "radius" of the anchor of the spectral "frame", and the goal beyond it.
[[nodiscard]] std::vector<Goal> core_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
