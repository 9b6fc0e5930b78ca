// The linear systems of dense.hpp.
#include <Eigen/LU>
#include <Eigen/QR>
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "linalg/dense.hpp"
#include "linalg/detail/eigen.hpp"
#include "number/rounding.hpp"

namespace basin {

using detail::to_eigen;
using detail::view_of;

Matrix<double> solve_triangular(MatrixView<double> t, Triangle triangle, MatrixView<double> b) {
  require_shape(t.rows() == t.cols() && t.rows() == b.rows(), "the shapes of a linear system do not match");
  if (b.empty()) return Matrix<double>(b);
  const NearestRounding rounding;
  const Eigen::MatrixXd matrix = to_eigen(t);
  Eigen::MatrixXd x = to_eigen(b);
  if (triangle == Triangle::lower) {
    matrix.triangularView<Eigen::Lower>().solveInPlace(x);
  } else {
    matrix.triangularView<Eigen::Upper>().solveInPlace(x);
  }
  return Matrix<double>(view_of(x));
}

// Plain substitution: copying T for Eigen would cost more than the solve.
std::vector<double> solve_triangular(MatrixView<double> t, Triangle triangle, std::span<const double> b) {
  require_shape(t.rows() == t.cols() && t.rows() == b.size(), "the shapes of a linear system do not match");
  const NearestRounding rounding;
  const std::size_t n = b.size();
  const bool lower = triangle == Triangle::lower;
  std::vector<double> x(n);
  for (std::size_t step = 0; step < n; ++step) {
    const std::size_t i = lower ? step : n - 1 - step, first = lower ? 0 : i + 1;
    double rest = b[i];
    for (std::size_t k = first; k < first + step; ++k) rest -= t(i, k) * x[k];
    x[i] = rest / t(i, i);
  }
  return x;
}

std::vector<double> solve_cholesky(MatrixView<double> factor, std::span<const double> b) {
  return solve_triangular(factor.transposed(), Triangle::upper, solve_triangular(factor, Triangle::lower, b));
}

std::optional<Matrix<double>> solve(MatrixView<double> a, MatrixView<double> b) {
  require_shape(a.rows() == a.cols() && a.rows() == b.rows(), "the shapes of a linear system do not match");
  if (b.empty()) return Matrix<double>(b);
  const NearestRounding rounding;
  const Eigen::PartialPivLU<Eigen::MatrixXd> lu(to_eigen(a));
  if (!lu.matrixLU().allFinite() || (lu.matrixLU().diagonal().array() == 0).any()) return std::nullopt;
  const Eigen::MatrixXd x = lu.solve(to_eigen(b));
  if (!x.allFinite()) return std::nullopt;
  return Matrix<double>(view_of(x));
}

std::optional<std::vector<double>> solve(MatrixView<double> a, std::span<const double> b) {
  auto x = solve(a, as_column(b));
  if (!x) return std::nullopt;
  return std::move(x->data());
}

// Small matrices are inverted by the thousand, and Eigen spends their time on its set-up. They get Gauss-Jordan in
// place.
std::optional<Matrix<double>> inverse(MatrixView<double> a) {
  constexpr std::size_t small = 48;
  const std::size_t n = a.rows();
  if (n > small || n != a.cols()) return solve(a, Matrix<double>::identity(n));
  const NearestRounding rounding;
  Matrix<double> x(a);
  std::array<std::size_t, small> pivots{};
  for (std::size_t k = 0; k < n; ++k) {
    pivots[k] = k;
    for (std::size_t i = k + 1; i < n; ++i) pivots[k] = std::abs(x(i, k)) > std::abs(x(pivots[k], k)) ? i : pivots[k];
    const std::span<double> row = x.row(k);
    if (pivots[k] != k) std::swap_ranges(row.begin(), row.end(), x.row(pivots[k]).begin());
    if (row[k] == 0 || !std::isfinite(row[k])) return std::nullopt;
    const double scale = 1 / std::exchange(row[k], 1);
    for (double& entry : row) entry *= scale;
    for (std::size_t i = 0; i < n; ++i) {
      if (i == k) continue;
      const std::span<double> other = x.row(i);
      const double factor = std::exchange(other[k], 0);
      for (std::size_t j = 0; j < n; ++j) other[j] -= factor * row[j];
    }
  }
  for (std::size_t k = n; k-- > 0;) {
    for (std::size_t i = 0; i < n; ++i) std::swap(x(i, k), x(i, pivots[k]));
  }
  if (!std::all_of(x.data().begin(), x.data().end(), [](double entry) { return std::isfinite(entry); }))
    return std::nullopt;
  return x;
}

namespace {

/// An orthogonal Q whose first `rank` columns span those of the decomposed matrix.
Eigen::MatrixXd orthogonal_factor(const Eigen::ColPivHouseholderQR<Eigen::MatrixXd>& qr) {
  Eigen::MatrixXd q = Eigen::MatrixXd::Identity(qr.rows(), qr.rows());
  q.applyOnTheLeft(qr.householderQ());
  return q;
}

}  // namespace

std::vector<double> least_squares(MatrixView<double> a, std::span<const double> b) {
  require_shape(a.rows() == b.size(), "the shapes of a linear system do not match");
  if (a.empty()) return std::vector<double>(a.cols());
  const NearestRounding rounding;
  const Eigen::MatrixXd x =
      Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXd>(to_eigen(a)).solve(to_eigen(as_column(b)));
  return {x.data(), x.data() + x.size()};
}

Matrix<double> null_space(MatrixView<double> a, double tolerance) {
  if (a.empty()) return Matrix<double>::identity(a.cols());
  const NearestRounding rounding;
  Eigen::ColPivHouseholderQR<Eigen::MatrixXd> qr(to_eigen(a.transposed()));
  qr.setThreshold(tolerance);
  const auto rank = static_cast<std::size_t>(qr.rank());
  const Eigen::MatrixXd q = orthogonal_factor(qr);
  return Matrix<double>(view_of(q).transposed().block(rank, 0, a.cols() - rank, a.cols()));
}

}  // namespace basin
