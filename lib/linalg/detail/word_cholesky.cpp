#include "linalg/detail/word_cholesky.hpp"

#include <cmath>
#include <cstdint>
#include <optional>

#include "linalg/detail/integers.hpp"

namespace basin::detail {
namespace {

__extension__ using Wide = __int128;

/// The matrix is counted in units of 2^-58 and its factor in units of 2^-56. The diagonal is scaled into [1/2, 2).
constexpr int matrix_places = 58, factor_places = 56;
constexpr Wide to_product_units = Wide{1} << (2 * factor_places - matrix_places);
/// A remainder of the factorization is less than a diagonal entry of the factor, and so than this many units.
constexpr std::int64_t remainder_bound = 8;

/// The lower triangle of a matrix that the symmetric part of each scaled member exceeds, by a diagonally dominant
/// matrix, even after remainders are taken off. Nothing if the diagonal is too weak for that to be definite.
std::optional<Matrix<std::int64_t>> lowered(MatrixView<BigInterval> a) {
  const std::size_t n = a.rows();
  std::vector<long> halves;
  for (std::size_t i = 0; i < n; ++i) {
    if (!certainly_positive(a(i, i))) return std::nullopt;
    halves.push_back(exponent_of(a(i, i).lower()) >> 1);
  }
  Matrix<std::int64_t> result(n, n);
  std::vector<Wide> margins(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const long exponent = halves[i] + halves[j];
      std::int64_t lower = 0, upper = 0;  // four ends, each counted as a quarter
      for (const BigInterval* entry : {&a(i, j), &a(j, i)}) {
        for (const BigFloat* end : {&entry->lower(), &entry->upper()}) {
          if (sign_of(*end) != 0 && exponent_of(*end) > exponent + 2) return std::nullopt;
        }
        lower += on_grid(entry->lower(), exponent + 2 - matrix_places, false).get_si();
        upper += on_grid(entry->upper(), exponent + 2 - matrix_places, true).get_si();
      }
      result(i, j) = lower + upper;
      for (const std::size_t row : {i, j}) margins[row] += upper - lower + remainder_bound;
    }
  }
  for (std::size_t i = 0; i < n; ++i) {
    const Wide diagonal = on_grid(a(i, i).lower(), 2 * halves[i] - matrix_places, false).get_si() - margins[i];
    if (diagonal <= 0) return std::nullopt;
    result(i, i) = static_cast<std::int64_t>(diagonal);
  }
  return result;
}

/// At most the square root, in any rounding mode.
std::int64_t root_below(Wide square) {
  return static_cast<std::int64_t>(std::sqrt(static_cast<double>(square)) * (1 - 0x1p-49));
}

}  // namespace

// Integer division leaves the lowered matrix as L L' plus remainders, which are not negative on the diagonal. So each
// member is L L' plus a semidefinite matrix, and L is invertible. The squares of a row of L add up to less than its
// diagonal entry, which keeps every sum of products below 2^113.
bool is_definite_in_words(MatrixView<BigInterval> a) {
  std::optional<Matrix<std::int64_t>> factor = lowered(a);
  if (!factor) return false;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    const std::span<std::int64_t> row = factor->row(i);
    Wide pivot = row[i] * to_product_units;
    for (std::size_t j = 0; j < i; ++j) {
      const std::span<const std::int64_t> above = factor->row(j);
      Wide rest = row[j] * to_product_units;
      for (std::size_t k = 0; k < j; ++k) rest -= Wide{row[k]} * above[k];
      const Wide entry = rest / above[j];
      if (entry > Wide{2} << factor_places || entry < -(Wide{2} << factor_places)) return false;
      row[j] = static_cast<std::int64_t>(entry);
      pivot -= entry * entry;
      if (pivot <= 0) return false;
    }
    row[i] = root_below(pivot);
    if (row[i] == 0 || Wide{row[i]} * row[i] > pivot) return false;
  }
  return true;
}

}  // namespace basin::detail
