#include "linalg/dense.hpp"

#include <tbb/task_arena.h>

#include "linalg/random_matrices.hpp"
#include "number/rounding.hpp"
#include "support/catch.hpp"
#include "support/instruction_sets.hpp"

using namespace basin;
using namespace basin::testing;

namespace {

/// Small integers, whose products are exact in any order.
Matrix<double> integers(RandomMatrices& random, std::size_t rows, std::size_t cols) {
  Matrix<double> a(rows, cols);
  for (double& entry : a.data()) entry = random.integer(-9, 9);
  return a;
}

Matrix<double> naive_product(MatrixView<double> a, MatrixView<double> b) {
  Matrix<double> product(a.rows(), b.cols());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < b.cols(); ++j) {
      for (std::size_t k = 0; k < a.cols(); ++k) product(i, j) += a(i, k) * b(k, j);
    }
  }
  return product;
}

bool near(const std::vector<double>& x, const std::vector<double>& y, double tolerance = 1e-9) {
  return std::equal(x.begin(), x.end(), y.begin(), y.end(),
                    [&](double p, double q) { return std::abs(p - q) <= tolerance; });
}

}  // namespace

TEST_CASE("products are right for every storage order and across tiles", "[dense]") {
  RandomMatrices random(1);
  const std::size_t shapes[][3] = {{0, 3, 2}, {2, 0, 3}, {1, 1, 1}, {1, 9, 4}, {5, 7, 1}, {600, 3, 1}, {270, 2, 540}};
  for (const auto& shape : shapes) {
    const auto a = integers(random, shape[0], shape[1]), b = integers(random, shape[1], shape[2]);
    const auto a_by_columns = a.transposed(), b_by_columns = b.transposed(), expected = naive_product(a, b);
    for (const auto left : {a.view(), a_by_columns.view().transposed()}) {
      for (const auto right : {b.view(), b_by_columns.view().transposed()}) {
        REQUIRE(near(multiply(left, right).data(), expected.data(), 0));
      }
    }
  }
  const auto a = integers(random, 9, 9);
  const auto left = a.view().block(1, 2, 4, 5), column = a.view().block(3, 1, 5, 1);
  REQUIRE(multiply(left, column).data() == naive_product(left, column).data());
  REQUIRE_THROWS_AS(multiply(left, left), std::invalid_argument);
}

TEST_CASE("every kernel that this processor runs is right", "[dense]") {
  RandomMatrices random(2);
  const auto a = integers(random, 37, 29), b = integers(random, 37, 29), x = integers(random, 29, 1);
  const auto expected = naive_product(a.view().transposed(), b);
  const auto gram = naive_product(a.view().transposed(), a);
  for (const InstructionSet set : supported_instruction_sets()) {
    CAPTURE(name_of(set));
    const OnInstructionSet chosen(set);
    REQUIRE(multiply(a.view().transposed(), b).data() == expected.data());
    REQUIRE(weighted_gram(a, std::vector<double>(a.rows(), 1)).data() == gram.data());
    REQUIRE(multiply(a, std::span<const double>(x.data())) == naive_product(a, x).data());
  }
}

TEST_CASE("an inverse undoes its matrix, on both sides of the size at which the method changes", "[dense]") {
  RandomMatrices random(4);
  for (const std::size_t n : {0, 1, 2, 5, 48, 49}) {
    Matrix<double> a = random.reals(n, n);
    if (n > 1) a(0, 0) = 0;
    REQUIRE(near(naive_product(a, inverse(a).value()).data(), Matrix<double>::identity(n).data(), 1e-9));
    if (n == 0) continue;
    std::ranges::fill(a.row(n / 2), 0);
    REQUIRE_FALSE(inverse(a));
  }
}

TEST_CASE("a weighted Gram matrix is the product it stands for", "[dense]") {
  RandomMatrices random(3);
  for (const auto& shape : {std::pair{0, 2}, {5, 1}, {600, 11}, {3, 280}}) {
    const auto a = integers(random, shape.first, shape.second), by_columns = a.transposed();
    const auto weights = integers(random, a.rows(), 1).data();
    auto weighted = a;
    for (std::size_t k = 0; k < a.rows(); ++k) {
      for (double& entry : weighted.row(k)) entry *= weights[k];
    }
    const auto expected = naive_product(by_columns, weighted);
    REQUIRE(near(weighted_gram(a, weights).data(), expected.data(), 0));
    REQUIRE(near(weighted_gram(by_columns.view().transposed(), weights).data(), expected.data(), 0));
  }
}

TEST_CASE("neither threads nor the caller's rounding mode change a bit", "[dense]") {
  RandomMatrices random(4);
  const auto a = random.reals(700, 560);
  const std::vector<double> weights(700, 0.1);
  const auto compute = [&](int threads) {
    std::vector<std::vector<double>> results;
    tbb::task_arena(threads).execute([&] {
      const auto gram = weighted_gram(a, weights);
      results = {gram.data(), multiply(a, gram).data(), cholesky(gram).value().data()};
    });
    return results;
  };
  const auto alone = compute(1);
  const UpwardRounding rounding;  // the arena hands this mode to its workers
  REQUIRE((compute(tbb::task_arena::automatic) == alone));
  REQUIRE(near(
      multiply(a, a.row(0)),
      [&] {
        const NearestRounding nearest;
        return multiply(a, a.row(0));
      }(),
      0));
  REQUIRE(UpwardRounding::active());
}

TEST_CASE("Cholesky factors what is definite and refuses the rest", "[dense]") {
  RandomMatrices random(5);
  for (const std::size_t n : {0, 1, 8, 9, 41, 300}) {
    auto a = weighted_gram(random.reals(2 * n, n), std::vector<double>(2 * n, 1));
    const auto factor = cholesky(a).value();
    REQUIRE(near(multiply(factor, factor.view().transposed()).data(), a.data()));
    const auto b = random.reals(n, 1).data();
    REQUIRE(near(multiply(a, solve_cholesky(factor, b)), b));
    REQUIRE(near(multiply(factor, solve_triangular(factor, Triangle::lower, a)).data(), a.data()));
    const auto upper = factor.view().transposed();
    REQUIRE(near(multiply(upper, solve_triangular(upper, Triangle::upper, a)).data(), a.data()));
    if (n == 0) continue;
    for (const double bad : {std::nan(""), HUGE_VAL, -1e6}) {
      a(n - 1, 0) = bad;
      REQUIRE_FALSE(cholesky(a));
    }
  }
}

TEST_CASE("systems of every shape and rank", "[dense]") {
  const auto regular = Matrix<double>::from_rows({{0, 2}, {4, 1}}), flat = Matrix<double>::from_rows({{1, 1}, {2, 2}});
  REQUIRE(near(solve(regular, std::vector<double>{2, 9}).value(), {2, 1}));
  REQUIRE(near(inverse(regular).value().data(), {-0.125, 0.25, 0.5, 0}));
  REQUIRE_FALSE(solve(flat, std::vector<double>{1, 2}));
  REQUIRE(near(least_squares(flat, std::vector<double>{5, 0}), {0.5, 0.5}));
  REQUIRE(near(least_squares(Matrix<double>(2, 1), std::vector<double>{5, 0}), {0}));

  RandomMatrices random(6);
  const auto a = multiply(random.reals(5, 3), random.reals(3, 7)), basis = null_space(a);
  REQUIRE(near(multiply(a, basis.view().transposed()).data(), std::vector<double>(20)));
  REQUIRE(near(multiply(basis, basis.view().transposed()).data(), Matrix<double>::identity(4).data()));
  REQUIRE(null_space(regular).rows() == 0);
  REQUIRE(null_space(Matrix<double>(2, 3)).rows() == 3);
}

TEST_CASE("eigenvalues match a known spectrum", "[dense]") {
  RandomMatrices random(7);
  for (const int n : {1, 2, 120}) {
    std::vector<Rational> values;
    for (int i = 0; i < n; ++i) values.emplace_back(i - 3);
    const auto rounded = [](const Rational& x) { return x.to_double(); };
    const auto a = map_entries(with_eigenvalues(values, random), rounded);
    const auto all = symmetric_eigen(a);
    REQUIRE(near(all.values, map_entries(as_column<Rational>(values), rounded).data()));
    REQUIRE(near(symmetric_eigenvalues(a), all.values));
    for (const auto which : {Extreme::least, Extreme::greatest}) {
      const auto pair = extreme_eigenpair(a, which);
      const std::size_t index = which == Extreme::least ? 0 : all.values.size() - 1;
      REQUIRE(near({pair.value, std::abs(multiply(all.vectors, pair.vector)[index])}, {all.values[index], 1}));
    }
  }
  REQUIRE(extreme_eigenpair(Matrix<double>(9, 9), Extreme::least).value == 0);
  REQUIRE(std::isnan(extreme_eigenpair(Matrix<double>(3, 3, HUGE_VAL), Extreme::least).value));
  REQUIRE(std::isnan(symmetric_eigenvalues(Matrix<double>(3, 3, HUGE_VAL))[0]));
}
