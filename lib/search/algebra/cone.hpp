// Finds rational points of a cone of semidefinite matrices, also where all of them are singular.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "linalg/matrix.hpp"
#include "number/rational.hpp"
#include "search/algebra/budget.hpp"

namespace basin {

/// Multiples of numbered unknowns, each at most once.
using LinearForm = std::vector<std::pair<std::size_t, Rational>>;

struct Cone {
  /// An entry of a block that is zero.
  static constexpr std::size_t absent = static_cast<std::size_t>(-1);

  std::size_t unknowns = 0;
  /// Each is zero.
  std::vector<LinearForm> equations;
  /// Symmetric matrices of unknowns, each semidefinite. An unknown in none of them is free.
  std::vector<Matrix<std::size_t>> blocks;
  /// One of these unknowns, each a block of its own, is positive.
  std::vector<std::size_t> strict;
  /// A hint: unless it is 0, null vectors may involve its square root.
  double radicand = 0;
};

[[nodiscard]] Matrix<Rational> values_of(const Matrix<std::size_t>& block, const std::vector<Rational>& point);

/// Values of the unknowns that meet all the conditions exactly. Finding none proves nothing.
[[nodiscard]] std::optional<std::vector<Rational>> find_point(const Cone& cone, Budget& budget);

}  // namespace basin
