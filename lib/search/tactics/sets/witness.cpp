#include "search/tactics/sets/witness.hpp"

#include <algorithm>

#include "clarke/nearest.hpp"
#include "kernel/exhibit.hpp"
#include "kernel/rules/sets/fields.hpp"
#include "search/tactics/sets/memory.hpp"

namespace basin::set_search {
namespace {

using clarke::Vector;

struct Choice {
  std::vector<Vector> hints;
  clarke::Member<clarke::Real> member;
};

// The heaviest member of the blend, with the coefficients of the outermost balls averaged and shortened.
clarke::Selection selection_near(const clarke::Body& body, const clarke::Blend<clarke::Real>& blend, double tolerance) {
  const std::vector<double> weights = to_doubles(blend.weights);
  clarke::Selection selection =
      blend.members[static_cast<std::size_t>(std::max_element(weights.begin(), weights.end()) - weights.begin())]
          .selection;
  std::size_t next = 0;
  for (const clarke::Ball& ball : body.balls) {
    std::vector<double> mean(ball.generators.size());
    for (std::size_t i = 0; i < mean.size(); ++i) {
      for (std::size_t k = 0; k < weights.size(); ++k)
        mean[i] += weights[k] * blend.members[k].selection[next + i].to_double();
    }
    const double shrink = ball.is_segment() ? 1 : 1 - 2 * tolerance * static_cast<double>(mean.size());
    for (const auto& coefficient : clarke::simplified(clarke::plus(mean, mean, shrink - 1), tolerance)) {
      selection[next++] = max(-1, min(1, coefficient.rational()));
    }
  }
  return selection;
}

// The target itself if it is a member, and otherwise a member near it.
Choice choose(Solver& solver, const ConvexSet& set, const Vector& target, double tolerance) {
  Graph& graph = set.graph();
  const auto bounds = known_bounds(solver, set);
  if (bounds->is_exact() && bounds->known.is_point()) return {{}, {bounds->known.centre}};
  const clarke::Placement placement = known_placement(solver, array_of(graph, target, set.shape()), set);
  const clarke::Body body = bounds->inner(placement.hints);
  const clarke::Blend<clarke::Real> blend = nearest_member(graph, body, target);
  clarke::Selection selection = selection_near(body, blend, tolerance);
  if (!selected(graph, body, selection)) selection = blend.members.front().selection;
  return {placement.hints, {selected(graph, body, selection).value(), selection}};
}

std::vector<std::size_t> memberships_of(const Goal& goal) {
  std::vector<std::size_t> literals;
  std::vector<Expr> elements;
  for (std::size_t i = 0; i < goal.literals().size(); ++i) {
    const auto* membership = goal.literals()[i].predicate_as<Membership>();
    if (goal.literals()[i].kind() != Formula::Kind::holds || membership == nullptr) continue;
    if (!set_rules::binds_variable(*membership) ||
        std::count(elements.begin(), elements.end(), membership->element) != 0)
      continue;
    literals.push_back(i);
    elements.push_back(membership->element);
  }
  return literals;
}

Outcome confirm_nearby_members(Solver& solver, const Goal& goal, Point point, Effort effort, double tolerance) {
  const std::vector<std::size_t> literals = memberships_of(goal);
  Substitution values = assign(goal.variables(), point);
  set_rules::Lists hints, selections;
  bool is_rational = true;
  for (const std::size_t literal : literals) {
    const Membership& membership = *goal.literals()[literal].predicate_as<Membership>();
    const ConvexSet set = membership.set.with_operands(substitute(membership.set.operands(), values));
    const Choice choice = choose(solver, set, clarke::vector_of(values.at(membership.element)), tolerance);
    values[membership.element] = array_of(goal.graph(), choice.member.point, set.shape());
    for (std::size_t i = 0; i < set.shape().size(); ++i) {
      point[entries(membership.element)[i]] = choice.member.point[i].approximate();
    }
    is_rational = is_rational && clarke::is_rational(choice.member.point);
    hints.push_back(set_rules::flattened(choice.hints));
    selections.push_back(choice.member.selection);
  }
  if (is_rational) return solver.confirm(goal, point, effort);
  std::vector<Rational> coordinates;
  for (const Expr coordinate : all_coordinates(goal)) coordinates.push_back(point[coordinate]);
  Step step("member");
  step.set("values", std::move(coordinates)).set("literals", std::vector<Rational>(literals.begin(), literals.end()));
  set_rules::set_lists(step, "hints", hints);
  set_rules::set_lists(step, "selections", selections);
  return solver.exhibit(goal, step, effort);
}

}  // namespace

Outcome confirm_members(Solver& solver, const Goal& goal, const Point& point, Effort effort) {
  try {
    Outcome outcome = solver.confirm(goal, point, effort);
    for (const double tolerance : {1e-3, 1e-12}) {
      if (!outcome.decided()) outcome = confirm_nearby_members(solver, goal, point, effort, tolerance);
    }
    return outcome;
  } catch (const TooLarge&) {
    return Outcome::exhausted();
  }
}

}  // namespace basin::set_search
