// Principal submatrices.
#pragma once

#include <span>
#include <vector>

#include "linalg/matrix.hpp"

namespace basin {

/// The square matrix without the rows and the columns that are listed.
template <class T>
[[nodiscard]] Matrix<T> without_rows_and_columns(const Matrix<T>& matrix, std::span<const std::size_t> dropped) {
  std::vector<char> is_dropped(matrix.rows());
  for (const std::size_t index : dropped) is_dropped[index] = 1;
  std::vector<T> entries;
  std::size_t size = 0;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    if (is_dropped[i]) continue;
    ++size;
    for (std::size_t j = 0; j < matrix.cols(); ++j) {
      if (!is_dropped[j]) entries.push_back(matrix(i, j));
    }
  }
  return Matrix<T>(size, size, std::move(entries));
}

}  // namespace basin
