// The symmetric eigenvalue problems of dense.hpp.
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "linalg/dense.hpp"
#include "linalg/detail/eigen.hpp"
#include "number/rounding.hpp"

namespace basin {
namespace {

using Solver = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

SymmetricEigen decompose(MatrixView<double> a, bool with_vectors) {
  require_shape(a.rows() == a.cols(), "eigenvalues need a square matrix");
  if (a.empty()) return {};
  const NearestRounding rounding;
  const std::size_t n = a.rows();
  const Eigen::MatrixXd lower = detail::to_eigen(a).triangularView<Eigen::Lower>();
  Solver solver;
  if (lower.allFinite()) solver.compute(lower, with_vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  if (!lower.allFinite() || solver.info() != Eigen::Success) {
    return {std::vector<double>(n, not_a_number), Matrix<double>(n, n, not_a_number)};
  }
  SymmetricEigen result{{solver.eigenvalues().data(), solver.eigenvalues().data() + n}, {}};
  if (with_vectors) result.vectors = Matrix<double>(detail::view_of(solver.eigenvectors()).transposed());
  return result;
}

double normalise(std::vector<double>& x) {
  const double norm = Eigen::Map<Eigen::VectorXd>(x.data(), static_cast<Eigen::Index>(x.size())).blueNorm();
  if (norm > 0) {
    for (double& entry : x) entry /= norm;
  }
  return norm;
}

/// Removes from x its part in the span of the orthonormal rows of `basis`, and returns its last coordinate there.
double orthogonalise(MatrixView<double> basis, std::vector<double>& x) {
  double last = 0;
  for (int pass = 0; pass < 2; ++pass) {  // the second removes what rounding left of the first
    const std::vector<double> coordinates = multiply(basis, x), part = multiply(basis.transposed(), coordinates);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] -= part[i];
    last += coordinates.back();
  }
  return last;
}

/// The projection of an operator on a Krylov space.
struct Tridiagonal {
  std::vector<double> diagonal, beside;  // the last of `beside` couples the space to the rest
  double scale = 0;

  /// The vector is in the coordinates of the space.
  [[nodiscard]] Eigenpair ritz_pair(Extreme which) const {
    const auto size = static_cast<Eigen::Index>(diagonal.size());
    const double unit = scale > 0 ? scale : 1;
    const Eigen::VectorXd main = Eigen::Map<const Eigen::VectorXd>(diagonal.data(), size) / unit;
    const Eigen::VectorXd off = Eigen::Map<const Eigen::VectorXd>(beside.data(), size - 1) / unit;
    Solver solver;
    solver.computeFromTridiagonal(main, off);
    const Eigen::Index index = which == Extreme::least ? 0 : size - 1;
    const double* vector = &solver.eigenvectors()(0, index);
    return {solver.eigenvalues()(index) * unit, {vector, vector + size}, std::abs(vector[size - 1]) * beside.back()};
  }
};

std::vector<double> starting_vector(std::size_t size) {
  std::minstd_rand engine;  // its sequence is the same everywhere
  engine.discard(3);
  std::vector<double> start(size);
  for (double& entry : start) entry = std::ldexp(static_cast<double>(engine()), -30) - 1;
  normalise(start);
  return start;
}

}  // namespace

SymmetricEigen symmetric_eigen(MatrixView<double> a) { return decompose(a, true); }

std::vector<double> symmetric_eigenvalues(MatrixView<double> a) { return decompose(a, false).values; }

Eigenpair extreme_eigenpair(const SymmetricOperator& apply, std::size_t size, Extreme which,
                            const LanczosOptions& options) {
  require_shape(size > 0, "an eigenpair needs at least one coordinate");
  const NearestRounding rounding;
  std::vector<double> basis, next = starting_vector(size);
  Tridiagonal projection;
  for (std::size_t steps = 1, next_look = 8;; ++steps) {
    basis.insert(basis.end(), next.begin(), next.end());
    const MatrixView<double> rows(basis.data(), steps, size);
    apply(std::span<const double>(basis).last(size), next);
    const double diagonal = orthogonalise(rows, next), beside = normalise(next);
    if (!std::isfinite(diagonal + beside)) return {not_a_number, starting_vector(size), not_a_number};
    projection.diagonal.push_back(diagonal);
    projection.beside.push_back(beside);
    projection.scale = std::max({projection.scale, std::abs(diagonal), beside});

    const double enough = std::max(options.tolerance, 1e-15) * projection.scale;
    const bool last = steps >= std::min(size, options.max_steps) || beside <= enough;
    if (!last && steps < next_look) continue;
    next_look = steps + std::max<std::size_t>(8, steps / 4);
    Eigenpair pair = projection.ritz_pair(which);
    if (last || pair.residual <= enough) {
      pair.vector = multiply(rows.transposed(), pair.vector);
      return pair;
    }
  }
}

Eigenpair extreme_eigenpair(MatrixView<double> symmetric, Extreme which, const LanczosOptions& options) {
  const auto apply = [&](std::span<const double> x, std::span<double> result) { multiply_into(symmetric, x, result); };
  return extreme_eigenpair(apply, symmetric.rows(), which, options);
}

}  // namespace basin
