// Divides powers of a small positive parameter out of terms, exactly.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "expr/evaluate.hpp"
#include "expr/expr.hpp"

namespace basin {

/// Writes a term in r as r^order times a quotient, for r > 0.
///
/// Sums, products and quotients are divided algebraically. Kinks and roots that sit at r = 0 give up their power of r.
/// Any other function becomes its Taylor polynomial plus Lagrange's remainder, whose unknown intermediate point is
/// a new variable. So: wherever the term is defined and r > 0, there are values in [0, 1] of the `unknowns` at which
/// the quotient is defined and the identity holds.
class PowerDivider {
 public:
  /// Divides by at most r^max_order. `make_unknown` gives a variable that is used nowhere else.
  PowerDivider(Expr r, int max_order, std::function<Expr()> make_unknown);

  /// Promises that a whole variable's entries lie in these intervals at every point of interest. Without it, a
  /// denominator or a kink whose start mentions the variable cannot be divided.
  void confine(Expr variable, std::vector<BigInterval> ranges);

  struct Factored {
    int order = 0;
    Expr quotient;
  };
  /// Throws TooLarge.
  [[nodiscard]] Factored factor(Expr term);

  /// A term s without r such that the quotient is s plus a multiple of r. Null if none is known.
  [[nodiscard]] Expr start(Expr quotient);

  [[nodiscard]] const std::vector<Expr>& unknowns() const { return unknowns_; }

 private:
  Expr compute_start(Expr term);
  /// (term - start(term)) / r, for a term that has a start.
  Expr slope(Expr term);
  Expr compute_slope(Expr term);
  Factored divide_out(Expr term, int max_order);
  bool vanishes(Expr start);
  std::optional<int> sign_at_start(Expr term);

  Expr prepare(Expr node);
  Expr prepare_positive_part(Expr t, int sign);
  Expr prepare_at_zero(Expr node, Expr argument);
  Expr crossing_ratio(Expr t, int sign);
  Expr taylor(Expr node);

  Expr r_;
  int max_order_;
  std::function<Expr()> make_unknown_;
  std::vector<Expr> unknowns_;
  ExprMap<Expr> starts_, slopes_, prepared_;
  ExprMap<bool> is_known_;
  Evaluator<BigInterval> sample_{{64}}, ranges_{{64}};
  int depth_ = 0;
};

}  // namespace basin
