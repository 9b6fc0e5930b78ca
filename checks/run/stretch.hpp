// Bounds on how much one step can stretch the distance between two states.
#pragma once

#include "checks/run/array_function.hpp"
#include "checks/run/method.hpp"

namespace basin {

/// Encloses the step's Jacobian now and then, on a box that should serve for the next steps too. It spends about as
/// much on that as the steps themselves cost.
class Stretch {
 public:
  /// The method must outlive it.
  explicit Stretch(const Method& method) : method_(&method) {}

  /// A Lipschitz constant, in the Euclidean norm, of a step that is defined on all of `box`.
  /// `motion` is about how far the step moves a coordinate, and `cost` what it took, in interval operations.
  [[nodiscard]] std::optional<double> over(const std::vector<Interval>& box, std::size_t step, double motion,
                                           double cost);

 private:
  [[nodiscard]] bool covers(const std::vector<Interval>& box, std::size_t step);
  [[nodiscard]] std::optional<double> jacobian_norm();

  const Method* method_;
  Expr column_;
  /// Of the state, the step number and a tangent. Its inputs hold the box that `bound_` is for.
  std::optional<ArrayFunction<Interval>> derivative_;
  bool reads_state_ = true, reads_step_ = true;
  std::optional<double> bound_;
  double margin_ = 0, credit_ = 0;
};

}  // namespace basin
