// Squares both sides of an inequality, to be rid of square roots.
#pragma once

#include "expr/polynomial.hpp"
#include "kernel/rule.hpp"

namespace basin {

/// A polynomial that, at a solution of the goal, is positive if the term is, and nonnegative if the term is.
/// It is the term's own unless a square root occurs and some part of the term is plainly negative.
[[nodiscard]] Polynomial with_sides_squared(const Goal& goal, Expr term, Expansion& expansion);

/// The last literal as `k sqrt(p) - c sqrt(q) > 0`, or `>= 0`, with a rational k > 0 and a factor c that varies.
struct NormComparison {
  Expr left_square, factor, radicand;  ///< k^2 p, c and q
};
[[nodiscard]] std::optional<NormComparison> as_norm_comparison(const Goal& goal);

/// Two subgoals, with that literal replaced: by c < 0, and by the comparison of the squares. Has no fields.
[[nodiscard]] std::vector<Goal> square_sides_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
