// The rules for sharp minima of sums of absolute values. None has subgoals. docs/rules/spectral.md lists the fields.
#pragma once

#include "kernel/rule.hpp"

namespace basin {

/// `sharp_cap`: the l1 objective on a cap of the unit sphere around an atom, in any dimension.
std::vector<Goal> sharp_cap_rule(const Goal& goal, const Step& step, Precision precision);

/// `sharp_cells`: the same objective on any part of the atom's hemisphere, in a few dimensions.
std::vector<Goal> sharp_cells_rule(const Goal& goal, const Step& step, Precision precision);

/// `sharp_ball`: a sum of absolute residuals on a ball or a box, in any dimension.
std::vector<Goal> sharp_ball_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
