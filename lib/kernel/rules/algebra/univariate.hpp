// The rule `univariate`: decides polynomial conditions on one symbol, by Sturm's theorem.
#pragma once

#include <optional>
#include <vector>

#include "kernel/rule.hpp"
#include "kernel/rules/algebra/facts.hpp"

namespace basin {

/// Nothing exactly when no real value of the symbol satisfies all the facts that mention no other symbol.
/// Otherwise such a value, or a rational very close to one. Throws TooLarge.
[[nodiscard]] std::optional<Rational> solve_univariate(const Facts& facts, std::size_t symbol,
                                                       const Deadline& deadline);

/// Closes the goal if `solve_univariate` finds nothing for the `symbol` of the facts in the step's scope.
[[nodiscard]] std::vector<Goal> univariate_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
