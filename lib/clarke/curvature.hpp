// Convexity that follows from the way an expression is written.
#pragma once

#include <optional>
#include <span>

#include "expr/scalar_function.hpp"

namespace basin::clarke {

/// What is shown of every entry, as a function of some variables on the whole space, with the others held fixed.
/// A convex or concave term that has a value somewhere in that space has one everywhere.
struct Curvature {
  bool is_fixed = false;
  bool is_convex = false, is_concave = false;
  bool is_nonnegative = false, is_nonpositive = false;

  [[nodiscard]] bool is_affine() const { return is_convex && is_concave; }
};

[[nodiscard]] Curvature curvature_of(Expr expr, std::span<const Expr> variables);

/// Whether, if the formula holds for a convex combination of values of the variable, it holds for one of them.
[[nodiscard]] bool holds_at_an_extreme(const Formula& formula, Expr variable);

/// A function as the sum of one that is convex on the whole space and one that is smooth where it is defined.
struct ConvexSplit {
  Expr convex, smooth;
};

/// Smooth addends count as smooth, unless they are convex and `prefers_convex`. The absolute value of a smooth convex g
/// is (|g| + g) - g.
[[nodiscard]] std::optional<ConvexSplit> split_convex(const ScalarFunction& function, bool prefers_convex);

}  // namespace basin::clarke
