// The rules `eliminate` and `clear_denominator`, which trade a goal for equivalent ones with fewer symbols.
#pragma once

#include <vector>

#include "kernel/rule.hpp"

namespace basin {

/// The value that `equation` = 0 gives to `unknown`, a whole variable or a coordinate of the equation's shape.
/// Null unless the unknown is an addend of the equation, with a rational factor, and occurs in no other addend.
[[nodiscard]] Expr solve_for(Expr equation, Expr unknown);

struct Elimination {
  Goal goal;
  /// Gives each eliminated unknown in terms of what is left.
  Substitution values;
};

/// With `literal` and `variable`, solves that equation for the whole variable. With the lists `atoms` and
/// `coordinates`, solves each equation in turn for its coordinate. Throws Rejected.
[[nodiscard]] Elimination eliminate(const Goal& goal, const Step& step);
[[nodiscard]] std::vector<Goal> elimination_rule(const Goal& goal, const Step& step, Precision precision);

/// The divisors that expanding the atoms leaves outside all functions, in a fixed order. Throws TooLarge.
[[nodiscard]] std::vector<Expr> denominators_of(const Goal& goal, std::size_t max_work = 2'000'000);

/// Two subgoals, where the divisor numbered `denominator` is negative and where it is positive. In each, the atoms are
/// multiplied by the power of its absolute value that clears it.
[[nodiscard]] std::vector<Goal> clear_denominator_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
