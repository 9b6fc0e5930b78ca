#include "search/tactics/radial.hpp"

#include <algorithm>
#include <cmath>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "expr/identity.hpp"
#include "expr/tape.hpp"
#include "kernel/ranges.hpp"
#include "kernel/rules/radial.hpp"
#include "linalg/dense.hpp"
#include "search/tactic.hpp"
#include "search/tight_point.hpp"

namespace basin {
namespace {

constexpr std::size_t max_moving = 8, max_nesting = 3;

struct Plan {
  explicit Plan(const Goal& /*goal*/) {}

  std::size_t tight_points_seen = 0;
  std::optional<Step> step;
  RadialForm form;
  int shrinkings = 0;
};

/// The places in goal.coordinates() of those that the last atom's value depends on, and their values at the point.
/// A sign's value at its kink is not among them: it stays a parameter.
std::vector<std::pair<std::size_t, Expr>> moving_coordinates(const Goal& goal, const TightPoint& point) {
  const Expr target = goal.atoms().back().term;
  const Expr plain = rewrite({&target, 1}, [](Expr, Expr node) {
                       return node.op() == Op::sign ? sign(node.operand(0), node.graph().constant(0)) : node;
                     }).front();
  std::vector<std::pair<std::size_t, Expr>> moving;
  for (const Expr coordinate : coordinates_of(plain)) {
    if (is_radial_unknown(coordinate)) continue;
    const auto place = std::find(goal.coordinates().begin(), goal.coordinates().end(), coordinate);
    const auto value = std::find(point.coordinates.begin(), point.coordinates.end(), coordinate);
    moving.emplace_back(place - goal.coordinates().begin(), point.values[value - point.coordinates.begin()]);
  }
  return moving;
}

/// Leaves out each coordinate along which the claim stays tight, such as a parameter: the zero is in the others.
void drop_free_coordinates(const Goal& goal, std::vector<std::pair<std::size_t, Expr>>& moving) {
  for (std::size_t i = moving.size(); i-- > 0 && moving.size() > 1;) {
    Substitution others;
    for (std::size_t j = 0; j < moving.size(); ++j) {
      if (j != i) others[goal.coordinates()[moving[j].first]] = moving[j].second;
    }
    if (is_identically_zero(substitute(goal.atoms().back().term, others), 20'000))
      moving.erase(moving.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

Step step_about(const Goal& goal, const std::vector<std::pair<std::size_t, Expr>>& moving) {
  const std::vector<Expr> constants = anchors_of(goal);
  std::vector<Rational> places, offsets, factors, anchors;
  for (const auto& [place, value] : moving) {
    places.emplace_back(place);
    const bool is_rational = value.op() == Op::constant,
               is_listed = std::count(constants.begin(), constants.end(), value) != 0;
    const auto [factor, rest] = is_rational ? Scaled{0, constants.front()}
                                : is_listed ? Scaled{1, value}
                                            : split_factor(value);
    offsets.push_back(is_rational ? value.value() : 0);
    factors.push_back(factor);
    anchors.emplace_back(std::find(constants.begin(), constants.end(), rest) - constants.begin());
  }
  Step step("radial");
  return step.set("moving", places).set("offsets", offsets).set("factors", factors).set("anchors", anchors);
}

/// Where the claim's slope is balanced by active conditions, the exact multipliers that cancel it. Empty otherwise.
std::vector<Rational> multipliers(const Goal& goal, const RadialForm& form) {
  const std::size_t n = form.moving.size(), last = form.atoms.size() - 1;
  Substitution at_centre;
  for (std::size_t i = 0; i < n; ++i) at_centre[form.moving[i]] = form.centre[i];
  std::vector<std::size_t> active;
  std::vector<double> normals;
  Evaluator<double> evaluate;
  for (std::size_t atom = 0; atom <= last; ++atom) {
    if (form.orders[atom] != 1 || form.atoms[atom].relation == Relation::nonzero) continue;
    active.push_back(atom);
    for (const Expr slope : substitute(gradient(goal.atoms()[atom].term, form.moving), at_centre)) {
      if (!slope.is_constant()) return {};
      normals.push_back(evaluate(slope).front());
    }
  }
  if (active.size() < 2 || active.back() != last || n == 1) return {};
  const std::span<const double> slope = std::span(normals).last(n);
  const MatrixView<double> matrix = MatrixView<double>(normals.data(), active.size() - 1, n).transposed();
  const std::vector<double> solution = least_squares(matrix, slope), fitted = multiply(matrix, solution);
  std::vector<Rational> weights(last + 1);
  weights.back() = 1;
  for (std::size_t i = 0; i < n; ++i) {
    if (!(std::abs(fitted[i] - slope[i]) <= 1e-9 * (1 + std::abs(slope[i])))) return {};
  }
  for (std::size_t k = 0; k < solution.size(); ++k) {
    const Rational weight = Rational::from_double(-solution[k]), reach = (1 + abs(weight)) / 1'000'000'000'000;
    weights[active[k]] = simplest_between(weight - reach, weight + reach);
    if (weights[active[k]].sign() < 0 && form.atoms[active[k]].relation != Relation::zero) return {};
  }
  return std::count(weights.begin(), weights.end(), Rational()) == static_cast<std::ptrdiff_t>(last)
             ? std::vector<Rational>()
             : weights;
}

/// Whether, at this distance and in sample directions, the Taylor remainders leave most of the quotient's margin.
bool remainders_are_small(const RadialForm& form, double radius) {
  const Expr quotient = form.atoms.back().term;
  const std::vector<Expr> inputs = coordinates_of(quotient);
  const Tape tape(inputs, {&quotient, 1});
  TapeRunner<Interval> runner(tape);
  const UpwardRounding rounding;
  Dice dice;
  for (std::size_t trial = 0; trial < 16 * form.moving.size(); ++trial) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const double value = inputs[i] == form.r ? radius : std::clamp(4 * dice.uniform() - 2, -1.0, 1.0);
      runner.input(i) = is_radial_unknown(inputs[i]) ? Interval::between(0, 1) : Interval::exactly(value);
    }
    runner.run();
    const Interval value = runner.output(0);
    if (value.defined() && !(value.radius() <= 0.25 * std::abs(value.midpoint()))) return false;
  }
  return true;
}

/// How far from the centre to use the quotient. Nothing if it serves the whole region.
std::optional<double> choose_radius(const Goal& goal, const RadialForm& form, const std::vector<TightPoint>& points) {
  double reach = 0, limit = INFINITY;
  const std::vector<double> centre = TightPointFinder::in_doubles({form.moving, form.centre});
  for (std::size_t i = 0; i < form.moving.size(); ++i) {
    const auto place = std::find(goal.coordinates().begin(), goal.coordinates().end(), form.moving[i]);
    const Range& range = goal.ranges()[place - goal.coordinates().begin()];
    reach = std::max(reach, range.is_bounded()
                                ? std::max(range.upper->to_double() - centre[i], centre[i] - range.lower->to_double())
                                : INFINITY);
  }
  for (const TightPoint& other : points) {
    const std::vector<double> values = TightPointFinder::in_doubles(other);
    double distance = 0;
    for (std::size_t i = 0; i < form.moving.size(); ++i) {
      const auto place = std::find(other.coordinates.begin(), other.coordinates.end(), form.moving[i]);
      distance = std::max(distance, std::abs(values[place - other.coordinates.begin()] - centre[i]));
    }
    if (distance > 1e-12) limit = std::min(limit, distance / 2);
  }
  const std::vector<Expr> used = coordinates_of(form.atoms.back().term);
  const bool is_exact = std::none_of(used.begin(), used.end(), is_radial_unknown);
  if (!(reach > 0) || (is_exact && limit == INFINITY && reach < 1e3)) return std::nullopt;
  double radius = std::exp2(std::floor(std::log2(std::min({reach, limit, is_exact ? 1.0 : 4.0}))));
  for (int halvings = 0; !is_exact && halvings < 40 && !remainders_are_small(form, radius); ++halvings) radius /= 2;
  return radius;
}

void make_plan(const Goal& goal, const std::vector<TightPoint>& points, Plan& plan) {
  plan.tight_points_seen = points.size();
  plan.step.reset();
  auto moving = moving_coordinates(goal, points.front());
  drop_free_coordinates(goal, moving);
  if (moving.size() > max_moving) return;
  Step step = step_about(goal, moving);
  for (const int order : {2, 4, 8, 16}) {
    plan.form = radial_form(goal, step.set("order", order));
    if (!plan.form.reached_limit) break;
  }
  if (plan.form.orders.back() == 0) return;
  if (std::vector<Rational> weights = multipliers(goal, plan.form); !weights.empty()) {
    // The Lagrangian must vanish to a higher order, or the multipliers were not rational after all.
    const Step combine = Step("combine").set("weights", std::move(weights));
    const Goal combined = Reduction(goal, combine).subgoals().front();
    if (radial_form(combined, step_about(combined, moving).set("order", 2)).orders.back() > 1) {
      plan.step = combine;
      return;
    }
  }
  if (const auto radius = choose_radius(goal, plan.form, points)) step.set("radius", Rational::from_double(*radius));
  plan.step = std::move(step);
}

/// The point of the goal that a solution of a subgoal stands for.
Point lift(const RadialForm& form, std::size_t subgoal, Point solution) {
  const std::size_t n = form.moving.size();
  if (subgoal > 2 * n) return solution;
  if (subgoal > 0) solution[form.direction[(subgoal - 1) / 2]] = subgoal % 2 == 1 ? 1 : -1;
  const Point centre = TightPointFinder::in_rationals({form.moving, form.centre}, 256);
  for (std::size_t i = 0; i < n; ++i) {
    solution[form.moving[i]] =
        centre.at(form.moving[i]) + (subgoal == 0 ? 0 : solution[form.r] * solution[form.direction[i]]);
  }
  return solution;
}

}  // namespace

Outcome radial_tactic(Solver& solver, const Goal& goal, Effort effort) {
  const auto variables = goal.variables();
  if (goal.scalar_cost() > max_scalar_cost / 4 || variables.empty()) return Outcome::exhausted();
  if (std::count_if(variables.begin(), variables.end(), is_radial_distance) >= static_cast<std::ptrdiff_t>(max_nesting))
    return Outcome::exhausted();
  const std::vector<TightPoint> points = tight_points(solver, goal);
  auto& plan = solver.state<Plan>(goal);
  const bool may_find_more = effort.level < 6;
  if (points.empty()) return Outcome::needs_effort(may_find_more);
  // Each face of the cube is a goal of its own, and their cost grows steeply with the dimension.
  if (static_cast<double>(goal.scalar_cost()) * 1e3 * std::min<double>(goal.coordinates().size(), 4) >
      2 * effort.operations()) {
    return Outcome::needs_effort();
  }
  if (points.size() != plan.tight_points_seen && plan.tight_points_seen < 2) make_plan(goal, points, plan);
  if (!plan.step) return Outcome::exhausted();
  if (plan.step->rule() == "combine") return solver.apply(goal, *plan.step, effort);
  Outcome outcome = solver.apply(goal, *plan.step, effort, [&](std::size_t subgoal, const Point& solution) {
    return lift(plan.form, subgoal, solution);
  });
  if (outcome.decided() || outcome.unfinished) return outcome;
  // A face failed, perhaps only for its remainders, or for another tight point in it.
  if (++plan.shrinkings > 3) return Outcome::exhausted();
  const auto radius = plan.step->numbers("radius");
  plan.step->set("radius", (radius.empty() ? 1 : radius.front()) / 8);
  return Outcome::needs_effort();
}

}  // namespace basin
