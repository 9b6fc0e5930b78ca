// Exact real numbers, and linear algebra on them. Gradients such as exp(1) are not rational.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "expr/expr.hpp"
#include "linalg/matrix.hpp"

namespace basin::clarke {

/// A number is too close to 0 to show its sign, and no identity shows that it is 0.
class UnknownSign : public TooLarge {
 public:
  using TooLarge::TooLarge;
};

/// A scalar term. Rational arithmetic makes no nodes.
class Real {
 public:
  Real() = default;
  Real(int value) : rational_(value) {}
  Real(Rational value) : rational_(std::move(value)) {}
  explicit Real(Expr term);

  [[nodiscard]] bool is_rational() const { return !term_; }
  [[nodiscard]] const Rational& rational() const { return rational_; }
  [[nodiscard]] Expr term(Graph& graph) const { return term_ ? term_ : graph.constant(rational_); }
  /// The rational 0. Other terms may be zero too: see `sign`.
  [[nodiscard]] bool is_plain_zero() const { return !term_ && rational_.is_zero(); }

  /// Nothing for a term with variables, or for one too close to 0 that no identity settles.
  [[nodiscard]] std::optional<int> known_sign() const;
  /// Throws UnknownSign if it is not known.
  [[nodiscard]] int sign() const;

  /// For proposals: a rational number itself, any other to about 200 bits. Throws TooLarge if it has no value.
  [[nodiscard]] Rational approximate() const;
  [[nodiscard]] double to_double() const { return approximate().to_double(); }

  friend Real operator+(const Real& a, const Real& b) { return combine(Op::add, a, b); }
  friend Real operator-(const Real& a, const Real& b) { return combine(Op::subtract, a, b); }
  friend Real operator*(const Real& a, const Real& b) { return combine(Op::multiply, a, b); }
  friend Real operator/(const Real& a, const Real& b) { return combine(Op::divide, a, b); }
  friend Real operator-(const Real& a) { return combine(Op::multiply, -1, a); }
  friend Real max(const Real& a, const Real& b) { return combine(Op::max, a, b); }
  friend Real abs(const Real& a) { return combine(Op::abs, a, a); }
  Real& operator+=(const Real& other) { return *this = *this + other; }
  Real& operator-=(const Real& other) { return *this = *this - other; }

 private:
  static Real combine(Op op, const Real& a, const Real& b);

  Rational rational_;
  Expr term_;
};

using Vector = std::vector<Real>;

/// For a nonnegative base.
[[nodiscard]] Real power(Graph& graph, const Real& base, const Rational& exponent);
/// The l_p norm.
[[nodiscard]] Real norm(Graph& graph, const Vector& v, const Rational& p = 2);

/// The entries of an array. A rational one is not expanded into terms.
[[nodiscard]] Vector vector_of(Expr array);
[[nodiscard]] inline Vector vector_of(std::span<const Rational> values) { return {values.begin(), values.end()}; }
[[nodiscard]] Expr array_of(Graph& graph, const Vector& v, const Shape& shape);
[[nodiscard]] Vector unit_vector(std::size_t size, std::size_t position);
[[nodiscard]] std::vector<Rational> approximate(const Vector& v);
[[nodiscard]] std::vector<double> to_doubles(const Vector& v);
[[nodiscard]] bool is_rational(const Vector& v);
/// Only if every entry is shown to be 0.
[[nodiscard]] bool vanishes(const Vector& v);

template <class T>
[[nodiscard]] T inner_product(const std::vector<T>& a, const std::vector<T>& b) {
  T total{};
  for (std::size_t i = 0; i < a.size(); ++i) total += a[i] * b[i];
  return total;
}

/// a + factor * b.
template <class T>
[[nodiscard]] std::vector<T> plus(std::vector<T> a, const std::vector<T>& b,
                                  const std::type_identity_t<T>& factor = 1) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

[[nodiscard]] inline Vector scaled(const Vector& v, const Real& factor) { return plus(Vector(v.size()), v, factor); }

/// A vector as `factor` times one whose first nonzero entry is 1. The factor of the zero vector is 0.
struct Normalised {
  Real factor;
  Vector direction;
};
[[nodiscard]] Normalised normalised(const Vector& v);

/// Orders by structure, so that equal rational vectors meet in a map.
struct VectorOrder {
  Graph* graph;
  bool operator()(const Vector& a, const Vector& b) const;
};

/// A basis of the vectors of `size` entries that are orthogonal to every row.
[[nodiscard]] std::vector<Vector> orthogonal_complement(std::span<const Vector> rows, std::size_t size);
/// The weights of some combination of `columns` that equals `target`, if there is one.
[[nodiscard]] std::optional<Vector> combination_of(std::span<const Vector> columns, const Vector& target);
[[nodiscard]] std::vector<Vector> transposed(std::span<const Vector> rows, std::size_t size);
/// Nothing unless every entry is rational.
[[nodiscard]] std::optional<Matrix<Rational>> rational_matrix(std::span<const Vector> rows, std::size_t size);

}  // namespace basin::clarke
