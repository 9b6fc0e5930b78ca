// The rule `mean_value`: turns an inequality between two points into one about derivatives at a point between them.
#pragma once

#include <vector>

#include "kernel/rule.hpp"

namespace basin {

/// The unit vector of the last subgoal; the constant 1 if the variable has one entry.
[[nodiscard]] Expr mean_value_direction(const Goal& goal, Expr moving);

/// Removes the variable "fixed", and differentiates the conclusion "order" times in the variable "moving".
/// The last subgoal is that a quadratic form in the direction is negative. Those before it are singularities.
[[nodiscard]] std::vector<Goal> mean_value_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
