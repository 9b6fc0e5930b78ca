// The rules `span` and `gram`, for vectors that enter a goal only through inner products.
//
// Both read `variables`, ascending indices of the goal's variables, all of one shape. They drop each literal that uses
// those in another way. Neither looks at single entries of a variable, so its length costs next to nothing.
#pragma once

#include <vector>

#include "kernel/rule.hpp"

namespace basin {

/// Orthogonal rational vectors.
struct OrthogonalBasis {
  std::vector<std::vector<Rational>> vectors;
  /// Their squared lengths: near 1, and equal to the first where a rational multiple allows it.
  std::vector<Rational> weights;

  /// Adds the part of the vector that is orthogonal to the basis, unless that is zero.
  void extend(std::vector<Rational> vector);
  /// Of its orthogonal projection.
  [[nodiscard]] std::vector<Rational> coordinates(const std::vector<Rational>& vector) const;
};

struct SpanReduction {
  Goal goal;
  /// Spans the constant vectors that occur.
  OrthogonalBasis constants;
  /// For each variable, its coordinates along `constants`, then along further orthogonal directions of `weight`.
  std::vector<Expr> coordinates;
  Rational weight;
};

/// Throws Rejected if the last literal would be dropped.
[[nodiscard]] SpanReduction reduce_to_span(const Goal& goal, const Step& step);
[[nodiscard]] std::vector<Goal> span_rule(const Goal& goal, const Step& step, Precision precision);

/// Replaces the inner products of the variables by new scalars. Keeps of their relations only that each vector which
/// occurs has a nonnegative square and that each pair obeys Cauchy-Schwarz. Allows no constant vector.
[[nodiscard]] std::vector<Goal> gram_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
