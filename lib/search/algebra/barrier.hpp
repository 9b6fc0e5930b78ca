// A small semidefinite program in floating point: how far inside the cone can a pencil of matrices get?
#pragma once

#include <vector>

#include "linalg/matrix.hpp"
#include "search/algebra/budget.hpp"

namespace basin {

/// Symmetric block-diagonal matrices F(y), linear in y.
struct Pencil {
  /// An entry of the lower triangle of a block.
  struct Entry {
    std::size_t block = 0, row = 0, column = 0;
    double value = 0;
  };

  std::vector<std::size_t> sizes;
  /// The derivative of F along each y, ordered by block.
  std::vector<std::vector<Entry>> directions;

  [[nodiscard]] std::vector<Matrix<double>> at(const std::vector<double>& y) const;
};

struct DeepestPoint {
  enum class Place { outside, boundary, inside };

  Place place = Place::outside;
  /// F(y) has trace 1. On the boundary it is near the middle of its face, so its null space is that of the whole face.
  std::vector<double> y;
};

/// Raises the least eigenvalue of F(y) along the central path, until its sign is clear or rounding hides it.
[[nodiscard]] DeepestPoint find_deepest_point(const Pencil& pencil, Budget& budget);

}  // namespace basin
