// Proposes the inequalities of convexity for a subgradient.
#pragma once

#include <vector>

#include "kernel/goal.hpp"
#include "kernel/step.hpp"

namespace basin::set_search {

/// Steps of the rule `monotone` for a literal that is a membership. The kernel may reject any of them.
[[nodiscard]] std::vector<Step> monotone_steps(const Goal& goal, std::size_t literal);

}  // namespace basin::set_search
