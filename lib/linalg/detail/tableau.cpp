#include "linalg/detail/tableau.hpp"

#include <algorithm>

namespace basin::detail {

Tableau::Tableau(Matrix<mpz_class> entries) : numerators_(std::move(entries)), denominators_(rows(), 1) {}

Rational Tableau::value(std::size_t i, std::size_t j) const {
  return sign(i, j) == 0 ? Rational() : to_rational(numerators_(i, j)) / to_rational(denominators_[i]);
}

std::span<const mpz_class> Tableau::row_over_determinant(std::size_t i) {
  if (denominators_[i] == determinant_) return row(i);
  for (mpz_class& entry : row(i)) {
    if (sgn(entry) == 0) continue;
    entry *= determinant_;
    mpz_divexact(entry.get_mpz_t(), entry.get_mpz_t(), denominators_[i].get_mpz_t());
  }
  denominators_[i] = determinant_;
  return row(i);
}

std::optional<std::size_t> Tableau::sparsest_row(std::size_t column, const std::vector<bool>& excluded) const {
  std::optional<std::size_t> best;
  std::ptrdiff_t most_zeros = -1;
  for (std::size_t i = 0; i < rows(); ++i) {
    if (excluded[i] || sign(i, column) == 0) continue;
    const auto entries = numerators_.row(i);
    const auto zeros = std::count_if(entries.begin(), entries.end(), [](const mpz_class& x) { return sgn(x) == 0; });
    if (zeros > most_zeros) {
      most_zeros = zeros;
      best = i;
    }
  }
  return best;
}

void Tableau::pivot(std::size_t pivot_row, std::size_t column, const std::vector<bool>& frozen) {
  row_over_determinant(pivot_row);
  if (sign(pivot_row, column) < 0) {
    for (mpz_class& entry : row(pivot_row)) entry = -entry;
  }
  determinant_ = denominators_[pivot_row] = numerators_(pivot_row, column);
  for (std::size_t i = 0; i < rows(); ++i) {
    if (i != pivot_row && sign(i, column) != 0 && (frozen.empty() || !frozen[i])) eliminate(i, pivot_row, column);
  }
}

// With p the new determinant, the row r/d becomes (p r - factor pivots) / (d p). Since p is a common denominator of the
// new matrix, d divides that numerator.
void Tableau::eliminate(std::size_t i, std::size_t pivot_row, std::size_t column) {
  const mpz_class factor = numerators_(i, column);
  const auto entries = row(i), pivots = row(pivot_row);
  mpz_class scratch;
  for (std::size_t j = 0; j < entries.size(); ++j) {
    if (sgn(entries[j]) == 0 && sgn(pivots[j]) == 0) continue;
    scratch = entries[j] * determinant_;
    subtract_product(scratch, factor, pivots[j]);
    mpz_divexact(entries[j].get_mpz_t(), scratch.get_mpz_t(), denominators_[i].get_mpz_t());
  }
  denominators_[i] = determinant_;
}

}  // namespace basin::detail
