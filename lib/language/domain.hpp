// Where the partial operations have no value.
#pragma once

#include <optional>
#include <string>

#include "expr/formula.hpp"

namespace basin {

/// Answers hold at the points where the operands themselves are defined. A formula is false when the structure of the
/// operands rules the fault out, so that norm(x) or 1 / (1 + exp(t)) leaves nothing to prove.
class Domains {
 public:
  /// The signs that entries may have, as a set of these.
  enum Sign : unsigned { negative = 1, zero = 2, positive = 4, any = 7 };

  [[nodiscard]] unsigned signs(Expr expr);

  /// Some entry is zero.
  [[nodiscard]] Formula vanishes(Expr expr);
  /// Some entry of the elementwise operation has no value. Unary operations ignore `b`.
  [[nodiscard]] Formula undefined(Op op, Expr a, Expr b = {});
  /// Why, for a user: "its argument is negative".
  [[nodiscard]] static std::string reason(Op op);

 private:
  [[nodiscard]] unsigned signs_of_node(Expr node) const;
  [[nodiscard]] unsigned signs_or_value(Expr expr);
  [[nodiscard]] Formula below_zero(Expr expr, bool or_zero);
  [[nodiscard]] Formula undefined_power(Expr base, Expr exponent);

  ExprMap<unsigned> signs_;
};

/// The truth of a formula without variables, if its signs can be found.
[[nodiscard]] std::optional<bool> decide(const Formula& formula);

}  // namespace basin
