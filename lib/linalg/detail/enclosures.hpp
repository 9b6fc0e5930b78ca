// The algorithms that verified.hpp and precise.hpp share, for I = Interval (under an UpwardRounding) or BigInterval.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "linalg/precise.hpp"
#include "linalg/verified.hpp"

namespace basin::detail {

template <class I>
bool is_usable(const I& x) {
  return x.defined() && x.is_finite();
}

template <class I>
bool is_usable(MatrixView<I> a) {
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.cols(); ++j) {
      if (!is_usable(a(i, j))) return false;
    }
  }
  return true;
}

/// Whether |x| reaches further than |y|. For choosing pivots and orders.
template <class I>
bool is_larger(const I& x, const I& y) {
  return certainly_positive(upper_end(abs(x)) - upper_end(abs(y)));
}

/// Contains every number between -|x| and |x|.
template <class I>
I plus_or_minus(const I& x) {
  return hull(x, -x);
}

/// Writes row i of A B, term by term.
template <class I>
void multiply_row(MatrixView<I> a, MatrixView<I> b, std::size_t i, Matrix<I>& product) {
  for (std::size_t k = 0; k < a.cols(); ++k) {
    for (std::size_t j = 0; j < b.cols(); ++j) product(i, j) += a(i, k) * b(k, j);
  }
}

/// Adds row and column i of A' diag(weights) A, as far as the diagonal, term by term.
template <class I>
void add_gram_row(MatrixView<I> a, std::span<const I> weights, std::size_t i, Matrix<I>& gram) {
  for (std::size_t k = 0; k < a.rows(); ++k) {
    const I weighted = weights[k] * a(k, i);
    for (std::size_t j = 0; j < i; ++j) gram(i, j) += weighted * a(k, j);
    gram(i, i) += weights[k] * square(a(k, i));
  }
  for (std::size_t j = 0; j < i; ++j) gram(j, i) = gram(i, j);
}

/// A point no smaller than the operator norm of the nonnegative matrix R, hence of any matrix within R of zero.
// For every positive x, no eigenvalue of R'R exceeds the largest (R'R x)_i / x_i (Collatz). Power steps improve x.
template <class I, class View>
I bound_nonnegative_norm(View r, int steps) {
  if (r.rows() == 0 || r.cols() == 0) return I();
  std::vector<I> x(r.cols(), I::exactly(1));
  I best;
  for (int step = 0; step < steps; ++step) {
    const std::vector<I> image = enclose_product(r.transposed(), enclose_product(r, x));
    I bound;
    for (std::size_t i = 0; i < x.size(); ++i) bound = max(bound, image[i] / x[i]);
    if (!is_usable(bound)) return I::undefined();
    bound = upper_end(bound);
    best = step == 0 ? bound : min(best, bound);
    if (!certainly_positive(bound)) break;
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = upper_end(abs(image[i]) / bound + I::exactly(0x1p-30));
  }
  return upper_end(sqrt(best));
}

/// Contains the least eigenvalue of the symmetric part of each member, and is exact for a diagonal matrix:
/// that eigenvalue lies in one of Gershgorin's discs, and no diagonal entry is below it.
template <class I>
I gershgorin_least(MatrixView<I> a) {
  I least;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    I reach;
    for (std::size_t j = 0; j < a.cols(); ++j) {
      if (j != i) reach += abs(a(i, j) + a(j, i));
    }
    const I disc = hull(a(i, i) - reach * I::exactly(0.5), a(i, i));
    least = i == 0 ? disc : min(least, disc);
  }
  return least;
}

/// The size of a principal block of B that is certainly positive definite.
template <class I>
std::size_t definite_block_size(const Matrix<I>& b) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < b.rows(); ++i) {
    if (is_usable(b(i, i)) && certainly_positive(b(i, i))) order.push_back(i);
  }
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t i, std::size_t j) { return is_larger(b(i, i), b(j, j)); });
  Matrix<I> sorted(order.size(), order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t j = 0; j < order.size(); ++j) sorted(i, j) = b(order[i], order[j]);
  }
  std::size_t proved = 0, failed = order.size() + 1;
  for (std::size_t size = order.size(); size > proved; size = (proved + failed) / 2) {
    (certainly_positive_definite(sorted.view().block(0, 0, size, size)) ? proved : failed) = size;
  }
  return proved;
}

/// Bounds the inertia of A from an enclosure of V A V', for any V at all.
// If k rows W of V make W A W' positive definite, they are independent and A is positive on their span. By the minimax
// theorem A then has k positive eigenvalues.
template <class I>
Inertia inertia_from_congruent(const Matrix<I>& b) {
  return {definite_block_size(map_entries(b, [](const I& x) { return -x; })), definite_block_size(b)};
}

/// Krawczyk's test, given any `inverse` R of about the right value.
// With z = R (b - A x) and C = I - R A: if z + C y lies in the interior of the box y, then C has spectral radius below
// 1, so A is invertible, and the error of x, which is the fixed point of e -> z + C e, lies in z + C y.
template <class I, class Inverse, class Coefficients>
std::optional<std::vector<I>> krawczyk(Inverse inverse, Coefficients a, Matrix<I> inverse_times_a,
                                       std::span<const I> b) {
  const std::size_t n = b.size();
  std::vector<I> x(n), correction(n);
  for (int refinement = 0; refinement < 3; ++refinement) {
    for (std::size_t i = 0; i < n; ++i) x[i] = centre(x[i] + correction[i]);
    std::vector<I> residual = enclose_product(a, x);
    for (std::size_t i = 0; i < n; ++i) residual[i] = b[i] - residual[i];
    correction = enclose_product(inverse, residual);
  }
  Matrix<I> contraction = std::move(inverse_times_a);
  for (I& entry : contraction.data()) entry = -entry;
  for (std::size_t i = 0; i < n; ++i) contraction(i, i) += I::exactly(1);

  std::vector<I> error = correction, box(n);
  for (int attempt = 0; attempt < 15; ++attempt) {
    for (std::size_t i = 0; i < n; ++i) {
      box[i] = error[i] + plus_or_minus(abs(error[i]) * I::exactly(0.125) + I::exactly(0x1p-990));
    }
    error = enclose_product(contraction.view(), box);
    bool inside = true;
    for (std::size_t i = 0; i < n; ++i) {
      error[i] += correction[i];
      if (!is_usable(error[i]) || !is_usable(box[i])) return std::nullopt;
      inside = inside && certainly_positive(error[i] - lower_end(box[i])) &&
               certainly_negative(error[i] - upper_end(box[i]));
    }
    if (!inside) continue;
    for (std::size_t i = 0; i < n; ++i) x[i] += error[i];
    return x;
  }
  return std::nullopt;
}

/// Approximate eigenvectors, as rows, of the symmetric part of a square matrix.
[[nodiscard]] Matrix<double> approximate_eigenvectors(MatrixView<double> a);

}  // namespace basin::detail
