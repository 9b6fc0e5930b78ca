// Reads a goal as "a polynomial slack is nonnegative where some polynomial constraints are", and chooses coordinates.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/goal.hpp"
#include "kernel/rules/squares_series.hpp"
#include "search/hunt/hunt.hpp"
#include "search/squares/gram_program.hpp"

namespace basin::squares {

/// `sign` times a product of the goal's atoms. It is nonnegative at every solution.
struct Constraint {
  std::vector<std::size_t> atoms;
  int sign = 1;
  std::size_t degree = 0;
};

/// A frame as a step gives it: each centre is a rational, times the irrational constant that its anchor names, if any.
struct Placement {
  std::vector<Rational> centre;
  std::vector<std::size_t> anchors, leaders;
  std::vector<Rational> scale;

  bool operator==(const Placement&) const = default;
};

struct Problem {
  Goal goal;
  std::vector<std::size_t> coordinates;  ///< positions in the goal's
  Constraint target;                     ///< the negated conclusion: the slack is its negative
  std::vector<Constraint> constraints;   ///< the first is the empty product
  mutable std::optional<std::vector<Expr>> known_constants = std::nullopt;

  /// Nothing unless the conclusion is a polynomial inequality. Leaves out other atoms that are no polynomials.
  [[nodiscard]] static std::optional<Problem> of(const Goal& goal);

  /// What anchors name.
  [[nodiscard]] const std::vector<Expr>& constants() const;
  [[nodiscard]] Frame frame(const Placement& placement) const;
  [[nodiscard]] Summand summand(const Constraint& constraint) const;
  /// Leaves out the coefficients that rounding cannot tell from 0. Throws TooLarge if one overflows.
  [[nodiscard]] Series<double> expand(const Constraint& constraint, const Frame& frame, Precision precision) const;

  /// Lets a variable that the slack has only to a low degree, such as a noise, count for more. That keeps the degree of
  /// the slack, and shortens the bases.
  [[nodiscard]] Grading economical_grading() const;

  [[nodiscard]] Placement middle_placement() const;
  /// Along z = w if the claim is an equality there; otherwise at the one of these points that is nearest the middle.
  [[nodiscard]] std::optional<Placement> tight_placement(std::span<const TightPoint> points) const;
  /// At a simple point of equality close to `point`, if there is one.
  [[nodiscard]] std::optional<Placement> tight_placement_near(const Point& point) const;
  /// At a simple point within `tolerance` times the region's size of `point`.
  [[nodiscard]] Placement placement_near(const Point& point, double tolerance) const;
  /// The point, roughly, that `u` stands for.
  [[nodiscard]] Point point_at(const Placement& placement, std::span<const double> u) const;
};

}  // namespace basin::squares
