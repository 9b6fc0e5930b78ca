// Quadratic forms with enclosed coefficients, kept diagonal for as long as they are.
#pragma once

#include <algorithm>
#include <vector>

#include "expr/deadline.hpp"
#include "linalg/precise.hpp"

namespace basin::spectral {

/// The most variables for which a dense form is made.
inline constexpr std::size_t max_dense_size = 6000;

inline void require_dense_size(std::size_t size) {
  if (size > max_dense_size) throw TooLarge("there are too many variables for a dense matrix");
}

/// The form h' (diag(diagonal) + dense) h. Only the symmetric part of `dense` matters, and it may be empty.
template <class T>
struct Symmetric {
  std::vector<T> diagonal;
  Matrix<T> dense;

  explicit Symmetric(std::size_t size) : diagonal(size) {}

  void add_identity(const T& factor) {
    for (T& entry : diagonal) entry += factor;
  }

  void negate() {
    for (T& entry : diagonal) entry = -entry;
    for (T& entry : dense.data()) entry = -entry;
  }

  void add(Matrix<T> matrix) {
    if (dense.empty()) {
      dense = std::move(matrix);
      return;
    }
    for (std::size_t i = 0; i < matrix.data().size(); ++i) dense.data()[i] += matrix.data()[i];
  }

  void add(MatrixView<T> matrix, const T& factor) {
    add(map_entries(matrix, [&](const T& entry) { return factor * entry; }));
  }

  void add(const Symmetric& other, const T& factor) {
    for (std::size_t i = 0; i < diagonal.size(); ++i) diagonal[i] += factor * other.diagonal[i];
    add(other.dense, factor);
  }

  /// True only if the form is nonnegative for every choice of the coefficients.
  [[nodiscard]] bool certainly_semidefinite() && {
    if (dense.empty()) {
      return std::all_of(diagonal.begin(), diagonal.end(),
                         [](const T& x) { return x.defined() && certainly_nonnegative(x); });
    }
    for (std::size_t i = 0; i < diagonal.size(); ++i) dense(i, i) += diagonal[i];
    return certainly_positive_definite(dense.view());
  }
};

}  // namespace basin::spectral
