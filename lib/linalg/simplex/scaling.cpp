#include "linalg/simplex/scaling.hpp"

#include <algorithm>
#include <cmath>

namespace basin::simplex {
namespace {

double unit_for(double size) { return std::isnormal(size) ? std::ldexp(1.0, std::ilogb(size)) : 1; }

}  // namespace

ScaledProgram::ScaledProgram(LinearProgram<double> given) : program_(std::move(given)) {
  scale_rows();
  scale_columns();
  scale_values();
  scale_costs();
}

void ScaledProgram::scale_rows() {
  row_units_.resize(program_.right_side.size());
  for (const auto& variable : program_.variables) {
    for (const auto& [row, value] : variable.column) row_units_[row] = std::max(row_units_[row], std::abs(value));
  }
  for (std::size_t i = 0; i < row_units_.size(); ++i) {
    row_units_[i] = unit_for(row_units_[i]);
    program_.right_side[i] /= row_units_[i];
  }
  for (auto& variable : program_.variables) {
    for (auto& [row, value] : variable.column) value /= row_units_[row];
  }
}

void ScaledProgram::scale_columns() {
  for (auto& variable : program_.variables) {
    double largest = 0;
    for (const auto& entry : variable.column) largest = std::max(largest, std::abs(entry.value));
    const double unit = column_units_.emplace_back(unit_for(largest));
    for (auto& entry : variable.column) entry.value /= unit;
    variable.cost /= unit;
    if (variable.lower) *variable.lower *= unit;
    if (variable.upper) *variable.upper *= unit;
  }
}

// The median, since one huge bound or one tiny right side says nothing about the rest.
void ScaledProgram::scale_values() {
  std::vector<double*> values;
  for (double& value : program_.right_side) values.push_back(&value);
  for (auto& variable : program_.variables) {
    if (variable.lower) values.push_back(&*variable.lower);
    if (variable.upper) values.push_back(&*variable.upper);
  }
  std::vector<double> sizes;
  for (const double* value : values) {
    if (std::isnormal(*value)) sizes.push_back(std::abs(*value));
  }
  if (sizes.empty()) return;
  std::sort(sizes.begin(), sizes.end());
  value_unit_ = unit_for(sizes[sizes.size() / 2]);
  for (double* value : values) *value /= value_unit_;
}

void ScaledProgram::scale_costs() {
  double largest = 0;
  for (const auto& variable : program_.variables) largest = std::max(largest, std::abs(variable.cost));
  cost_unit_ = unit_for(largest);
  for (auto& variable : program_.variables) variable.cost /= cost_unit_;
}

bool ScaledProgram::is_finite() const {
  double sum = 0;
  for (const double value : program_.right_side) sum += value;
  for (const auto& variable : program_.variables) {
    sum += variable.cost + variable.lower.value_or(0) + variable.upper.value_or(0);
    for (const auto& entry : variable.column) sum += entry.value;
  }
  return std::isfinite(sum);
}

LinearSolution<double> ScaledProgram::restore(LinearSolution<double> solution) const {
  for (std::size_t j = 0; j < solution.primal.size(); ++j) solution.primal[j] *= value_unit_ / column_units_[j];
  for (std::size_t j = 0; j < solution.ray.size(); ++j) solution.ray[j] /= column_units_[j];
  for (std::size_t i = 0; i < solution.dual.size(); ++i) solution.dual[i] *= cost_unit_ / row_units_[i];
  solution.objective *= value_unit_ * cost_unit_;
  return solution;
}

}  // namespace basin::simplex
