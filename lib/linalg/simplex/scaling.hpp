// Changes of units that bring a program's numbers near 1, so that fixed tolerances suit it.
#pragma once

#include <optional>
#include <vector>

#include "linalg/linear_program.hpp"

namespace basin::simplex {

/// All factors are powers of two.
class ScaledProgram {
 public:
  explicit ScaledProgram(LinearProgram<double> given);

  [[nodiscard]] const LinearProgram<double>& program() const { return program_; }
  [[nodiscard]] bool is_finite() const;

  /// A solution of `program()`, in the given units.
  [[nodiscard]] LinearSolution<double> restore(LinearSolution<double> solution) const;

 private:
  void scale_rows();
  void scale_columns();
  void scale_values();
  void scale_costs();

  LinearProgram<double> program_;
  std::vector<double> row_units_, column_units_;
  double value_unit_ = 1, cost_unit_ = 1;
};

}  // namespace basin::simplex
