// Weighted Gram matrices for rules that need no more than double precision, even in replay.
#pragma once

#include <span>

#include "expr/deadline.hpp"
#include "linalg/precise.hpp"

namespace basin::spectral {

/// Encloses A' diag(weights) A, for a matrix of doubles or of intervals.
template <class View>
[[nodiscard]] Matrix<Interval> gram_of(View rows, const std::vector<Interval>& weights, const Deadline&) {
  return enclose_weighted_gram(rows, std::span(weights));
}

/// The same without hardware rounding. A large one is computed in integers, to about 50 bits.
[[nodiscard]] Matrix<BigInterval> gram_of(MatrixView<double> rows, const std::vector<BigInterval>& weights,
                                          const Deadline& deadline);
[[nodiscard]] Matrix<BigInterval> gram_of(MatrixView<BigInterval> rows, const std::vector<BigInterval>& weights,
                                          const Deadline& deadline);

}  // namespace basin::spectral
