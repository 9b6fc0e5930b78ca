#include "search/tactics/radial.hpp"

#include <algorithm>
#include <cmath>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/tape.hpp"
#include "kernel/rules/radial.hpp"
#include "search/hunt/float_function.hpp"
#include "search/hunt/tight_point.hpp"
#include "search/hunt/tight_set.hpp"
#include "search/tactic.hpp"

namespace basin {
namespace {

constexpr std::size_t max_moving = 8;
constexpr std::ptrdiff_t max_nesting = 3;

struct Plan {
  explicit Plan(const Goal& /*goal*/) {}

  std::size_t tight_points_seen = 0;
  std::optional<Step> step;
  RadialForm form;
  int shrinkings = 0;
};

std::size_t place_in(std::span<const Expr> list, Expr item) {
  return std::find(list.begin(), list.end(), item) - list.begin();
}

std::vector<double> values_at(std::span<const Expr> terms, const TightPoint& point) {
  return basin::values_at(terms, point.coordinates, TightPointFinder::in_doubles(point));
}

Step step_about(const Goal& goal, const TightSet& set) {
  std::vector<Rational> moving, radicands, rows, factors, anchors;
  for (const Expr node : postorder(set.centre)) {
    if (node.op() == Op::sqrt && node.operand().op() == Op::constant) radicands.push_back(node.operand().value());
  }
  Step step("radial");
  const std::vector<Expr> known = anchors_of(goal, step.set("radicands", radicands));
  for (std::size_t row = 0; row < set.moving.size(); ++row) {
    moving.emplace_back(place_in(goal.coordinates(), set.moving[row]));
    for (const auto& [factor, rest] : addends_of(set.centre[row])) {
      rows.emplace_back(row);
      factors.push_back(factor);
      anchors.emplace_back(place_in(known, rest));
    }
  }
  return step.set("moving", moving).set("rows", rows).set("factors", factors).set("anchors", anchors);
}

/// If the claim's slope at the point is a combination of active conditions, names those and a pivot for each.
bool add_multipliers(const Goal& goal, const RadialForm& form, const TightPoint& point, Step& step) {
  const std::size_t last = form.atoms.size() - 1;
  if (form.orders.back() != 1 || form.moving.size() < 2) return false;
  const auto largest = [](const std::vector<double>& row) {
    return std::max_element(row.begin(), row.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
  };
  std::vector<std::pair<std::size_t, std::vector<double>>> basis;  // a pivot and its row
  std::vector<Rational> active, pivots;
  for (std::size_t atom = 0; atom <= last; ++atom) {
    if (form.orders[atom] != 1 || form.atoms[atom].relation == Relation::nonzero) continue;
    std::vector<double> row = values_at(gradient(goal.atoms()[atom].term, form.moving), point);
    const double scale = std::abs(*largest(row));
    for (const auto& [pivot, earlier] : basis) {
      const double ratio = row[pivot] / earlier[pivot];
      for (std::size_t j = 0; j < row.size(); ++j) row[j] -= ratio * earlier[j];
    }
    const bool is_dependent = std::abs(*largest(row)) < 1e-9 * scale;
    if (atom == last && !is_dependent) return false;
    if (is_dependent) continue;
    active.emplace_back(atom);
    pivots.emplace_back(largest(row) - row.cbegin());
    basis.emplace_back(largest(row) - row.cbegin(), row);
  }
  step.set("active", active).set("pivots", pivots);
  return true;
}

bool has_maximum(Expr term) {
  const std::vector<Expr> nodes = postorder(term);
  return std::any_of(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::max && !node.is_constant(); });
}

RadialForm divide(const Goal& goal, Step& step) {
  RadialForm form = radial_form(goal, step.set("order", 2));
  // The correction past a kink is a ratio to the power of the order, and each power widens its enclosures.
  const bool is_sharp = form.orders.back() == 1 && std::count(form.orders.begin(), form.orders.end(), 2) == 0;
  if (is_sharp && form.unknowns.empty() && has_maximum(form.atoms.back().term))
    return radial_form(goal, step.set("order", 1));
  for (int order = 4; order <= 16 && form.reached_limit; order *= 2) form = radial_form(goal, step.set("order", order));
  return form;
}

/// Whether, at this distance and in sample directions, the Taylor remainders leave most of the quotient's margin.
bool remainders_are_small(const RadialForm& form, const Domain& domain, double radius) {
  const Expr quotient = form.atoms.back().term;
  std::vector<Expr> inputs(domain.coordinates().begin(), domain.coordinates().end());
  inputs.push_back(form.r);
  inputs.insert(inputs.end(), form.direction.begin(), form.direction.end());
  inputs.insert(inputs.end(), form.unknowns.begin(), form.unknowns.end());
  const Tape tape(inputs, {&quotient, 1});
  TapeRunner<Interval> runner(tape);
  Dice dice;
  for (std::size_t trial = 0; trial < 16 * form.moving.size(); ++trial) {
    std::vector<double> values = domain.sample(dice);
    values.push_back(radius);
    for (std::size_t i = 0; i < form.direction.size(); ++i) {
      values.push_back(i == trial / 16 ? (trial % 2 == 0 ? 1 : -1) : 2 * dice.uniform() - 1);
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      runner.input(i) =
          i >= values.size() || is_radial_unknown(inputs[i]) ? Interval::between(0, 1) : Interval::exactly(values[i]);
    }
    const UpwardRounding rounding;
    runner.run();
    const Interval value = runner.output(0);
    if (value.defined() && !(value.radius() <= 0.25 * std::abs(value.midpoint()))) return false;
  }
  return true;
}

/// How far from the centre to use the quotient. Nothing if it serves the whole region.
std::optional<double> choose_radius(const Goal& goal, const Domain& domain, const RadialForm& form,
                                    const std::vector<TightPoint>& points) {
  double reach = 0, limit = INFINITY;
  std::vector<Expr> distances;
  for (std::size_t i = 0; i < form.moving.size(); ++i) {
    const Range& range = goal.ranges()[place_in(goal.coordinates(), form.moving[i])];
    reach = std::max(reach, range.is_bounded() ? (*range.upper - *range.lower).to_double() : INFINITY);
    distances.push_back(abs(form.moving[i] - form.centre[i]));
  }
  for (const TightPoint& other : points) {
    const std::vector<double> values = values_at(distances, other);
    if (const double distance = *std::max_element(values.begin(), values.end()); distance > 1e-12)
      limit = std::min(limit, distance / 2);
  }
  const std::vector<Expr> used = coordinates_of(form.atoms.back().term);
  const bool is_exact = std::none_of(used.begin(), used.end(), is_radial_unknown);
  if (!(reach > 0) || (is_exact && limit == INFINITY && reach < 1e3)) return std::nullopt;
  double radius = std::exp2(std::floor(std::log2(std::min({reach, limit, is_exact ? 1.0 : 4.0}))));
  for (int halvings = 0; !is_exact && halvings < 12 && !remainders_are_small(form, domain, radius); ++halvings)
    radius /= 2;
  return radius;
}

void make_plan(const Goal& goal, const Domain& domain, const std::vector<TightPoint>& points, Plan& plan) {
  plan.tight_points_seen = points.size();
  plan.step.reset();
  const TightSet set = tight_set(goal, points.front());
  if (set.moving.size() > max_moving) return;
  Step step = step_about(goal, set);
  plan.form = divide(goal, step);
  if (plan.form.orders.back() == 0) return;
  if (Step balanced = step; add_multipliers(goal, plan.form, points.front(), balanced)) {
    try {
      plan.form = divide(goal, balanced);
      step = std::move(balanced);
    } catch (const Rejected&) {  // a multiplier of the wrong sign: first order will have to do
    }
  }
  if (const auto radius = choose_radius(goal, domain, plan.form, points))
    step.set("radius", Rational::from_double(*radius));
  plan.step = std::move(step);
}

/// The point of the goal that a solution of a subgoal stands for.
Point lift(const RadialForm& form, std::size_t subgoal, Point solution) {
  const std::size_t n = form.moving.size();
  if (subgoal > 2 * n) return solution;
  if (subgoal > 0) solution[form.direction[(subgoal - 1) / 2]] = subgoal % 2 == 1 ? 1 : -1;
  const Point centre = TightPointFinder::in_rationals(
      {form.moving, substitute(form.centre, assign(variables_of(form.centre), solution))}, 256);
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
  if (std::count_if(variables.begin(), variables.end(), is_radial_distance) >= max_nesting) return Outcome::exhausted();
  const std::vector<TightPoint> points = tight_points(solver, goal);
  auto& plan = solver.state<Plan>(goal);
  const bool may_find_more = effort.level < 6;
  if (points.empty()) return Outcome::needs_effort(may_find_more);
  // Each face of the cube is a goal of its own, so on a large goal the other methods get a head start.
  if (static_cast<double>(goal.scalar_cost()) * 1e3 * std::min<double>(goal.coordinates().size(), 4) >
      2 * effort.operations()) {
    return Outcome::needs_effort();
  }
  // A second tight point limits the radius, so it is worth one new plan.
  if (points.size() != plan.tight_points_seen && plan.tight_points_seen < 2)
    make_plan(goal, solver.state<Climber>(goal).domain(), points, plan);
  if (!plan.step) return Outcome::exhausted();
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
