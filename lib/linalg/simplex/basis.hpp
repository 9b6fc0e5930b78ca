// What the floating-point simplex hands to the exact one.
//
// Both give row i an artificial variable, numbered n + i and fixed at 0, which starts basic and never returns once it
// leaves. While a basic variable is outside its bounds they minimise the sum of the violations, and otherwise the cost.
#pragma once

#include <vector>

#include "linalg/linear_program.hpp"
#include "linalg/matrix.hpp"

namespace basin::simplex {

struct Basis {
  std::vector<std::size_t> basic;  ///< one variable per row
  std::vector<bool> at_upper;      ///< for the n given variables: which bound a nonbasic one prefers
};

/// Starts from `basis` unless that is empty. Leaves its last basis in `basis`, whatever the status.
[[nodiscard]] LinearSolution<double> solve_approximately(const LinearProgram<double>& program,
                                                         const ShouldStop& should_stop, Basis& basis);

/// Right from any start, even a singular one. If `near_miss` is given and the start needs pivots to repair its
/// feasibility, stores the start's point there and stops instead.
[[nodiscard]] LinearSolution<Rational> solve_exactly(const LinearProgram<Rational>& program,
                                                     const ShouldStop& should_stop, const Basis& start,
                                                     std::vector<Rational>* near_miss = nullptr);

}  // namespace basin::simplex
