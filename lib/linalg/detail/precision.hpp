// The precision at which the functions of precise.hpp work.
#pragma once

#include <algorithm>

#include "linalg/matrix.hpp"
#include "number/big_interval.hpp"

namespace basin::detail {

inline int greatest_precision(MatrixView<BigInterval> a, MatrixView<BigInterval> b = {}) {
  int bits = BigInterval::min_bits;
  for (const auto& matrix : {a, b}) {
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      for (std::size_t j = 0; j < matrix.cols(); ++j) bits = std::max(bits, matrix(i, j).bits());
    }
  }
  return bits;
}

inline Matrix<BigInterval> with_bits(MatrixView<BigInterval> a, int bits) {
  return map_entries(a, [bits](const BigInterval& x) { return x.with_bits(bits); });
}

/// Undefined unless the value is finite.
[[nodiscard]] BigInterval big_point(double value, int bits);

}  // namespace basin::detail
