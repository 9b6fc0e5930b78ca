// Linear algebra on rationals, with no rounding at all. Elimination is fraction-free, so numbers stay short.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "linalg/matrix.hpp"
#include "number/rational.hpp"

namespace basin {

[[nodiscard]] Matrix<Rational> multiply(MatrixView<Rational> a, MatrixView<Rational> b);
[[nodiscard]] std::vector<Rational> multiply(MatrixView<Rational> a, std::span<const Rational> x);

struct Semidefiniteness {
  bool positive_semidefinite = false;
  std::size_t rank = 0;                      ///< if semidefinite; definite when it equals the size
  std::vector<Rational> negative_direction;  ///< if not: a v with v' M v < 0
};

/// Decides whether v' M v >= 0 for every v. Only the symmetric part (M + M') / 2 matters, and the rank is that part's.
[[nodiscard]] Semidefiniteness decide_semidefinite(MatrixView<Rational> m);

[[nodiscard]] std::size_t rank(MatrixView<Rational> a);

/// A solution of A x = b, for any shape and rank, with its free variables at zero. Nothing if there is none.
[[nodiscard]] std::optional<std::vector<Rational>> solve(MatrixView<Rational> a, std::span<const Rational> b);

/// Nothing if the square matrix A is singular.
[[nodiscard]] std::optional<Matrix<Rational>> inverse(MatrixView<Rational> a);

/// Rows that form a basis of {x : A x = 0}.
[[nodiscard]] Matrix<Rational> null_space(MatrixView<Rational> a);

}  // namespace basin
