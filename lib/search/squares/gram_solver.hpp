// Floating-point solvers for a GramProgram. They advance an iteration at a time, so that the caller counts the work.
#pragma once

#include <memory>
#include <vector>

#include "search/squares/gram_program.hpp"

namespace basin::squares {

/// X_b = factors[b] factors[b]', and the length of what is left of the identity.
struct GramSolution {
  std::vector<Matrix<double>> factors;
  double margin = 0;
  double residual = 0;
};

/// The program must outlive its solver.
class GramSolver {
 public:
  enum class Status {
    running,
    solved,      ///< the residual is at most `share` times the margin
    infeasible,  ///< clearly so
    stalled,     ///< the best margin is too near 0 for this solver
  };

  virtual ~GramSolver() = default;

  [[nodiscard]] virtual Status iterate(double share) = 0;
  /// Of one iteration, in the units of Effort.
  [[nodiscard]] virtual double cost() const = 0;
  /// Once solved.
  [[nodiscard]] virtual GramSolution solution() const = 0;
  /// For `GramProgram::point_of`, once it has failed.
  [[nodiscard]] virtual std::span<const double> dual() const = 0;
};

/// Least squares in the factors, by preconditioned conjugate gradients. An iteration is a few matrix products.
[[nodiscard]] std::unique_ptr<GramSolver> make_low_rank_solver(const GramProgram& program);

/// A primal-dual interior point method that maximises the margin. Bad conditioning hardly slows it, but an iteration
/// factors a matrix with a row for each of the program's.
[[nodiscard]] std::unique_ptr<GramSolver> make_interior_point_solver(const GramProgram& program, Deadline deadline);

}  // namespace basin::squares
