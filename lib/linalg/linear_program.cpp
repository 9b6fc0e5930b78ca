#include "linalg/linear_program.hpp"

#include "linalg/simplex/basis.hpp"

namespace basin {
namespace {

/// Checks the entries. Gives the answer if some variable has no value at all: then any vector is a Farkas vector.
template <class Number>
std::optional<LinearSolution<Number>> screen(const LinearProgram<Number>& program) {
  bool crossed = false;
  for (const auto& variable : program.variables) {
    for (const auto& entry : variable.column) {
      require_shape(entry.row < program.right_side.size(), "an entry of a linear program lies outside its rows");
    }
    crossed = crossed || (variable.lower && variable.upper && *variable.lower > *variable.upper);
  }
  if (!crossed) return std::nullopt;
  LinearSolution<Number> solution;
  solution.status = LinearStatus::infeasible;
  solution.dual.resize(program.right_side.size());
  return solution;
}

LinearProgram<double> approximate(const LinearProgram<Rational>& program) {
  LinearProgram<double> result;
  for (const Rational& value : program.right_side) result.right_side.push_back(value.to_double());
  for (const auto& variable : program.variables) {
    auto& copy = result.variables.emplace_back();
    for (const auto& entry : variable.column) copy.column.push_back({entry.row, entry.value.to_double()});
    copy.cost = variable.cost.to_double();
    if (variable.lower) copy.lower = variable.lower->to_double();
    if (variable.upper) copy.upper = variable.upper->to_double();
  }
  return result;
}

/// The program around a point that misses its constraints, in units of that miss and without the bounds that are then
/// far away. Doubles can repair this one even if the miss is far below their precision.
LinearProgram<double> magnify(LinearProgram<Rational> program, const std::vector<Rational>& point) {
  Rational miss;
  for (std::size_t j = 0; j < point.size(); ++j) {
    const auto& variable = program.variables[j];
    for (const auto& entry : variable.column) program.right_side[entry.row] -= entry.value * point[j];
    miss = max(miss, max(variable.lower.value_or(point[j]) - point[j], point[j] - variable.upper.value_or(point[j])));
  }
  for (const Rational& residual : program.right_side) miss = max(miss, abs(residual));
  miss = round_to_bits(miss, 2);
  for (Rational& residual : program.right_side) residual /= miss;
  for (std::size_t j = 0; j < point.size(); ++j) {
    for (auto* bound : {&program.variables[j].lower, &program.variables[j].upper}) {
      if (*bound) *bound = (**bound - point[j]) / miss;
      if (*bound && abs(**bound) > 1'000'000) bound->reset();
    }
  }
  return approximate(program);
}

}  // namespace

LinearSolution<Rational> solve_linear_program(const LinearProgram<Rational>& program, const ShouldStop& should_stop) {
  if (auto solution = screen(program)) return *solution;
  bool stopped = false;  // the caller need not say so twice
  const ShouldStop poll = [&] { return stopped = stopped || (should_stop && should_stop()); };
  simplex::Basis basis;
  static_cast<void>(simplex::solve_approximately(approximate(program), poll, basis));
  if (stopped) return {};
  std::vector<Rational> near_miss;
  LinearSolution<Rational> solution = simplex::solve_exactly(program, poll, basis, &near_miss);
  if (near_miss.empty()) return solution;
  static_cast<void>(simplex::solve_approximately(magnify(program, near_miss), poll, basis));
  return simplex::solve_exactly(program, poll, basis);
}

LinearSolution<double> solve_linear_program(const LinearProgram<double>& program, const ShouldStop& should_stop) {
  if (auto solution = screen(program)) return *solution;
  const ShouldStop poll = [&] { return should_stop && should_stop(); };
  simplex::Basis basis;
  return simplex::solve_approximately(program, poll, basis);
}

}  // namespace basin
