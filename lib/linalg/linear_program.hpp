// Linear programs: minimise c'x subject to A x = b and lower <= x <= upper.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "number/rational.hpp"

namespace basin {

template <class Number>
struct LinearProgram {
  struct Entry {
    std::size_t row = 0;
    Number value{};
  };

  /// One column of A, with its cost and bounds. A missing bound is infinite, so a variable is free by default.
  struct Variable {
    std::vector<Entry> column;  ///< in any order; entries of the same row add up
    Number cost{};
    std::optional<Number> lower, upper;
  };

  std::vector<Variable> variables;
  std::vector<Number> right_side;  ///< b; its size is the number of rows
};

enum class LinearStatus { optimal, infeasible, unbounded, stopped };

template <class Number>
struct LinearSolution {
  LinearStatus status = LinearStatus::stopped;

  /// If optimal or unbounded: a feasible x, and c'x.
  std::vector<Number> primal;
  Number objective{};

  /// If optimal: a y such that (c - A'y)_j is positive only where x_j = lower_j, negative only where x_j = upper_j.
  /// If infeasible: a Farkas vector, with y'b > y'A x for every x within the bounds.
  std::vector<Number> dual;

  /// If unbounded: an r with A r = 0 and c'r < 0, along which x stays within its bounds.
  std::vector<Number> ray;
};

/// Polled between pivots. Once it returns true the status is `stopped`.
using ShouldStop = std::function<bool()>;

/// Exact: a floating-point simplex proposes a basis, and exact pivots confirm or repair it.
/// Throws std::invalid_argument for an entry outside the rows.
[[nodiscard]] LinearSolution<Rational> solve_linear_program(const LinearProgram<Rational>& program,
                                                            const ShouldStop& should_stop = {});

/// Unverified, to a tolerance near 1e-9. Also `stopped` on numerical trouble or on data that is not finite.
[[nodiscard]] LinearSolution<double> solve_linear_program(const LinearProgram<double>& program,
                                                          const ShouldStop& should_stop = {});

}  // namespace basin
