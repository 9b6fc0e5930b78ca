// The bounded primal simplex in exact arithmetic, on a fraction-free inverse of the basis.
#include <algorithm>
#include <cmath>

#include "linalg/detail/tableau.hpp"
#include "linalg/simplex/basis.hpp"

namespace basin::simplex {
namespace {

using detail::CommonFractions;
using detail::Tableau;
using detail::to_rational;

/// A variable in units of `scale`, which makes its column integral.
struct Variable {
  std::vector<std::size_t> rows;
  std::vector<mpz_class> entries;
  Rational scale = 1;
  double log_length = 0;
  std::optional<Rational> lower, upper;
  Rational value;
  bool basic = false;

  /// -1 below the bounds, 1 above them: the slope of the violation.
  [[nodiscard]] int violation() const { return lower && value < *lower ? -1 : upper && value > *upper ? 1 : 0; }

  /// The first bound met when moving up (1) or down (-1).
  [[nodiscard]] std::optional<Rational> bound_ahead(int direction) const {
    const int side = violation();
    if (side == direction) return std::nullopt;
    return (side == 0 ? direction : side) > 0 ? upper : lower;
  }
};

double log_magnitude(const mpz_class& x) {
  long exponent = 0;
  const double fraction = mpz_get_d_2exp(&exponent, x.get_mpz_t());
  return static_cast<double>(exponent) + 2 * std::abs(fraction);  // a base-2 logarithm, roughly and plus 2
}

Variable integral_variable(const LinearProgram<Rational>::Variable& given, bool at_upper) {
  Variable variable;
  std::vector<Rational> values;
  for (const auto& entry : given.column) {
    variable.rows.push_back(entry.row);
    values.push_back(entry.value);
  }
  CommonFractions column(values);
  variable.entries = std::move(column.numerators);
  variable.scale = to_rational(column.denominator);
  for (const mpz_class& x : variable.entries) variable.log_length = std::max(variable.log_length, log_magnitude(x));
  if (given.lower) variable.lower = *given.lower / variable.scale;
  if (given.upper) variable.upper = *given.upper / variable.scale;
  variable.value = variable.upper && (at_upper || !variable.lower) ? *variable.upper : variable.lower.value_or(0);
  return variable;
}

/// The inverse of the artificial basis, beside one column to work in.
Tableau identity_tableau(std::size_t rows) {
  Matrix<mpz_class> entries(rows, rows + 1);
  for (std::size_t i = 0; i < rows; ++i) entries(i, i) = 1;
  return Tableau(std::move(entries));
}

class ExactSimplex {
 public:
  ExactSimplex(const LinearProgram<Rational>& program, const Basis& start)
      : program_(program), n_(program.variables.size()), m_(program.right_side.size()), tableau_(identity_tableau(m_)) {
    std::vector<Rational> costs(n_ + m_);
    for (std::size_t j = 0; j < n_; ++j) {
      variables_.push_back(integral_variable(program.variables[j], start.at_upper[j]));
      costs[j] = program.variables[j].cost * variables_[j].scale;
    }
    costs_ = CommonFractions(costs);
    for (std::size_t i = 0; i < m_; ++i) {
      Variable& artificial = variables_.emplace_back();
      artificial.lower = artificial.upper = Rational();
      artificial.basic = true;
      basic_.push_back(n_ + i);
    }
  }

  // Costs change only when the point moves, and every move lowers the violation or the cost. In a run of steps of
  // length zero Bland's rule takes over, and it cannot cycle. So this ends.
  LinearSolution<Rational> run(const Basis& start, const ShouldStop& should_stop, std::vector<Rational>* near_miss) {
    if (!install(start, should_stop)) return {};
    compute_basic_values();
    for (std::size_t stalled = 0; !should_stop();) {
      const bool feasible =
          std::all_of(basic_.begin(), basic_.end(), [&](std::size_t j) { return variables_[j].violation() == 0; });
      const std::vector<mpz_class> prices = multipliers(feasible);
      const auto move = choose_move(prices, feasible, stalled > m_ + 10);
      if (!move) return finished(prices, feasible);
      if (!feasible && near_miss != nullptr) {
        *near_miss = point(LinearStatus::stopped).primal;
        break;
      }
      const std::vector<Rational> rates = basic_rates(*move);
      const auto step = longest_step(*move, rates);
      if (!step) return unbounded(*move, rates);  // feasible, as a violation cannot fall for ever
      stalled = step->length.is_zero() ? stalled + 1 : 0;
      variables_[move->variable].value += step->length * move->direction;
      for (std::size_t i = 0; i < m_; ++i) variables_[basic_[i]].value += step->length * rates[i];
      if (step->row) exchange(*step->row, move->variable);
    }
    return {};
  }

 private:
  struct Move {
    std::size_t variable;
    int direction;
  };

  struct Step {
    Rational length;
    std::optional<std::size_t> row;  // nothing if the moving variable meets its own bound
  };

  /// Puts inverse(B) times the variable's column into the work column.
  void load(const Variable& variable) {
    for (std::size_t i = 0; i < m_; ++i) {
      const auto row = tableau_.row(i);
      row[m_] = 0;
      for (std::size_t k = 0; k < variable.rows.size(); ++k) {
        detail::add_product(row[m_], row[variable.rows[k]], variable.entries[k]);
      }
    }
  }

  void exchange(std::size_t row, std::size_t loaded) {
    tableau_.pivot(row, m_);
    variables_[basic_[row]].basic = false;
    variables_[loaded].basic = true;
    basic_[row] = loaded;
  }

  /// Short columns go first, to keep the inverse sparse. One that depends on the earlier ones stays nonbasic.
  bool install(const Basis& start, const ShouldStop& should_stop) {
    std::vector<bool> taken(m_);
    std::vector<std::pair<std::size_t, std::size_t>> by_length;
    for (const std::size_t j : start.basic) {
      if (j >= n_) taken[j - n_] = true;
      if (j < n_) by_length.emplace_back(variables_[j].rows.size(), j);
    }
    std::sort(by_length.begin(), by_length.end());
    for (const auto& [length, j] : by_length) {
      if (should_stop()) return false;
      load(variables_[j]);
      if (const auto row = tableau_.sparsest_row(m_, taken)) {
        exchange(*row, j);
        taken[*row] = true;
      }
    }
    return true;
  }

  void compute_basic_values() {
    std::vector<Rational> rest = program_.right_side;
    for (std::size_t j = 0; j < n_; ++j) {
      if (variables_[j].basic || variables_[j].value.is_zero()) continue;
      const Rational value = variables_[j].value * variables_[j].scale;
      for (const auto& entry : program_.variables[j].column) rest[entry.row] -= entry.value * value;
    }
    LinearProgram<Rational>::Variable column;
    for (std::size_t i = 0; i < m_; ++i) column.column.push_back({i, rest[i]});
    const Variable scaled = integral_variable(column, false);
    load(scaled);
    for (std::size_t i = 0; i < m_; ++i) variables_[basic_[i]].value = tableau_.value(i, m_) / scaled.scale;
  }

  /// The basic costs times inverse(B), as numerators over the determinant.
  std::vector<mpz_class> multipliers(bool feasible) {
    std::vector<mpz_class> prices(m_);
    for (std::size_t i = 0; i < m_; ++i) {
      const mpz_class cost = feasible ? costs_.numerators[basic_[i]] : mpz_class(variables_[basic_[i]].violation());
      if (sgn(cost) == 0) continue;
      const auto row = tableau_.row_over_determinant(i);
      for (std::size_t k = 0; k < m_; ++k) detail::add_product(prices[k], cost, row[k]);
    }
    return prices;
  }

  [[nodiscard]] std::optional<Move> choose_move(const std::vector<mpz_class>& prices, bool feasible, bool bland) const {
    std::optional<Move> best;
    double best_score = 0;
    mpz_class reduced;
    for (std::size_t j = 0; j < n_; ++j) {
      const Variable& variable = variables_[j];
      if (variable.basic) continue;
      reduced = 0;
      if (feasible) reduced = costs_.numerators[j] * tableau_.determinant();
      for (std::size_t k = 0; k < variable.rows.size(); ++k) {
        detail::subtract_product(reduced, prices[variable.rows[k]], variable.entries[k]);
      }
      const int direction = -sgn(reduced);
      if (direction == 0 || variable.bound_ahead(direction) == variable.value) continue;
      if (bland) return Move{j, direction};
      const double score = log_magnitude(reduced) - variable.log_length;
      if (best && score <= best_score) continue;
      best = Move{j, direction};
      best_score = score;
    }
    return best;
  }

  std::vector<Rational> basic_rates(const Move& move) {
    load(variables_[move.variable]);
    std::vector<Rational> rates(m_);
    for (std::size_t i = 0; i < m_; ++i) rates[i] = tableau_.value(i, m_) * -move.direction;
    return rates;
  }

  /// Ties go to the lowest variable, as Bland's rule needs.
  [[nodiscard]] std::optional<Step> longest_step(const Move& move, const std::vector<Rational>& rates) const {
    std::optional<Step> step;
    const Variable& moving = variables_[move.variable];
    if (const auto bound = moving.bound_ahead(move.direction)) step = Step{abs(*bound - moving.value), std::nullopt};
    for (std::size_t i = 0; i < m_; ++i) {
      if (rates[i].is_zero()) continue;
      const Variable& variable = variables_[basic_[i]];
      const auto bound = variable.bound_ahead(rates[i].sign());
      if (!bound) continue;
      const Rational length = (*bound - variable.value) / rates[i];
      if (!step || length < step->length || (length == step->length && step->row && basic_[i] < basic_[*step->row])) {
        step = Step{length, i};
      }
    }
    return step;
  }

  [[nodiscard]] LinearSolution<Rational> point(LinearStatus status) const {
    LinearSolution<Rational> solution;
    solution.status = status;
    for (std::size_t j = 0; j < n_; ++j) {
      solution.primal.push_back(variables_[j].value * variables_[j].scale);
      solution.objective += program_.variables[j].cost * solution.primal.back();
    }
    return solution;
  }

  // If no move lowers the violation, its multipliers y are a Farkas vector: the current point solves A x = b, maximises
  // every nonbasic term of y'A x within its bounds, and exceeds the maximum of each violated basic term.
  [[nodiscard]] LinearSolution<Rational> finished(const std::vector<mpz_class>& prices, bool feasible) const {
    LinearSolution<Rational> solution;
    solution.status = LinearStatus::infeasible;
    if (feasible) solution = point(LinearStatus::optimal);
    const Rational denominator = to_rational(tableau_.determinant() * costs_.denominator);
    for (const mpz_class& price : prices) solution.dual.push_back(to_rational(price) / denominator);
    return solution;
  }

  [[nodiscard]] LinearSolution<Rational> unbounded(const Move& move, const std::vector<Rational>& rates) const {
    LinearSolution<Rational> solution = point(LinearStatus::unbounded);
    solution.ray.resize(n_);
    solution.ray[move.variable] = variables_[move.variable].scale * move.direction;
    for (std::size_t i = 0; i < m_; ++i) {
      if (basic_[i] < n_) solution.ray[basic_[i]] = rates[i] * variables_[basic_[i]].scale;
    }
    return solution;
  }

  const LinearProgram<Rational>& program_;
  std::size_t n_, m_;
  Tableau tableau_;
  std::vector<Variable> variables_;
  CommonFractions costs_{std::span<const Rational>()};
  std::vector<std::size_t> basic_;
};

}  // namespace

LinearSolution<Rational> solve_exactly(const LinearProgram<Rational>& program, const ShouldStop& should_stop,
                                       const Basis& start, std::vector<Rational>* near_miss) {
  return ExactSimplex(program, start).run(start, should_stop, near_miss);
}

}  // namespace basin::simplex
