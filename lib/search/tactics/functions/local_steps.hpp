// Proposes steps for a local minimum that the Hessian does not settle. The function and the point are constant.
#pragma once

#include <functional>

#include "kernel/rules/functions/local_rules.hpp"
#include "search/tactics/functions/inquiry.hpp"

namespace basin::function_search {

using function_rules::PolynomialMap;

/// Offers a step to the kernel. Returns whether the question is now settled.
using Offer = std::function<bool(const Step& step, const Plan& plan)>;

/// The curve is the sum of t^k times moves[k - 1].
bool offer_curve(const Offer& offer, const std::vector<std::vector<Rational>>& moves);
/// Also with t^2 for t, which gives a square root a series.
bool offer_ray(const Offer& offer, const std::vector<Rational>& direction);

/// Multipliers for the active kinks, and curves that descend across them or along them.
void offer_at_kinks(const Offer& offer, const PointProperty& property, const clarke::LocalModel& model);

/// Affine vector fields along which the function seems to be constant, as `definite_hessian` takes them.
[[nodiscard]] std::vector<Rational> guess_symmetries(const ScalarFunction& function, std::span<const double> near);

/// The function along the floor of its valley: the coordinates in which it curves upward are eliminated, order by
/// order, as functions of the flat ones. Throws Rejected if the function has no series.
class ValleyFloor {
 public:
  explicit ValleyFloor(const PointProperty& property);

  /// Expands two orders further, and offers what the result suggests.
  void deepen(const Offer& offer);
  [[nodiscard]] bool can_deepen() const { return flat_count_ > 0 && half_order_ < 8; }
  /// Offers the curves that leave with this direction in the flat coordinates.
  bool offer_descent(const Offer& offer, std::span<const Rational> direction) const;
  [[nodiscard]] std::size_t flat_count() const { return flat_count_; }
  /// Empty unless the Hessian has a negative eigenvalue.
  [[nodiscard]] const std::vector<Rational>& negative_direction() const { return negative_direction_; }

 private:
  using Weights = std::vector<std::size_t>;

  [[nodiscard]] function_rules::PowerSeries expanded(const Weights& weights, std::size_t order) const;
  void eliminate();
  void offer_leading_form(const Offer& offer, const Weights& degrees);
  [[nodiscard]] bool falls_along(std::span<const Rational> direction, const Weights& weights) const;
  bool offer_descent(const Offer& offer, std::span<const Rational> direction, const Weights& weights) const;
  bool search_descent(const Offer& offer) const;

  const PointProperty& property_;
  std::size_t size_, flat_count_ = 0, half_order_ = 1;
  std::vector<Rational> negative_direction_;
  /// The unknowns are the flat ones, then one for each of these coordinates.
  std::vector<std::size_t> curved_;
  Matrix<Rational> inverse_curvature_;
  function_rules::Real scale_ = 1;
  PolynomialMap map_;
  std::map<Monomial, double> floor_;
  std::vector<Weights> offered_;
};

}  // namespace basin::function_search
