// Squares both sides of an inequality, to be rid of square roots.
#pragma once

#include "expr/polynomial.hpp"
#include "kernel/goal.hpp"

namespace basin {

/// A polynomial that, at a solution of the goal, is positive if the term is, and nonnegative if the term is.
/// It is the term's own unless a square root occurs and some part of the term is plainly negative.
[[nodiscard]] Polynomial with_sides_squared(const Goal& goal, Expr term, Expansion& expansion);

}  // namespace basin
