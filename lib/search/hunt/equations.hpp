// Witnesses for goals with equations, which rounding alone would miss.
#pragma once

#include <optional>
#include <vector>

#include "kernel/step.hpp"
#include "search/hunt/domain.hpp"

namespace basin {

/// The equations of a goal that nearly hold at an approximate solution, each with a coordinate to solve it for.
class ActiveEquations {
 public:
  ActiveEquations(const Goal& goal, const Domain& domain, const std::vector<double>& point);

  [[nodiscard]] bool empty() const { return chosen_.empty(); }
  /// One exact Newton step from a rounded point. It lands on the equations if they are affine in their coordinates.
  [[nodiscard]] std::optional<Point> solve_exactly(Point rounded) const;
  /// A `crossing` step about the solution next to a rounded point.
  [[nodiscard]] std::optional<Step> crossing(const Point& rounded) const;

 private:
  const Domain* domain_;
  std::vector<Expr> variables_;
  std::vector<Rational> chosen_;  // places in `equations_of`
  std::vector<Expr> equations_, pivots_;
  std::vector<Expr> jacobian_;  // row after row
};

}  // namespace basin
