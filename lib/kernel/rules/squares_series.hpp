// Expands polynomial terms about a centre. All coefficients can be enclosed cheaply, however long the rationals in the
// term are; the few that have to vanish can be found exactly.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "expr/arithmetic.hpp"
#include "expr/expr.hpp"
#include "kernel/packed_monomial.hpp"

namespace basin::squares {

/// The change of variables coordinates[i] = centre[i] + scale[i] * u[i]. Each centre is a constant term.
struct Frame {
  std::vector<Expr> coordinates, centre;
  std::vector<Rational> scale;
  /// Where j = leaders[i] is not i, coordinate i moves by scale[j] * u[j] as well. So u[i] measures their difference.
  std::vector<std::size_t> leaders;
};

/// A polynomial in u.
template <class T>
struct Series {
  static constexpr std::size_t complete = 1000;

  struct Term {
    PackedMonomial monomial;
    T coefficient;
  };

  /// In ascending order, each monomial once.
  std::vector<Term> terms;
  /// Nothing is known of the terms of this degree or more, and none is listed.
  std::size_t order = complete;
};

/// Puts terms with distinct monomials in ascending order.
template <class T>
void sort_terms(Series<T>& series);

/// A polynomial in u, times some terms.
struct Summand {
  Series<Rational> multiplier{{{PackedMonomial(), 1}}};
  std::vector<Expr> factors;
};

/// A bound on the degree of a term made of constants, coordinates, +, -, *, powers and division by constants.
/// A coordinate has degree 1 unless `weights` says otherwise. Nothing for any other term, or past the greatest degree.
[[nodiscard]] std::optional<std::size_t> polynomial_degree(Expr term, const ExprMap<std::size_t>& weights = {});

/// Encloses the coefficients of the sum below degree `order`, for T = Interval or BigInterval, in the rounding that T
/// needs. Throws Rejected if a factor is no polynomial in the frame's coordinates, or a constant may be undefined.
template <class T>
[[nodiscard]] Series<T> enclose_sum(const Frame& frame, std::span<const Summand> summands, Arithmetic<T> arithmetic,
                                    std::size_t order = Series<T>::complete);

/// The exact coefficients of the sum below degree `order`, as constant terms. Those shown to be zero are left out.
/// The sum must be one that `enclose_sum` accepts.
[[nodiscard]] Series<Expr> exact_sum(Graph& graph, const Frame& frame, std::span<const Summand> summands,
                                     std::size_t order);

}  // namespace basin::squares
