// The rule `shift`: puts a variable at zero where only its differences from others matter.
#pragma once

#include <vector>

#include "kernel/rule.hpp"

namespace basin {

/// Indices of variables that can all be put at zero, by shifting the others of their shape. Later names go first.
[[nodiscard]] std::vector<std::size_t> redundant_variables(const Goal& goal);

/// One subgoal, with all the redundant variables at zero. Has no fields.
[[nodiscard]] std::vector<Goal> shift_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
