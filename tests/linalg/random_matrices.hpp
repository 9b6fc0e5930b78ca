// Seeded matrices, and exact arithmetic that shares no code with the functions under test.
#pragma once

#include <cmath>
#include <random>

#include "linalg/linear_program.hpp"
#include "linalg/matrix.hpp"
#include "number/rational.hpp"

namespace basin::testing {

class RandomMatrices {
 public:
  explicit RandomMatrices(unsigned seed) : engine_(seed) {}

  int integer(int lowest, int highest) { return lowest + static_cast<int>(engine_() % (highest - lowest + 1)); }
  std::size_t size(int lowest, int highest) { return static_cast<std::size_t>(integer(lowest, highest)); }
  /// In [-1, 1), with all 53 bits in use.
  double real() { return std::ldexp(static_cast<double>(engine_() >> 11), -52) - 1; }

  /// Entries near 2^exponent.
  Matrix<double> reals(std::size_t rows, std::size_t cols, int exponent = 0) {
    Matrix<double> a(rows, cols);
    for (double& entry : a.data()) entry = std::ldexp(real(), exponent);
    return a;
  }

  Matrix<Rational> fractions(std::size_t rows, std::size_t cols, int largest, int largest_denominator = 1) {
    Matrix<Rational> a(rows, cols);
    for (Rational& entry : a.data()) {
      const int numerator = integer(-largest, largest);
      entry = Rational(numerator, integer(1, largest_denominator));
    }
    return a;
  }

 private:
  std::mt19937_64 engine_;
};

inline Matrix<Rational> exactly(MatrixView<double> a) { return map_entries(a, Rational::from_double); }

inline Matrix<Rational> plain_product(MatrixView<Rational> a, MatrixView<Rational> b) {
  Matrix<Rational> product(a.rows(), b.cols());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < b.cols(); ++j) {
      for (std::size_t k = 0; k < a.cols(); ++k) product(i, j) += a(i, k) * b(k, j);
    }
  }
  return product;
}

inline Matrix<Rational> plain_gram(const Matrix<Rational>& a, const std::vector<Rational>& weights) {
  Matrix<Rational> weighted = a;
  for (std::size_t k = 0; k < a.rows(); ++k) {
    for (Rational& entry : weighted.row(k)) entry *= weights[k];
  }
  return plain_product(a.view().transposed(), weighted);
}

/// A dense symmetric matrix with exactly these eigenvalues: H D H for a rational reflection H.
inline Matrix<Rational> with_eigenvalues(const std::vector<Rational>& values, RandomMatrices& random) {
  const std::size_t n = values.size();
  std::vector<Rational> v(n);
  Rational length, form;
  for (std::size_t i = 0; i < n; ++i) {
    v[i] = random.integer(1, 9);
    length += v[i] * v[i];
    form += v[i] * v[i] * values[i];
  }
  Matrix<Rational> a(n, n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j)
      a(i, j) = 2 * v[i] * v[j] / length * (2 * form / length - values[i] - values[j]);
    a(i, i) += values[i];
  }
  return a;
}

/// Asks whether `stretch` times a vertex of the zonotope of these generators lies in it.
inline LinearProgram<Rational> zonotope_membership(const Matrix<Rational>& generators, const Rational& stretch) {
  LinearProgram<Rational> program;
  program.right_side.resize(generators.cols());
  for (std::size_t j = 0; j < generators.rows(); ++j) {
    auto& variable = program.variables.emplace_back(LinearProgram<Rational>::Variable{{}, 0, -1, 1});
    for (std::size_t i = 0; i < generators.cols(); ++i) {
      variable.column.push_back({i, generators(j, i)});
      program.right_side[i] += stretch * generators(j, 0).sign() * generators(j, i);
    }
  }
  return program;
}

}  // namespace basin::testing
