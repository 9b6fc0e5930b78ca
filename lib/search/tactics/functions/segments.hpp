// Turns a place where a function bends the wrong way into two points that violate its property.
#pragma once

#include "search/tactics/functions/inquiry.hpp"

namespace basin::function_search {

/// For a property without free variables.
class SegmentSearch {
 public:
  using Vector = std::vector<Rational>;

  /// `property` is a literal that holds it.
  SegmentSearch(Solver& solver, const Formula& property, Effort effort);

  /// A `segment` step whose subgoal has been proved.
  [[nodiscard]] std::optional<Step> check(const Vector& from, const Vector& to);
  /// Tries ever shorter segments through or from the point, also moved towards `inner` if that is not empty.
  [[nodiscard]] std::optional<Step> near(const Vector& point, const Vector& direction, const Vector& inner);

 private:
  [[nodiscard]] std::optional<Step> along(const Vector& point, const Vector& direction, int most_digits);

  Solver& solver_;
  Effort effort_;
  Goal goal_;
  Expr x_, y_;
  Formula violation_;
  Evaluator<BigInterval> evaluate_{{256}};
  int exact_checks_left_ = 30;
};

}  // namespace basin::function_search
