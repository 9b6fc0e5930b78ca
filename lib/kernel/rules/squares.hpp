// Refutes polynomial conditions by a sum of squares that holds with a margin. The fields are in docs/rules/squares.md.
#pragma once

#include <span>
#include <vector>

#include "kernel/rule.hpp"

namespace basin {

/// The entries of a Gram factor are integers below 2^squares_factor_bits in magnitude.
inline constexpr int squares_factor_bits = 50;
/// The most monomials in a basis, and the most columns of a factor.
inline constexpr std::size_t max_squares_basis = 8000;

/// The irrational constants in the goal's atoms, inner ones first. A step names them by position, from 1.
[[nodiscard]] std::vector<Expr> irrational_constants(const Goal& goal);

[[nodiscard]] std::vector<Goal> squares_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
