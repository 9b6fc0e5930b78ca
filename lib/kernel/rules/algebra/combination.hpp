// The rule `combination`: a contradiction from products of facts and squares, checked in rationals.
#pragma once

#include <span>
#include <vector>

#include "kernel/rule.hpp"
#include "kernel/rules/algebra/facts.hpp"

namespace basin {

/// weight * (the product of the facts) * multiplier^2, with a positive weight.
/// If one of the facts is an equation, the multiplier is not squared and the weight is free.
struct Summand {
  Rational weight;
  std::vector<std::size_t> facts;
  Polynomial multiplier;
};

/// The summands refer to Facts(goal, scope).
[[nodiscard]] Step combination_step(FactScope scope, std::span<const Summand> summands);

/// Closes the goal if some summand is strictly positive, yet their sum is nowhere positive: it must be zero, or a
/// quadratic whose negative is semidefinite.
[[nodiscard]] std::vector<Goal> combination_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
