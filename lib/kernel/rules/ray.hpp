// The rule `ray`: excludes a half-line from a goal in one coordinate.
#pragma once

#include <vector>

#include "kernel/rule.hpp"

namespace basin {

/// The exponentials in a term, which the field "exponential" numbers from 1.
[[nodiscard]] std::vector<Expr> exponentials_of(Expr term);

/// F' - u' F, expanded, for the term F and the exponent u of that exponential. F' if the number is 0.
[[nodiscard]] Expr damped_slope(Expr term, Expr coordinate, std::size_t exponential);

/// An equal term, as a nested polynomial in the coordinate whose coefficients hold all other functions of it.
[[nodiscard]] Expr horner_form(Expr term, Expr coordinate);

/// Shows that the last atom fails from "start" on, to the right or with "leftward" 1 to the left. The first subgoal is
/// the goal short of that. With the field "exponential", two more show that the atom fails at the start and falls.
[[nodiscard]] std::vector<Goal> ray_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
