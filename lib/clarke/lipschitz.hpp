// Where a function is Lipschitz, and so has a subdifferential, and where it is not.
#pragma once

#include <functional>

#include "clarke/norm_form.hpp"
#include "expr/claim.hpp"
#include "expr/scalar_function.hpp"

namespace basin::clarke {

/// A set cannot be computed, because its function is not shown to be Lipschitz near the point.
class NotLipschitz : public TooLarge {
 public:
  NotLipschitz() : TooLarge("the function is not shown to be Lipschitz near the point") {}
};

/// A function's body, in a form in which its norms can be told from other roots.
struct NormedBody {
  explicit NormedBody(const ScalarFunction& function);

  /// The array of which a node is a power of a norm.
  struct Norm {
    Expr array;
    Rational p, degree;
  };

  Expr body;
  ExprMap<Norm> norms;
  /// Those that depend on the parameter, in the body and in the arrays of its norms, which may have roots that the body
  /// lacks. Each comes after its operands and its array.
  std::vector<Expr> nodes;
};

/// Wherever this is false and the body has a value, the function is Lipschitz near the point, and its gradient is
/// defined there, norms aside.
[[nodiscard]] Formula may_be_singular(const ScalarFunction& function, Expr point);

/// Where the subdifferential, which the user wrote as `term`, is undefined. `of_body` are the hazards of the function's
/// body, in its parameter.
[[nodiscard]] std::vector<Hazard> hazards_at(const ScalarFunction& function, std::span<const Hazard> of_body,
                                             Expr point, const std::string& term);

/// Whether, along some ray from the constant point, the function is shown to have no value or an infinite slope.
[[nodiscard]] bool is_shown_singular(const ScalarFunction& function, Expr point);

/// A gradient in `parameter`, with the value at zero of each kink's sign replaced by `multiplier` of its shape.
[[nodiscard]] Expr with_multipliers(Expr gradient, Expr parameter, const std::function<Expr(const Shape&)>& multiplier);

}  // namespace basin::clarke
