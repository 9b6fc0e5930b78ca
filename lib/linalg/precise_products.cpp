// The products of precise.hpp, term by term: entry by entry they are as tight as interval arithmetic allows.
#include <cmath>

#include "linalg/detail/enclosures.hpp"
#include "linalg/detail/integer_product.hpp"
#include "linalg/detail/precision.hpp"
#include "linalg/detail/tasks.hpp"

namespace basin {

using detail::AnyRounding;
using detail::big_point;
using detail::for_each_task;
using detail::greatest_precision;
using detail::Pieces;
using detail::with_bits;

BigInterval detail::big_point(double value, int bits) {
  return std::isfinite(value) ? BigInterval::exactly(value, bits) : BigInterval::undefined(bits);
}

namespace {

constexpr std::size_t cost_of_a_term = 512;  // in operations on doubles

BigInterval entry_of(MidRadView a, std::size_t i, std::size_t j, int bits) {
  BigInterval mid = big_point(a.mid(i, j), bits);
  return a.is_point() ? mid : mid + detail::plus_or_minus(big_point(a.rad(i, j), bits));
}

/// Converts a slab of rows at a time, so that a large matrix of doubles is never held in multiprecision.
template <class Entry>
Matrix<BigInterval> gram_by_slabs(std::size_t n, std::span<const BigInterval> weights, int bits, const Entry& entry) {
  Matrix<BigInterval> gram(n, n, BigInterval::exactly(0, bits));
  const Matrix<BigInterval> precise_weights = with_bits(as_column(weights), bits);
  const Pieces slabs{weights.size(), 128};
  for (std::size_t slab = 0; slab < slabs.count(); ++slab) {
    Matrix<BigInterval> rows(slabs.size(slab), n);
    for (std::size_t k = 0; k < rows.rows(); ++k) {
      for (std::size_t j = 0; j < n; ++j) rows(k, j) = entry(slabs.start(slab) + k, j);
    }
    const auto slab_weights = std::span(precise_weights.data()).subspan(slabs.start(slab));
    for_each_task<AnyRounding>(n, rows.rows() * n * n * cost_of_a_term,
                               [&](std::size_t i) { detail::add_gram_row(rows.view(), slab_weights, i, gram); });
  }
  return gram;
}

}  // namespace

Matrix<BigInterval> enclose_product(MatrixView<BigInterval> a, MatrixView<BigInterval> b) {
  require_shape(a.cols() == b.rows(), "the shapes of a product do not match");
  const int bits = greatest_precision(a, b);
  const Matrix<BigInterval> right = with_bits(b, bits);
  Matrix<BigInterval> product(a.rows(), b.cols(), BigInterval::exactly(0, bits));
  for_each_task<AnyRounding>(a.rows(), a.rows() * a.cols() * b.cols() * cost_of_a_term,
                             [&](std::size_t i) { detail::multiply_row(a, right.view(), i, product); });
  return product;
}

std::vector<BigInterval> enclose_product(MatrixView<BigInterval> a, std::span<const BigInterval> x) {
  return std::move(enclose_product(a, as_column(x)).data());
}

std::vector<BigInterval> enclose_product(MidRadView a, std::span<const BigInterval> x) {
  require_shape(a.cols() == x.size(), "the shapes of a product do not match");
  const int bits = greatest_precision(as_column(x));
  if (a.is_point() && a.cols() >= 16) {
    if (auto summed = detail::integer_product(a.mid, x, bits)) return std::move(*summed);
  }
  std::vector<BigInterval> product(a.rows(), BigInterval::exactly(0, bits));
  for_each_task<AnyRounding>(a.rows(), a.rows() * a.cols() * cost_of_a_term, [&](std::size_t i) {
    for (std::size_t k = 0; k < x.size(); ++k) product[i] += entry_of(a, i, k, bits) * x[k];
  });
  return product;
}

Matrix<BigInterval> enclose_weighted_gram(MatrixView<BigInterval> a, std::span<const BigInterval> weights) {
  require_shape(a.rows() == weights.size(), "a Gram matrix needs one weight per row");
  const int bits = greatest_precision(a, as_column(weights));
  return gram_by_slabs(a.cols(), weights, bits, [&](std::size_t k, std::size_t j) { return a(k, j).with_bits(bits); });
}

Matrix<BigInterval> enclose_weighted_gram(MidRadView a, std::span<const BigInterval> weights) {
  require_shape(a.rows() == weights.size(), "a Gram matrix needs one weight per row");
  const int bits = greatest_precision(as_column(weights));
  return gram_by_slabs(a.cols(), weights, bits, [&](std::size_t k, std::size_t j) { return entry_of(a, k, j, bits); });
}

}  // namespace basin
