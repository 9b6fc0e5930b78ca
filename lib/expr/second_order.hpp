// The gradient and the Hessian of a function on a box, evaluated an array at a time.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "expr/evaluate.hpp"
#include "expr/scalar_function.hpp"
#include "expr/tape.hpp"
#include "linalg/matrix.hpp"

namespace basin {

/// A function that mentions no variable but its parameter, with its derivatives.
struct SecondOrder {
  explicit SecondOrder(ScalarFunction of);

  ScalarFunction function;
  Expr gradient;
  Expr direction;  ///< a variable
  Expr curvature;  ///< the Hessian times `direction`

  /// Of `curvature`, in the point and then the direction. Null if the arrays in it are large enough to evaluate as
  /// such.
  [[nodiscard]] const Tape* curvature_tape() const;

 private:
  mutable std::optional<std::shared_ptr<const Tape>> tape_;
};

/// For T = double, Interval or BigInterval. The derivatives must outlive it.
template <class T>
class SecondOrderEvaluator {
 public:
  explicit SecondOrderEvaluator(const SecondOrder& derivatives, Arithmetic<T> arithmetic = {});

  void move_to(std::vector<T> box);

  [[nodiscard]] T value();
  [[nodiscard]] std::vector<T> gradient();
  /// A column at a time, so memory does not grow with the number of variables times the size of the data.
  [[nodiscard]] Matrix<T> hessian();

  /// For intervals. True only if the function is defined and continuously differentiable on the box. If the entries of
  /// `hessian()` are defined too, then g(x) - g(y) = H (x - y) for the gradient g, any x and y in the box, and a member
  /// H.
  [[nodiscard]] bool is_differentiable();

 private:
  [[nodiscard]] Matrix<T> hessian_by_tape(const Tape& tape);

  const SecondOrder* derivatives_;
  Arithmetic<T> arithmetic_;
  Evaluator<T> evaluate_;
};

/// True only if the formula holds at no point of the box to which the evaluator's variables are bound.
template <class T>
[[nodiscard]] bool holds_nowhere(const Formula& formula, Evaluator<T>& evaluate);

}  // namespace basin
