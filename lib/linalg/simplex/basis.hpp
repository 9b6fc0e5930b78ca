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

/// Leaves its last basis in `basis`, whatever the status.
[[nodiscard]] LinearSolution<double> solve_approximately(const LinearProgram<double>& program,
                                                         const ShouldStop& should_stop, Basis& basis);

/// Right from any start, even a singular one.
[[nodiscard]] LinearSolution<Rational> solve_exactly(const LinearProgram<Rational>& program,
                                                     const ShouldStop& should_stop, const Basis& start);

}  // namespace basin::simplex
