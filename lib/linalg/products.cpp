// The operations of dense.hpp that run on the widest kernels: products, Gram matrices and Cholesky.
// The verified bounds rely on each entry being a plain sum of products, in some order: no Strassen, no rescaling.
#include <algorithm>
#include <cmath>

#include "linalg/dense.hpp"
#include "linalg/detail/tasks.hpp"
#include "linalg/kernels/kernels.hpp"
#include "number/instruction_set.hpp"
#include "number/rounding.hpp"

namespace basin {

namespace {

using detail::for_each_task;
using detail::Pieces;

constexpr std::size_t tile = 264;  // a multiple of every kernel's register block

const kernels::Table& chosen_kernels() {
#ifdef BASIN_WIDE_KERNELS
  if (chosen_instruction_set == InstructionSet::avx512) return kernels::avx512;
  if (chosen_instruction_set == InstructionSet::avx2) return kernels::avx2;
#endif
  return kernels::baseline;
}

std::ptrdiff_t as_signed(std::size_t size) { return static_cast<std::ptrdiff_t>(size); }

kernels::Operand operand(MatrixView<double> a) {
  return {a.data(), as_signed(a.rows()), as_signed(a.cols()), as_signed(a.stride()), a.is_transposed()};
}

/// Writes diag(weights) A row after row.
void scale_rows(MatrixView<double> a, std::span<const double> weights, double* result) {
  for (std::size_t k = 0; k < a.rows(); ++k) {
    const double weight = weights[k];
    for (std::size_t j = 0; j < a.cols(); ++j) *result++ = weight * a(k, j);
  }
}

/// Turns `row` into x with x L' = row, where L is the `size` x `size` block of `factor` from (first, first) on.
void substitute(const Matrix<double>& factor, std::size_t first, std::size_t size, double* row) {
  for (std::size_t j = 0; j < size; ++j) {
    const double* pivot_row = &factor(first + j, first);
    double rest = row[j];
    for (std::size_t k = 0; k < j; ++k) rest -= row[k] * pivot_row[k];
    row[j] = rest / pivot_row[j];
  }
}

bool factor_diagonal_block(Matrix<double>& factor, std::size_t first, std::size_t size) {
  const NearestRounding rounding;
  for (std::size_t i = 0; i < size; ++i) {
    double* row = &factor(first + i, first);
    substitute(factor, first, i, row);
    double pivot = row[i];
    for (std::size_t k = 0; k < i; ++k) pivot -= row[k] * row[k];
    if (!(pivot > 0 && std::isfinite(pivot))) return false;
    row[i] = std::sqrt(pivot);
    std::fill(row + i + 1, row + size, 0.0);
  }
  return true;
}

/// Factors the columns first .. first + size, whose entries have had the products of all earlier columns taken off.
bool factor_columns(Matrix<double>& factor, std::size_t first, std::size_t size) {
  constexpr std::size_t narrow = 8;
  const std::size_t n = factor.rows();
  if (size <= narrow) {
    if (!factor_diagonal_block(factor, first, size)) return false;
    const NearestRounding rounding;
    for (std::size_t i = first + size; i < n; ++i) substitute(factor, first, size, &factor(i, first));
    return true;
  }
  const std::size_t left = (size / 2 + narrow - 1) / narrow * narrow, middle = first + left;
  if (!factor_columns(factor, first, left)) return false;
  const Pieces rows{n - middle, tile / 2};
  for_each_task<NearestRounding>(rows.count(), rows.total * left * (size - left), [&](std::size_t piece) {
    const std::size_t top = middle + rows.start(piece);
    const std::size_t width = std::min(size - left, rows.end(piece));
    chosen_kernels().add_product(operand(factor.view().block(top, first, rows.size(piece), left)),
                                 operand(factor.view().block(middle, first, width, left).transposed()), -1,
                                 &factor(top, middle), as_signed(n));
  });
  return factor_columns(factor, middle, size - left);
}

}  // namespace

void multiply_into(MatrixView<double> a, MatrixView<double> b, std::span<double> result) {
  require_shape(a.cols() == b.rows() && result.size() == a.rows() * b.cols(), "the shapes of a product do not match");
  if (b.cols() == 1 && !b.empty() && (b.is_transposed() || b.stride() == 1)) {
    return multiply_into(a, std::span(b.data(), b.rows()), result);
  }
  std::fill(result.begin(), result.end(), 0.0);
  if (a.empty() || b.empty()) return;
  const Pieces rows{a.rows(), tile}, cols{b.cols(), 2 * tile};
  for_each_task<NearestRounding>(rows.count() * cols.count(), result.size() * a.cols(), [&](std::size_t task) {
    const std::size_t i = task / cols.count(), j = task % cols.count();
    chosen_kernels().add_product(operand(a.block(rows.start(i), 0, rows.size(i), a.cols())),
                                 operand(b.block(0, cols.start(j), b.rows(), cols.size(j))), 1,
                                 &result[rows.start(i) * b.cols() + cols.start(j)], as_signed(b.cols()));
  });
}

void multiply_into(MatrixView<double> a, std::span<const double> x, std::span<double> result) {
  require_shape(a.cols() == x.size() && a.rows() == result.size(), "the shapes of a product do not match");
  if (a.empty()) return std::fill(result.begin(), result.end(), 0.0);
  const Pieces rows{a.rows(), 512};
  for_each_task<NearestRounding>(rows.count(), a.rows() * a.cols(), [&](std::size_t i) {
    chosen_kernels().apply(operand(a.block(rows.start(i), 0, rows.size(i), a.cols())), x.data(),
                           &result[rows.start(i)]);
  });
}

Matrix<double> multiply(MatrixView<double> a, MatrixView<double> b) {
  Matrix<double> result(a.rows(), b.cols());
  multiply_into(a, b, result.data());
  return result;
}

std::vector<double> multiply(MatrixView<double> a, std::span<const double> x) {
  std::vector<double> result(a.rows());
  multiply_into(a, x, result);
  return result;
}

Matrix<double> weighted_gram(MatrixView<double> a, std::span<const double> weights) {
  require_shape(a.rows() == weights.size(), "a Gram matrix needs one weight per row");
  const std::size_t n = a.cols();
  Matrix<double> gram(n, n);
  const Pieces cols{n, tile}, slabs{a.rows(), 256};
  for_each_task<NearestRounding>(cols.count() * cols.count(), a.rows() * n * n, [&](std::size_t task) {
    const std::size_t i = task / cols.count(), j = task % cols.count();
    if (j > i) return;
    std::vector<double> scaled(std::min(slabs.total, slabs.length) * cols.size(j));
    double* target = &gram(cols.start(i), cols.start(j));
    for (std::size_t slab = 0; slab < slabs.count(); ++slab) {
      const std::size_t top = slabs.start(slab), height = slabs.size(slab);
      scale_rows(a.block(top, cols.start(j), height, cols.size(j)), weights.subspan(top), scaled.data());
      const auto left = operand(a.block(top, cols.start(i), height, cols.size(i)).transposed());
      const auto right = operand({scaled.data(), height, cols.size(j)});
      if (i == j && left.by_columns) {
        chosen_kernels().add_lower_product(left, right, target, as_signed(n));
      } else {
        chosen_kernels().add_product(left, right, 1, target, as_signed(n));
      }
    }
  });
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j) gram(j, i) = gram(i, j);
  }
  return gram;
}

// Every entry of row i is squared into pivot i, so one that is not finite cannot pass unnoticed.
std::optional<Matrix<double>> cholesky(MatrixView<double> a) {
  require_shape(a.rows() == a.cols(), "a Cholesky factor needs a square matrix");
  const std::size_t n = a.rows();
  Matrix<double> factor(n, n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) factor(i, j) = a(i, j);
  }
  if (!factor_columns(factor, 0, n)) return std::nullopt;
  for (std::size_t i = 0; i < n; ++i) std::fill_n(factor.row(i).rbegin(), n - 1 - i, 0.0);
  return factor;
}

}  // namespace basin
