// The form of a proof rule, and the table of all of them.
#pragma once

#include <string_view>
#include <vector>

#include "expr/arithmetic.hpp"
#include "kernel/goal.hpp"
#include "kernel/step.hpp"

namespace basin {

/// Returns subgoals such that the goal has no solution if none of them has; throws Rejected if it cannot.
///
/// The step is untrusted: any numbers must give Rejected, TooLarge or a true reduction, in bounded memory.
/// The search passes hardware precision and replay passes multiprecision, so the subgoals may depend on the goal and
/// the step but not on computed bounds. A rule uses no heuristics, and checks the graph's deadline in long loops.
using Rule = std::vector<Goal> (*)(const Goal& goal, const Step& step, Precision precision);

/// What the step asks for in its field "bits", but at least `min_bits`.
[[nodiscard]] Precision precision_of(const Step& step, int min_bits = 0);

/// Throws Rejected if there is no such rule.
[[nodiscard]] Rule rule_named(std::string_view name);

}  // namespace basin
