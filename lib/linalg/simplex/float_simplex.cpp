// The bounded primal simplex in doubles: an explicit inverse, Devex pricing and Harris's ratio test.
#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "linalg/dense.hpp"
#include "linalg/simplex/basis.hpp"
#include "linalg/simplex/scaling.hpp"
#include "number/rounding.hpp"

namespace basin::simplex {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double tolerance = 1e-9;

using Column = std::vector<LinearProgram<double>::Entry>;

double dot(const Column& column, std::span<const double> dense) {
  double sum = 0;
  for (const auto& entry : column) sum += entry.value * dense[entry.row];
  return sum;
}

void add_multiple(std::span<double> sum, double factor, std::span<const double> x) {
  if (factor == 0) return;
  for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += factor * x[k];
}

struct Variable {
  double lower = 0, upper = 0, value = 0, cost = 0;
  double reduced_cost = 0, weight = 1;  // the weight estimates the squared length of its edge
  bool basic = false, at_upper = false;

  [[nodiscard]] int violation() const { return value < lower - tolerance ? -1 : value > upper + tolerance ? 1 : 0; }
  [[nodiscard]] bool meets_upper(double rate) const { return violation() == 0 ? rate > 0 : violation() > 0; }

  /// How far a step that changes it at `rate` can go before it meets a bound.
  [[nodiscard]] double room(double rate) const {
    if (std::abs(rate) <= tolerance || violation() * rate > 0) return infinity;
    return ((meets_upper(rate) ? upper : lower) - value) / rate;
  }

  void rest_on_bound() {
    at_upper = upper < infinity && (at_upper || lower == -infinity);
    value = at_upper ? upper : lower > -infinity ? lower : 0;
  }
};

class FloatSimplex {
 public:
  FloatSimplex(const LinearProgram<double>& program, const Basis& start)
      : program_(program), n_(program.variables.size()), m_(program.right_side.size()), variables_(n_ + m_) {
    for (std::size_t j = 0; j < n_; ++j) {
      const auto& given = program.variables[j];
      variables_[j].cost = given.cost;
      // Without a cost, alternate: the start is then near the middle of the image of the box.
      variables_[j].at_upper =
          start.basic.empty() ? given.cost < 0 || (given.cost == 0 && j % 2 == 1) : start.at_upper[j];
    }
    for (std::size_t i = 0; i < m_; ++i) {
      basic_.push_back(start.basic.empty() ? n_ + i : start.basic[i]);
      variables_[basic_[i]].basic = true;
    }
  }

  /// Moves each bound outward by a different amount near `widening`, which breaks the ties that make a simplex stall.
  void set_bounds(double widening) {
    std::minstd_rand engine;
    const auto slack = [&] { return widening * (1 + std::ldexp(static_cast<double>(engine()), -31)); };
    for (std::size_t j = 0; j < n_ + m_; ++j) {
      Variable& variable = variables_[j];
      variable.lower = (j < n_ ? program_.variables[j].lower.value_or(-infinity) : 0) - slack();
      variable.upper = (j < n_ ? program_.variables[j].upper.value_or(infinity) : 0) + slack();
      if (!variable.basic) variable.rest_on_bound();
    }
  }

  LinearStatus run(const ShouldStop& should_stop) {
    if (!refactor()) return LinearStatus::stopped;
    for (std::size_t steps = 0; steps < 1000 + 20 * (n_ + m_) && !should_stop(); ++steps) {
      if (updates_ > 100 + 2 * m_ && !refactor()) break;
      const bool feasible = price();
      const bool found = choose_move();
      if (found && advance()) continue;
      if (updates_ > 0) {  // conclude only from a fresh inverse
        if (!refactor()) break;
        continue;
      }
      if (!found) return feasible ? LinearStatus::optimal : LinearStatus::infeasible;
      return feasible ? LinearStatus::unbounded : LinearStatus::stopped;
    }
    return LinearStatus::stopped;
  }

  [[nodiscard]] Basis basis() const {
    Basis result{basic_, {}};
    for (std::size_t j = 0; j < n_; ++j) result.at_upper.push_back(variables_[j].at_upper);
    return result;
  }

  [[nodiscard]] LinearSolution<double> solution(LinearStatus status) const {
    LinearSolution<double> result;
    result.status = status;
    if (status == LinearStatus::optimal || status == LinearStatus::infeasible) result.dual = prices_;
    if (status == LinearStatus::infeasible || status == LinearStatus::stopped) return result;
    for (std::size_t j = 0; j < n_; ++j) {
      result.primal.push_back(variables_[j].value);
      result.objective += variables_[j].cost * variables_[j].value;
    }
    if (status == LinearStatus::optimal) return result;
    result.ray.resize(n_ + m_);
    result.ray[moving_] = direction_;
    for (std::size_t i = 0; i < m_; ++i) result.ray[basic_[i]] = rates_[i];
    result.ray.resize(n_);
    return result;
  }

 private:
  [[nodiscard]] const Column& column(std::size_t j) const { return program_.variables[j].column; }

  /// Computes the inverse and the basic values afresh.
  bool refactor() {
    Matrix<double> basis_matrix(m_, m_);
    for (std::size_t i = 0; i < m_; ++i) {
      if (basic_[i] >= n_) {
        basis_matrix(i, i) = 1;
        continue;
      }
      for (const auto& entry : column(basic_[i])) basis_matrix(entry.row, i) += entry.value;
    }
    auto fresh = inverse(basis_matrix);
    if (!fresh) return false;
    inverse_ = std::move(*fresh);
    std::vector<double> rest = program_.right_side;
    for (std::size_t j = 0; j < n_ + m_; ++j) {
      if (variables_[j].basic) continue;
      if (j >= n_) {
        rest[j - n_] -= variables_[j].value;
        continue;
      }
      for (const auto& entry : column(j)) rest[entry.row] -= entry.value * variables_[j].value;
    }
    const std::vector<double> values = multiply(inverse_, rest);
    for (std::size_t i = 0; i < m_; ++i) variables_[basic_[i]].value = values[i];
    updates_ = 0;
    priced_costs_.reset();
    return true;
  }

  /// Updates the multipliers and reduced costs, and says whether the point is feasible.
  bool price() {
    std::vector<double> costs(m_);
    for (std::size_t i = 0; i < m_; ++i) costs[i] = variables_[basic_[i]].violation();
    const bool feasible = std::all_of(costs.begin(), costs.end(), [](double cost) { return cost == 0; });
    if (priced_costs_ == costs) return feasible;
    priced_costs_ = costs;
    for (std::size_t i = 0; feasible && i < m_; ++i) costs[i] = variables_[basic_[i]].cost;
    prices_ = multiply(inverse_.view().transposed(), costs);
    for (std::size_t j = 0; j < n_; ++j) {
      variables_[j].reduced_cost = (feasible ? variables_[j].cost : 0) - dot(column(j), prices_);
    }
    return feasible;
  }

  bool choose_move() {
    double best = 0;
    for (std::size_t j = 0; j < n_; ++j) {
      const Variable& variable = variables_[j];
      const double slope = variable.reduced_cost;
      if (variable.basic || slope * slope <= best * variable.weight || std::abs(slope) <= tolerance) continue;
      if (slope < 0 ? variable.value >= variable.upper : variable.value <= variable.lower) continue;
      best = slope * slope / variable.weight;
      moving_ = j;
      direction_ = slope < 0 ? 1 : -1;
    }
    return best > 0;
  }

  /// Among the rows that block within half the tolerance of the first, the one with the largest pivot.
  [[nodiscard]] std::optional<std::size_t> blocking_row() const {
    double limit = infinity;
    for (std::size_t i = 0; i < m_; ++i) {
      limit = std::min(limit, variables_[basic_[i]].room(rates_[i]) + tolerance / 2 / std::abs(rates_[i]));
    }
    std::optional<std::size_t> row;
    for (std::size_t i = 0; limit < infinity && i < m_; ++i) {
      if (variables_[basic_[i]].room(rates_[i]) > std::max(limit, 0.0)) continue;
      if (!row || std::abs(rates_[i]) > std::abs(rates_[*row])) row = i;
    }
    return row;
  }

  /// False if nothing blocks the move.
  bool advance() {
    rates_.resize(m_);
    for (std::size_t i = 0; i < m_; ++i) rates_[i] = -direction_ * dot(column(moving_), inverse_.row(i));
    Variable& moving = variables_[moving_];
    const auto row = blocking_row();
    const double blocked = row ? std::max(0.0, variables_[basic_[*row]].room(rates_[*row])) : infinity;
    const double length = std::min(blocked, moving.room(direction_));
    if (!(length < infinity)) return false;
    Variable& stopping = length < blocked ? moving : variables_[basic_[*row]];
    stopping.at_upper = stopping.meets_upper(length < blocked ? direction_ : rates_[*row]);
    moving.value += direction_ * length;
    for (std::size_t i = 0; i < m_; ++i) variables_[basic_[i]].value += length * rates_[i];
    stopping.rest_on_bound();
    if (length == blocked) exchange(*row);
    return true;
  }

  void exchange(std::size_t row) {
    const double pivot = -direction_ * rates_[row];
    const auto pivot_row = inverse_.row(row);
    for (double& entry : pivot_row) entry /= pivot;
    for (std::size_t i = 0; i < m_; ++i) {
      if (i != row && std::abs(rates_[i]) > 1e-14) add_multiple(inverse_.row(i), direction_ * rates_[i], pivot_row);
    }
    variables_[basic_[row]].basic = false;
    variables_[basic_[row]].weight = 1;
    variables_[moving_].basic = true;
    basic_[row] = moving_;
    update_weights(pivot_row);
    ++updates_;
    priced_costs_.reset();
  }

  void update_weights(std::span<const double> pivot_row) {
    const double entering = variables_[moving_].weight;
    const bool restart = entering > 1e6;
    for (std::size_t j = 0; j < n_; ++j) {
      const double ratio = dot(column(j), pivot_row);
      variables_[j].weight = restart ? 1 : std::max(variables_[j].weight, ratio * ratio * entering);
    }
  }

  const LinearProgram<double>& program_;
  std::size_t n_, m_;
  std::vector<Variable> variables_;
  std::vector<std::size_t> basic_;
  Matrix<double> inverse_;
  std::size_t updates_ = 0;
  std::optional<std::vector<double>> priced_costs_;  // the violations for which `prices_` still holds
  std::vector<double> prices_, rates_;
  std::size_t moving_ = 0;
  double direction_ = 1;
};

}  // namespace

LinearSolution<double> solve_approximately(const LinearProgram<double>& program, const ShouldStop& should_stop,
                                           Basis& basis) {
  const NearestRounding rounding;
  const ScaledProgram scaled(program);
  FloatSimplex simplex(scaled.program(), basis);
  LinearStatus status = LinearStatus::stopped;
  for (const double widening : {1e-6, 0.0}) {
    if (!scaled.is_finite()) break;
    simplex.set_bounds(widening);
    status = simplex.run(should_stop);
    if (status == LinearStatus::stopped) break;
  }
  basis = simplex.basis();
  return scaled.restore(simplex.solution(status));
}

}  // namespace basin::simplex
