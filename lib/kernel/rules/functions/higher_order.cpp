// Rules for local minima that the Hessian does not settle.
#include <algorithm>

#include "expr/singularities.hpp"
#include "kernel/rules/functions/local_rules.hpp"
#include "linalg/exact.hpp"
#include "linalg/precise.hpp"

namespace basin::function_rules {
namespace {

using Kind = Formula::Kind;

constexpr std::size_t max_weight = 1'000;

const PointProperty& minimum_of(const Focus& focus, Kind kind, bool constant = true) {
  const auto& property = focus.property<PointProperty>(kind);
  require(property.type == PointProperty::Type::local_min, "the rule is for local minima");
  require(!constant || !focus.has_parameters(), "the function and the point must be constant");
  return property;
}

PowerSeries change_in(const PointProperty& property, SeriesExpansion& expansion) {
  PowerSeries series = expansion(term_of(property.function.body));
  series.terms.erase(Monomial());
  return series;
}

bool is_invertible_at_zero(const PolynomialMap& map, std::size_t size) {
  Matrix<Rational> linear(size, size);
  for (const auto& [monomial, move] : map) {
    if (monomial.degree() == 1) std::copy(move.begin(), move.end(), linear.row(monomial.factors()[0]).begin());
  }
  return rank(linear) == size;
}

Expr with_kinks_at_zero(const clarke::LocalModel& model, Expr term) {
  const auto is_symbol = [&](Expr variable) {
    return std::any_of(model.kinks.begin(), model.kinks.end(),
                       [&](const auto& kink) { return kink.symbol == variable; });
  };
  Substitution zeros;
  for (const Expr variable : variables_of(term)) {
    if (is_symbol(variable)) zeros.emplace(variable, model.graph().constant(0));
  }
  return zeros.empty() ? term : substitute(term, zeros);
}

/// The step's multipliers, corrected exactly so that the Lagrangian has no slope in the coordinates.
clarke::Vector stationary_multipliers(const clarke::LocalModel& model, std::span<const clarke::Vector> gradients,
                                      const Step& step) {
  const clarke::Vector proposed = clarke::vector_of(step.numbers("multipliers", gradients.size()));
  clarke::Vector residual = model.dense(model.slope.coordinates);
  for (std::size_t j = 0; j < gradients.size(); ++j)
    residual = clarke::plus(std::move(residual), gradients[j], proposed[j]);
  if (clarke::vanishes(residual)) return proposed;
  const std::optional<clarke::Vector> correction = clarke::combination_of(gradients, residual);
  require(correction.has_value(), "no multipliers cancel the slope");
  return clarke::plus(proposed, *correction, -1);
}

Real dual_norm(Graph& graph, const clarke::Vector& v, const Rational& p) {
  if (v.size() > 1 && p != 1) return clarke::norm(graph, v, p / (p - 1));
  Real greatest;
  for (const Real& entry : v) greatest = max(greatest, abs(entry));
  return greatest;
}

}  // namespace

PolynomialMap map_of(const Step& step, std::size_t unknowns, std::size_t size) {
  const std::vector<std::size_t> exponents = step.indices("exponents", Monomial::max_degree + 1);
  const std::size_t count = exponents.size() / unknowns;
  const auto moves = step.numbers("moves", count * size);
  PolynomialMap map;
  for (std::size_t term = 0; term < count; ++term) {
    Monomial monomial;
    for (std::size_t i = 0; i < unknowns; ++i) monomial = monomial * Monomial::of(i, exponents[term * unknowns + i]);
    const auto move = moves.subspan(term * size, size);
    map[monomial].assign(move.begin(), move.end());
  }
  return map;
}

void set_map(Step& step, const PolynomialMap& map, std::size_t unknowns) {
  std::vector<Rational> exponents, moves;
  for (const auto& [monomial, move] : map) {
    for (std::size_t i = 0; i < unknowns; ++i) exponents.emplace_back(monomial.exponent(i));
    moves.insert(moves.end(), move.begin(), move.end());
  }
  step.set("exponents", std::move(exponents)).set("moves", std::move(moves));
}

std::vector<Switch> switches_of(const clarke::LocalModel& model) {
  std::vector<Switch> switches;
  for (std::size_t k = 0; k < model.kinks.size(); ++k) {
    const clarke::Kink& kink = model.kinks[k];
    for (std::size_t i = 0; i < kink.arguments.size(); ++i) {
      switches.push_back({k, with_kinks_at_zero(model, kink.arguments[i]), model.dense(kink.slopes[i].coordinates),
                          kink.slopes[i].kinks});
    }
  }
  return switches;
}

Expr lagrangian(const clarke::LocalModel& model, std::span<const Switch> switches, const clarke::Vector& multipliers,
                const Rational& penalty) {
  std::vector<Expr> addends{with_kinks_at_zero(model, model.smooth)};
  for (std::size_t j = 0; j < switches.size(); ++j) {
    addends.push_back(multipliers[j].term(model.graph()) * switches[j].term + penalty * square(switches[j].term));
  }
  return sum(model.graph(), addends);
}

// The definition, with a radius.
Subgoals neighbourhood(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const PointProperty& property = minimum_of(focus, Kind::fails, false);
  const Expr z = focus.fresh("z", property.point.shape());
  Subgoals subgoals;
  focus.exclude(
      within_radius(z, property.point, step) && is_positive(property.function(property.point) - property.function(z)),
      subgoals);
  return subgoals;
}

// The map covers a neighbourhood of the point. Write its unknowns as h_i = r^weight_i u_i with |u| = 1; then f changes
// by r^order P(u) + o(r^order). P is a quadratic form in some unknowns plus a form in the others, and if both are
// positive definite the change is positive for small r.
Subgoals leading_form(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const PointProperty& property = minimum_of(focus, Kind::fails);
  const std::size_t size = property.point.size(), order = step.index("order", max_weight);
  const std::vector<std::size_t> weights = step.indices("weights", max_weight);
  require(weights.size() == size && order > 0 && std::count(weights.begin(), weights.end(), 0) == 0,
          "the order and each unknown's weight must be positive");
  const PolynomialMap map = map_of(step, size, size);
  require(is_invertible_at_zero(map, size), "the map is not invertible");

  const auto is_quadratic = [&](std::size_t unknown) { return 2 * weights[unknown] == order; };
  std::vector<std::size_t> place(size);
  std::size_t quadratic_count = 0, flat_count = 0;
  for (std::size_t i = 0; i < size; ++i) place[i] = (is_quadratic(i) ? quadratic_count : flat_count)++;
  Matrix<BigInterval> quadratic(quadratic_count, quadratic_count);
  const Expr u = focus.fresh("u", {std::max<std::size_t>(flat_count, 1)});
  std::vector<Expr> flat;
  SeriesExpansion expansion(property.function.parameter, property.point, map, weights, order);
  for (const auto& [monomial, coefficient] : change_in(property, expansion).terms) {
    const auto factors = monomial.factors();
    const auto count = static_cast<std::size_t>(std::count_if(factors.begin(), factors.end(), is_quadratic));
    Expr term = coefficient.term(goal.graph());
    if (expansion.weight_of(monomial) < order || count == 1) {
      require(coefficient.sign() == 0, "a term of lower order, or a mixed one, does not vanish");
    } else if (count == 2) {
      quadratic(place[factors[0]], place[factors[1]]) = enclose(term, 256);
    } else {
      for (const std::size_t unknown : factors) term = term * entry(u, place[unknown]);
      flat.push_back(term);
    }
  }
  require(quadratic.empty() || certainly_positive_definite(quadratic.view()), "the quadratic part is not positive");
  Subgoals subgoals;
  if (flat_count > 0) focus.exclude(is_zero(sqnorm(u) - 1) && is_nonnegative(-sum(goal.graph(), flat)), subgoals);
  return subgoals;
}

// The curve starts at the point, f is defined along it, and the first term of the change in f is negative.
Subgoals descent_curve(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const PointProperty& property = minimum_of(focus, Kind::holds);
  require(!may_jump(property.function), "the function may be discontinuous");
  SeriesExpansion expansion(property.function.parameter, property.point, map_of(step, 1, property.point.size()), {1},
                            step.index("order", Monomial::max_degree + 1), true);
  require(expansion.eventually_false(property.function.undefined), "the function may be undefined along the curve");
  require(SeriesExpansion::leading_sign(change_in(property, expansion)) < 0,
          "the function does not fall along the curve");
  return {};
}

// With the notation of local_model.hpp, let L(x, r) = F + sum of m_j . T_j, so that f = L - sum of m_j . T_j. If the
// slope of L in each r_j exceeds the dual norm of m_j, then f >= L(x, 0) + d * sum of r_j near the point, for some d >
// 0. The sum of the r_j is at least a multiple of each |T_j(x, 0)|, so that last term outweighs any penalty on their
// squares. If their gradients span the space, it outweighs L(x, 0) too.
Subgoals kink_multipliers(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const PointProperty& property = minimum_of(focus, Kind::fails);
  const std::optional<clarke::LocalModel> model = clarke::local_model(property.function, property.point);
  require(model.has_value(), "the function is not shown to be Lipschitz at the point");
  const std::vector<Switch> switches = switches_of(*model);
  std::vector<clarke::Vector> gradients;
  for (const Switch& each : switches) gradients.push_back(each.gradient);
  const clarke::Vector multipliers = stationary_multipliers(*model, gradients, step);

  clarke::Vector slopes(model->kinks.size());
  std::vector<clarke::Vector> of_kink(slopes.size());
  for (const auto& [k, slope] : model->slope.kinks) slopes[k] = slope;
  for (std::size_t j = 0; j < switches.size(); ++j) {
    of_kink[switches[j].kink].push_back(multipliers[j]);
    for (const auto& [k, slope] : switches[j].in_kinks) slopes[k] += multipliers[j] * slope;
  }
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    require((slopes[k] - dual_norm(goal.graph(), of_kink[k], model->kinks[k].p)).sign() > 0,
            "a multiplier is not strictly inside its range");
  }
  if (clarke::orthogonal_complement(gradients, model->dimension()).empty()) return {};
  const ScalarFunction minorant{property.function.parameter,
                                lagrangian(*model, switches, multipliers, step.number("penalty"))};
  Subgoals subgoals;
  focus.exclude(!has_property(PointProperty::Type::local_min, minorant, property.point), subgoals);
  return subgoals;
}

}  // namespace basin::function_rules
