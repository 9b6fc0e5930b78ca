// Truncated Taylor series with exact coefficients, in unknowns that may have different weights.
#pragma once

#include <map>

#include "clarke/real.hpp"
#include "expr/formula.hpp"
#include "expr/polynomial.hpp"

namespace basin::function_rules {

using clarke::Real;

/// If each unknown is O(r^weight), the value differs from the sum of the terms by o(r^order) as r falls to 0.
struct PowerSeries {
  std::map<Monomial, Real> terms;
  std::size_t order = 0;

  [[nodiscard]] Real coefficient(const Monomial& monomial) const {
    const auto found = terms.find(monomial);
    return found == terms.end() ? Real() : found->second;
  }
};

/// Each monomial moves a point by its coefficient, which is a vector.
using PolynomialMap = std::map<Monomial, std::vector<Rational>>;

/// Expands terms in `parameter` = `point` + map(unknowns). Throws Rejected where a term has no series, or TooLarge.
class SeriesExpansion {
 public:
  /// With `one_sided` there is one unknown, of weight 1, and it is positive; then kinks and roots have series too,
  /// provided that they are defined along the curve.
  SeriesExpansion(Expr parameter, Expr point, const PolynomialMap& map, std::vector<std::size_t> weights,
                  std::size_t order, bool one_sided = false);

  [[nodiscard]] const PowerSeries& operator()(Expr term);
  [[nodiscard]] std::size_t weight_of(const Monomial& monomial) const;

  // For one side only.

  /// Of the first term that is not zero, or 0 if there is none.
  [[nodiscard]] static int leading_sign(const PowerSeries& series);
  /// True only if the formula is false for all small positive values of the unknown.
  [[nodiscard]] bool eventually_false(const Formula& formula);

 private:
  [[nodiscard]] PowerSeries constant(const Real& value) const;
  [[nodiscard]] PowerSeries combination(const PowerSeries& a, const Real& factor, const PowerSeries& b) const;
  [[nodiscard]] PowerSeries product(const PowerSeries& a, const PowerSeries& b);
  [[nodiscard]] PowerSeries power(const PowerSeries& a, int exponent);
  [[nodiscard]] PowerSeries analytic(Expr function, const PowerSeries& a);
  [[nodiscard]] PowerSeries root(const PowerSeries& a, const Rational& exponent);
  [[nodiscard]] int side_of(const PowerSeries& a) const;
  [[nodiscard]] PowerSeries expand_node(Expr node);

  Expr argument_;  ///< of the functions that `analytic` takes
  std::vector<std::size_t> weights_;
  std::size_t order_;
  bool one_sided_;
  std::size_t work_left_ = 3'000'000;
  ExprMap<PowerSeries> known_;
};

}  // namespace basin::function_rules
