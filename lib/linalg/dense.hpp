// Fast floating-point linear algebra for the search. Nothing here is verified, so nothing here supports a verdict.
// Every function rounds to nearest whatever the caller's mode, and gives the same bits for any number of threads.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "linalg/matrix.hpp"

namespace basin {

[[nodiscard]] Matrix<double> multiply(MatrixView<double> a, MatrixView<double> b);
[[nodiscard]] std::vector<double> multiply(MatrixView<double> a, std::span<const double> x);

/// The same products into the caller's storage (row after row), which must not overlap an operand.
void multiply_into(MatrixView<double> a, MatrixView<double> b, std::span<double> result);
void multiply_into(MatrixView<double> a, std::span<const double> x, std::span<double> result);

/// A' diag(weights) A, exactly symmetric, without a copy of A. Weights may have either sign.
[[nodiscard]] Matrix<double> weighted_gram(MatrixView<double> a, std::span<const double> weights);

/// The lower triangular L with A = L L', read from A's lower triangle. Nothing if a pivot is not positive and finite.
[[nodiscard]] std::optional<Matrix<double>> cholesky(MatrixView<double> a);

enum class Triangle { lower, upper };

/// Solves T x = b, reading only the named triangle of T.
[[nodiscard]] std::vector<double> solve_triangular(MatrixView<double> t, Triangle triangle, std::span<const double> b);
[[nodiscard]] Matrix<double> solve_triangular(MatrixView<double> t, Triangle triangle, MatrixView<double> b);

/// Solves L L' x = b for a `factor` L from cholesky().
[[nodiscard]] std::vector<double> solve_cholesky(MatrixView<double> factor, std::span<const double> b);

/// By LU with partial pivoting. Nothing if a pivot is zero or the result is not finite.
[[nodiscard]] std::optional<std::vector<double>> solve(MatrixView<double> a, std::span<const double> b);
[[nodiscard]] std::optional<Matrix<double>> solve(MatrixView<double> a, MatrixView<double> b);
[[nodiscard]] std::optional<Matrix<double>> inverse(MatrixView<double> a);

/// The shortest x that minimises |A x - b|, for any shape and rank.
[[nodiscard]] std::vector<double> least_squares(MatrixView<double> a, std::span<const double> b);

/// Orthonormal rows that span {x : A x = 0}. Pivots below `tolerance` times the largest count as zero.
[[nodiscard]] Matrix<double> null_space(MatrixView<double> a, double tolerance = 1e-10);

struct SymmetricEigen {
  std::vector<double> values;  ///< ascending
  Matrix<double> vectors;      ///< row i is a unit eigenvector for values[i]
};

/// Both read the lower triangle, and give NaNs if it is not finite.
[[nodiscard]] SymmetricEigen symmetric_eigen(MatrixView<double> a);
[[nodiscard]] std::vector<double> symmetric_eigenvalues(MatrixView<double> a);

/// Writes M x into `result` for a symmetric M.
using SymmetricOperator = std::function<void(std::span<const double> x, std::span<double> result)>;

enum class Extreme { least, greatest };

struct Eigenpair {
  double value = 0;
  std::vector<double> vector;  ///< of unit length
  double residual = 0;         ///< about |M vector - value vector|
};

struct LanczosOptions {
  std::size_t max_steps = 300;  ///< each applies the operator once
  double tolerance = 1e-10;     ///< on the residual, relative to the operator's norm
};

/// The least or greatest eigenpair of an operator on `size` >= 1 coordinates, by Lanczos from a fixed start.
[[nodiscard]] Eigenpair extreme_eigenpair(const SymmetricOperator& apply, std::size_t size, Extreme which,
                                          const LanczosOptions& options = {});
[[nodiscard]] Eigenpair extreme_eigenpair(MatrixView<double> symmetric, Extreme which,
                                          const LanczosOptions& options = {});

}  // namespace basin
