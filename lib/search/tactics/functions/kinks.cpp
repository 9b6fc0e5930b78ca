// At a point with active kinks, linear programs on the local model give multipliers or a way down.
#include <algorithm>

#include "expr/second_order.hpp"
#include "linalg/dense.hpp"
#include "linalg/linear_program.hpp"
#include "search/tactics/functions/local_steps.hpp"

namespace basin::function_search {
namespace {

using function_rules::Switch;
using Program = LinearProgram<Rational>;
using Vector = std::vector<Rational>;

constexpr std::size_t max_patterns = 512;

Rational short_value(const clarke::Real& number) {
  return number.is_rational() ? number.rational() : round_to_bits(number.approximate(), 60);
}

class KinkSearch {
 public:
  KinkSearch(const Offer& offer, const PointProperty& property, const clarke::LocalModel& model)
      : offer_(offer),
        property_(property),
        model_(model),
        switches_(function_rules::switches_of(model)),
        size_(model.dimension()),
        slope_(model.dense(model.slope.coordinates)),
        kink_slopes_(model.kinks.size()) {
    for (const auto& [k, slope] : model.slope.kinks) kink_slopes_[k] = short_value(slope);
    for (const Switch& each : switches_) gradients_.push_back(each.gradient);
  }

  void run() {
    const std::optional<Vector> multipliers = central_multipliers();
    if (multipliers && offer_multipliers(*multipliers)) return;
    if (offer_slopes()) return;
    if (multipliers && !offer_leaving_norms(*multipliers)) offer_along_kinks(*multipliers);
  }

 private:
  LinearSolution<Rational> solved(const Program& program) const {
    LinearSolution<Rational> solution =
        solve_linear_program(program, [this] { return model_.graph().deadline.expired(); });
    model_.graph().deadline.check();
    return solution;
  }

  /// Cancels the slope with multipliers that are as far inside their ranges as possible.
  /// Rows: one per coordinate, then for each switch j of a kink k: slope of k - (+-m_j) - margin = slack.
  std::optional<Vector> central_multipliers() const {
    const std::size_t count = switches_.size();
    std::vector<std::vector<std::size_t>> of_kink(model_.kinks.size());
    for (std::size_t j = 0; j < count; ++j) of_kink[switches_[j].kink].push_back(j);
    Program program;
    program.variables.resize(count + 1);
    for (const clarke::Real& slope : slope_) program.right_side.push_back(-short_value(slope));
    for (std::size_t j = 0; j < count; ++j) {
      auto& column = program.variables[j].column;
      for (std::size_t i = 0; i < size_; ++i) {
        if (!gradients_[j][i].is_plain_zero()) column.push_back({i, short_value(gradients_[j][i])});
      }
      for (const std::size_t side : {0, 1}) {
        const std::size_t row = size_ + 2 * j + side;
        program.right_side.push_back(-kink_slopes_[switches_[j].kink]);
        program.variables[j].column.push_back({row, side == 0 ? 1 : -1});
        program.variables[count].column.push_back({row, -1});
        for (const auto& [k, slope] : switches_[j].in_kinks) {
          for (const std::size_t inner : of_kink[k]) column.push_back({size_ + 2 * inner + side, short_value(slope)});
        }
      }
    }
    program.variables[count].cost = -1;
    program.variables[count].upper = 1;
    for (std::size_t row = size_; row < size_ + 2 * count; ++row) program.variables.push_back({{{row, -1}}, 0, 0, {}});
    LinearSolution<Rational> solution = solved(program);
    if (solution.status != LinearStatus::optimal) return std::nullopt;
    solution.primal.resize(count);
    return solution.primal;
  }

  Matrix<double> hessian_of(const Vector& multipliers, const Rational& penalty) const {
    const Expr body = function_rules::lagrangian(model_, switches_, clarke::vector_of(multipliers), penalty);
    const SecondOrder derivatives({property_.function.parameter, body});
    SecondOrderEvaluator<double> at(derivatives);
    at.move_to(clarke::to_doubles(model_.point));
    return at.hessian();
  }

  bool offer_multipliers(const Vector& multipliers) const {
    Rational penalty = 1;
    if (!clarke::orthogonal_complement(gradients_, size_).empty()) {
      while (penalty < 1'000'000 && !(symmetric_eigenvalues(hessian_of(multipliers, penalty / 2)).front() > -1e-11)) {
        penalty *= 32;
      }
    }
    return offer_(Step("kink_multipliers").set("multipliers", multipliers).set("penalty", penalty), {});
  }

  /// The steepest direction in the cube when switch j is p_j - q_j and its size p_j + q_j. A pattern sets one to 0.
  std::optional<Vector> steepest(const std::optional<std::uint64_t>& pattern) const {
    const std::size_t count = switches_.size();
    Program program;
    program.right_side.resize(count);
    for (std::size_t i = 0; i < size_; ++i) {
      program.variables.push_back({{}, short_value(slope_[i]), -1, 1});
      for (std::size_t j = 0; j < count; ++j) {
        if (!gradients_[j][i].is_plain_zero())
          program.variables[i].column.push_back({j, short_value(gradients_[j][i])});
      }
    }
    std::vector<std::vector<Program::Entry>> uses(model_.kinks.size());
    for (std::size_t j = 0; j < count; ++j) {
      for (const auto& [k, slope] : switches_[j].in_kinks) uses[k].push_back({j, short_value(slope)});
    }
    for (std::size_t j = 0; j < count; ++j) {
      for (const std::uint64_t side : {0U, 1U}) {
        if (pattern && (*pattern >> j % 64) % 2 != side) continue;
        program.variables.push_back({uses[switches_[j].kink], kink_slopes_[switches_[j].kink], 0, {}});
        program.variables.back().column.push_back({j, side == 0 ? -1 : 1});
      }
    }
    LinearSolution<Rational> solution = solved(program);
    if (solution.status != LinearStatus::optimal || solution.objective.sign() >= 0) return std::nullopt;
    solution.primal.resize(size_);
    return solution.primal;
  }

  bool offer_slopes() const {
    const auto offer_steepest = [&](const std::optional<std::uint64_t>& pattern) {
      const std::optional<Vector> direction = steepest(pattern);
      return direction && offer_curve(offer_, {*direction});
    };
    if (offer_steepest(std::nullopt)) return true;
    const bool is_nested =
        std::any_of(switches_.begin(), switches_.end(), [](const Switch& s) { return !s.in_kinks.empty(); });
    if (!is_nested && *std::min_element(kink_slopes_.begin(), kink_slopes_.end()) >= 0) return false;
    const bool all = switches_.size() < 64 && (std::uint64_t{1} << switches_.size()) <= max_patterns;
    for (std::uint64_t number = 0; number < (all ? std::uint64_t{1} << switches_.size() : max_patterns / 8); ++number) {
      if (offer_steepest(all ? number : combine_hash(number, number))) return true;
    }
    return false;
  }

  /// A direction that gives the switches these values, as far as the first order goes.
  std::optional<Vector> direction_with(const clarke::Vector& values) const {
    const auto direction = clarke::combination_of(clarke::transposed(gradients_, size_), values);
    return direction ? std::optional(clarke::approximate(*direction)) : std::nullopt;
  }

  /// A norm whose multipliers are too long is best left along them.
  bool offer_leaving_norms(const Vector& multipliers) const {
    for (std::size_t k = 0; k < model_.kinks.size(); ++k) {
      if (model_.kinks[k].arguments.size() == 1) continue;
      clarke::Vector values(switches_.size());
      for (std::size_t j = 0; j < values.size(); ++j) values[j] = switches_[j].kink == k ? multipliers[j] : 0;
      const std::optional<Vector> direction = direction_with(values);
      if (direction && offer_curve(offer_, {*direction})) return true;
    }
    return false;
  }

  /// Leaves in a direction along the kinks in which the Lagrangian curves least, and bends to stay on them.
  bool offer_along_kinks(const Vector& multipliers) const {
    const std::vector<clarke::Vector> basis = clarke::orthogonal_complement(gradients_, size_);
    if (basis.empty()) return false;
    Matrix<double> rows(basis.size(), size_);
    for (std::size_t i = 0; i < basis.size(); ++i)
      std::copy_n(clarke::to_doubles(basis[i]).begin(), size_, rows.row(i).begin());
    const SymmetricEigen eigen =
        symmetric_eigen(multiply(multiply(rows, hessian_of(multipliers, 0)), rows.view().transposed()));
    if (!(eigen.values.front() < 1e-9)) return false;
    for (const int scale : {1, -1, 16, 4096}) {
      Vector direction(size_);
      for (std::size_t i = 0; i < basis.size(); ++i) {
        const Rational weight = Rational::from_double(std::round(eigen.vectors(0, i) * scale));
        direction = clarke::plus(direction, clarke::approximate(basis[i]), weight);
      }
      if (offer_bent({direction})) return true;
    }
    return false;
  }

  bool offer_bent(std::vector<Vector> moves) const {
    for (std::size_t order = 2; order <= 6; ++order) {
      if (offer_curve(offer_, moves)) return true;
      PolynomialMap map;
      for (std::size_t k = 0; k < moves.size(); ++k) map[Monomial::of(0, k + 1)] = moves[k];
      function_rules::SeriesExpansion expansion(property_.function.parameter, property_.point, map, {1}, order, true);
      clarke::Vector drift;
      for (const Switch& each : switches_) drift.push_back(-expansion(each.term).coefficient(Monomial::of(0, order)));
      const std::optional<Vector> bend = direction_with(drift);
      if (!bend) return false;
      moves.push_back(*bend);
    }
    return offer_curve(offer_, moves);
  }

  const Offer& offer_;
  const PointProperty& property_;
  const clarke::LocalModel& model_;
  std::vector<Switch> switches_;
  std::size_t size_;
  clarke::Vector slope_;
  Vector kink_slopes_;
  std::vector<clarke::Vector> gradients_;
};

}  // namespace

void offer_at_kinks(const Offer& offer, const PointProperty& property, const clarke::LocalModel& model) {
  KinkSearch(offer, property, model).run();
}

}  // namespace basin::function_search
