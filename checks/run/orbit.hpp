// The states of a run: enclosed at one precision, and exact while they are short rationals.
#pragma once

#include "checks/run/stretch.hpp"

namespace basin {

/// Rational states, computed only when they are asked for.
class ExactOrbit {
 public:
  /// The method must outlive it.
  explicit ExactOrbit(const Method& method);

  /// Bound to the state at a step, which never decreases. Null if a state on the way is irrational, or longer than is
  /// reasonable beside intervals of `bits`.
  [[nodiscard]] ExactEvaluator* at(std::size_t step, int bits);

  /// The last state reached. Empty if not even the first is rational.
  [[nodiscard]] const std::vector<Rational>& state() const { return state_; }
  [[nodiscard]] std::size_t step() const { return step_; }

 private:
  void move_to(std::vector<Rational> state, std::size_t step);

  const Method* method_;
  ExactEvaluator evaluator_;
  std::vector<Rational> state_;
  std::size_t step_ = 0, length_ = 0, cost_;
  bool has_ended_ = false;
};

/// Holds a state in a box and in a ball. Boxes alone would grow at each step by more than the true error does.
/// Close to an optimum that is a fixed point it holds z - zs instead, which keeps its digits however small it gets.
class Orbit {
 public:
  using Values = ArrayFunction<BigInterval>;

  /// Starts from the last exact state. The method and the stretch must outlive it.
  Orbit(const Method& method, Stretch& stretch, const ExactOrbit& exact, int bits);

  [[nodiscard]] std::size_t step() const { return step_; }
  /// Encloses each of the method's outputs.
  [[nodiscard]] Values& evaluate();
  /// After `evaluate`.
  void advance();
  /// After `evaluate`: narrows the enclosures to the exact current state.
  void narrow_to(const std::vector<Rational>& state);
  /// After `evaluate`: the direction is wide, as it is where intervals cannot tell on which side of a kink they are.
  [[nodiscard]] bool straddles_kink();
  /// Evaluates again at the current state, given as a constant, with each kink's side found by algebra.
  void settle_kinks(Expr state);

 private:
  struct Form {
    Values all, next;
  };

  void hold(std::vector<BigInterval> box);
  void run(Values& values, const std::vector<BigInterval>& box);
  [[nodiscard]] Form& form() { return is_near_ ? *near_ : far_; }
  /// The name of the output that is held after a step.
  [[nodiscard]] Expr held() const { return is_near_ ? offset_ : method_->next_state; }
  [[nodiscard]] bool prepare_near();
  void try_near(const BigInterval& distance2);
  void leave_near();

  const Method* method_;
  Stretch* stretch_;
  int bits_;
  std::size_t step_;
  std::vector<BigInterval> optimum_;
  Form far_;
  std::optional<Form> near_;
  /// The near form's variable for z - zs, and its name for z+ - zs, which no output of the method can share.
  Expr offset_;
  bool is_near_ = false, may_be_near_ = true, has_kinks_ = false, is_settled_ = false;
  /// Below this squared distance, the form for a nearby optimum is tried.
  BigInterval nearness_;

  /// The state lies in the box, and within `radius_` of the centre, a point of the box.
  std::vector<BigInterval> box_, centre_;
  BigInterval radius_;
};

}  // namespace basin
