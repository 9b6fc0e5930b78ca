// A function on a region, and charts in which its critical points are the zeros of an ordinary gradient.
#pragma once

#include <vector>

#include "expr/claim.hpp"
#include "expr/second_order.hpp"
#include "number/interval.hpp"

namespace basin::landscape {

using Box = std::vector<Interval>;

/// The position and the sign of a sphere's largest coordinate.
using Face = std::pair<std::size_t, int>;

/// Some coordinates are free, and linear equations give others. A sphere is seen from its centre through one face of
/// the cube around it: its free coordinates are ratios to the largest one, from -1 to 1.
struct Chart {
  SecondOrder derivatives;  ///< of a term in a vector of the free coordinates
  /// One for each of those. They have the zeros of the gradient, and are simpler.
  std::vector<Expr> equations;
  /// For each: its position, and the face if it is on a sphere.
  std::vector<std::pair<std::size_t, std::optional<Face>>> free;
  std::vector<Face> faces;
  Expr embedding;      ///< the whole point
  Formula conditions;  ///< of the region, as scalar comparisons
  Box bounds;

  [[nodiscard]] Expr parameter() const { return derivatives.function.parameter; }
  [[nodiscard]] const ScalarFunction& function() const { return derivatives.function; }
  /// Encloses an expression in the free coordinates.
  [[nodiscard]] Box enclose(Expr expr, Box box) const;
  /// The free coordinates of the points of the region in a box. Nothing unless they are all on this chart's side.
  [[nodiscard]] std::optional<Box> locate(const Box& whole) const;
};

struct Terrain {
  /// `context` has the regions and assumptions; `value` mentions only `variables`.
  /// Throws UsageError for a region that is unbounded or cannot be charted.
  Terrain(const Claim& context, const std::vector<Expr>& variables, Expr value);

  /// Of one vector that lists the entries of all the variables.
  ScalarFunction function;
  /// Scalar comparisons: the spheres and the linear equations, and all the rest.
  Formula equations, inequalities;
  /// Whether the only equation says that the whole vector is on the unit sphere.
  bool is_sphere = false;
  /// Whether each second chart has the critical points of the one before it, negated.
  bool is_mirrored = false;
  /// Together they cover the region.
  std::vector<Chart> charts;

  [[nodiscard]] Graph& graph() const { return function.body.graph(); }
};

}  // namespace basin::landscape
