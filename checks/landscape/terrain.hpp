// A function on a region, and charts in which its critical points are the zeros of an ordinary gradient.
#pragma once

#include <vector>

#include "expr/claim.hpp"
#include "expr/second_order.hpp"
#include "number/interval.hpp"

namespace basin::landscape {

using Box = std::vector<Interval>;

/// Some coordinates are free. Linear equations give others; on each sphere the rest give the largest one.
struct Chart {
  SecondOrder derivatives;                           ///< of a term in a vector of the free coordinates
  std::vector<std::size_t> free;                     ///< their positions
  Expr embedding;                                    ///< the whole point
  std::vector<std::pair<std::size_t, int>> largest;  ///< the position and the sign of each largest coordinate
  Formula conditions;  ///< scalar comparisons: the region, and that those coordinates are the largest
  Box bounds;

  [[nodiscard]] Expr parameter() const { return derivatives.function.parameter; }
  [[nodiscard]] const ScalarFunction& function() const { return derivatives.function; }
  /// Encloses an expression in the free coordinates.
  [[nodiscard]] Box enclose(Expr expr, Box box) const;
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
  /// Together they cover the region.
  std::vector<Chart> charts;

  [[nodiscard]] Graph& graph() const { return function.body.graph(); }
};

}  // namespace basin::landscape
