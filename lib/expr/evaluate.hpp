// Evaluates expressions an array at a time, without expanding them into terms.
#pragma once

#include <optional>
#include <vector>

#include "expr/arithmetic.hpp"
#include "expr/expr.hpp"

namespace basin {

/// For T = double, Interval or BigInterval. Sets the rounding that it needs. A data matrix in a product is not copied.
/// Keeps the value of each node until a variable changes, and of each constant node for good.
template <class T>
class Evaluator {
 public:
  explicit Evaluator(Arithmetic<T> arithmetic = {}) : arithmetic_(arithmetic) {}

  /// Gives a whole variable its entries.
  void bind(Expr variable, std::vector<T> values);
  /// A coordinate that the point lacks is 0.
  void bind(std::span<const Expr> variables, const Point& point);

  /// The entries, in storage order. Valid until the next `bind`.
  [[nodiscard]] const std::vector<T>& operator()(Expr expr);

 private:
  Arithmetic<T> arithmetic_;
  ExprMap<std::vector<T>> bound_, values_;
  bool stale_ = false;
};

/// The exact entries of a constant expression, if it involves only rational operations and is defined.
[[nodiscard]] std::optional<std::vector<Rational>> exact_values(Expr constant);
/// The value of a constant scalar, if it is found to be rational.
[[nodiscard]] std::optional<Rational> exact_value(Expr constant);

/// Encloses a constant scalar.
[[nodiscard]] BigInterval enclose(Expr constant, int bits = 128);
/// The sign of a constant scalar that is defined, if rational arithmetic or `max_bits` of precision show it.
[[nodiscard]] std::optional<int> certain_sign(Expr constant, int max_bits = 4096);

}  // namespace basin
