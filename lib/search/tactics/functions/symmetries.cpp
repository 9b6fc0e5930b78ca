// Finds the affine vector fields S z + b to which a function's gradient is orthogonal at every sampled point.
#include <algorithm>
#include <cmath>

#include "expr/second_order.hpp"
#include "linalg/dense.hpp"
#include "search/tactics/functions/local_steps.hpp"

namespace basin::function_search {
namespace {

constexpr std::size_t max_size = 30;

/// Reduced row echelon form, whose entries are rational if the span has a rational basis.
void reduce_rows(Matrix<double>& rows) {
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const auto row = rows.row(i);
    const auto pivot =
        std::max_element(row.begin(), row.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
    const auto column = static_cast<std::size_t>(pivot - row.begin());
    const double scale = *pivot;
    for (double& entry : row) entry /= scale;
    for (std::size_t other = 0; other < rows.rows(); ++other) {
      const double factor = other == i ? 0 : rows(other, column);
      for (std::size_t j = 0; j < rows.cols(); ++j) rows(other, j) -= factor * row[j];
    }
  }
}

}  // namespace

std::vector<Rational> guess_symmetries(const ScalarFunction& function, std::span<const double> near) {
  const std::size_t size = near.size(), unknowns = size * (size + 1);
  if (size > max_size) return {};
  const SecondOrder derivatives(function);
  SecondOrderEvaluator<double> at(derivatives);
  Matrix<double> equations(unknowns + 20, unknowns);
  for (std::size_t sample = 0; sample < equations.rows(); ++sample) {
    std::vector<double> point(near.begin(), near.end());
    for (std::size_t i = 0; i < size; ++i)
      point[i] += static_cast<double>(combine_hash(sample + 1, i + 1) % 9973) / 9973 - 0.5;
    at.move_to(point);
    const std::vector<double> gradient = at.gradient();
    if (!std::all_of(gradient.begin(), gradient.end(), [](double entry) { return std::isfinite(entry); })) continue;
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j) equations(sample, i * size + j) = gradient[i] * point[j];
      equations(sample, size * size + i) = gradient[i];
    }
  }
  Matrix<double> fields = null_space(equations, 1e-11);
  if (fields.rows() > 4 * size) return {};
  reduce_rows(fields);
  std::vector<Rational> numbers;
  for (const double entry : fields.data()) {
    numbers.push_back(simplest_between(Rational::from_double(entry - 1e-7), Rational::from_double(entry + 1e-7)));
  }
  return numbers;
}

}  // namespace basin::function_search
