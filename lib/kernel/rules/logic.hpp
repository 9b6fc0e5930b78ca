// Rules that only evaluate a goal or take it apart.
#pragma once

#include "kernel/rule.hpp"

namespace basin {

/// `evaluate`: the conditions are false on a box around the regions. No subgoals.
std::vector<Goal> evaluate_rule(const Goal& goal, const Step& step, Precision precision);

/// `identity`: the term of the strict comparison "literal" is identically zero. No subgoals.
std::vector<Goal> identity_rule(const Goal& goal, const Step& step, Precision precision);

/// `cases`: one subgoal for each of the `alternatives` of "literal".
std::vector<Goal> cases_rule(const Goal& goal, const Step& step, Precision precision);

/// `somewhere`: the only literal says that a condition holds somewhere. The subgoal is that condition.
std::vector<Goal> somewhere_rule(const Goal& goal, const Step& step, Precision precision);

/// Formulas of which one holds wherever the literal does: the parts of an `or`, the entries of a `some_entry`, the two
/// signs of a nonzero scalar, or the factors of a zero product. Empty for any other literal.
[[nodiscard]] std::vector<Formula> alternatives(const Formula& literal);

}  // namespace basin
