// Fraction-free Gauss-Jordan elimination: the one exact pivot behind ranks, systems, definiteness and the simplex.
#pragma once

#include <optional>
#include <vector>

#include "linalg/detail/integers.hpp"
#include "linalg/matrix.hpp"

namespace basin::detail {

/// The matrix inverse(B) A for an integer A and the B that the pivots so far select. By Cramer's rule |det B| is a
/// common denominator. A row that a pivot leaves unchanged keeps its older denominator, so sparse matrices are cheap.
class Tableau {
 public:
  explicit Tableau(Matrix<mpz_class> entries);

  [[nodiscard]] std::size_t rows() const { return numerators_.rows(); }
  [[nodiscard]] int sign(std::size_t i, std::size_t j) const { return sgn(numerators_(i, j)); }
  [[nodiscard]] Rational value(std::size_t i, std::size_t j) const;
  [[nodiscard]] const mpz_class& determinant() const { return determinant_; }

  /// The numerators of row i over a positive denominator of its own.
  [[nodiscard]] std::span<mpz_class> row(std::size_t i) { return numerators_.row(i); }
  /// The numerators of row i over `determinant()`.
  std::span<const mpz_class> row_over_determinant(std::size_t i);

  /// The row with the most zeros among those that are not `excluded` and not zero in `column`.
  [[nodiscard]] std::optional<std::size_t> sparsest_row(std::size_t column, const std::vector<bool>& excluded) const;

  /// Makes the nonzero entry (pivot_row, column) 1 and the rest of its column 0.
  /// Rows marked `frozen` stay as they are, and must stay frozen.
  void pivot(std::size_t pivot_row, std::size_t column, const std::vector<bool>& frozen = {});

 private:
  void eliminate(std::size_t i, std::size_t pivot_row, std::size_t column);

  Matrix<mpz_class> numerators_;
  std::vector<mpz_class> denominators_;
  mpz_class determinant_ = 1;
};

}  // namespace basin::detail
