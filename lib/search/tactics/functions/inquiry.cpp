#include "search/tactics/functions/inquiry.hpp"

#include <algorithm>

namespace basin::function_search {
namespace {

/// The variable over whose region a property fails is best shown where it does: between the two points.
Point with_midpoint(const Goal& goal, const Formula& literal, const Finding& finding) {
  Point point = finding.parameters;
  const auto from = finding.step.numbers("from"), to = finding.step.numbers("to");
  for (const Expr variable : goal.variables()) {
    if (from.empty() || !finding.step.numbers("pi").empty() ||
        variable.shape() != literal.expressions().front().shape())
      continue;
    for (std::size_t i = 0; i < from.size(); ++i) point.emplace(entries(variable)[i], (from[i] + to[i]) / 2);
  }
  return point;
}

}  // namespace

Inquiry::Inquiry(const Goal& doubt) : focus(doubt, doubt.literals().size() - 1) {}

bool Inquiry::add(const Step& step, const Plan& plan) {
  if (finding) return true;
  const Goal goal = plan.proves ? focus.doubt() : Goal(focus.graph(), focus.context() && !focus.literal());
  try {
    const Reduction reduction(goal, Step(step).set("literal", goal.literals().size() - 1));
    if (std::count(reduction.subgoals().begin(), reduction.subgoals().end(), goal) > 0) return false;
    if (reduction.subgoals().empty()) {
      finding = Finding{step, plan.proves};
    } else {
      routes_.push_back({step, plan, {reduction.subgoals().begin(), reduction.subgoals().end()}});
    }
    return true;
  } catch (const Rejected&) {
    return false;
  } catch (const TooLarge&) {
    return false;
  }
}

void Inquiry::add_hint(const Formula& conditions, const Plan& plan) {
  routes_.push_back({std::nullopt, plan, {Goal(focus.graph(), focus.context() && conditions)}});
}

void Inquiry::pursue(Solver& solver, Route& route, Effort effort) {
  const Effort own{effort.level - route.plan.delay};
  if (own.level < 0) return;
  for (const Goal& subgoal : std::vector(route.open)) {
    if (finding || (!route.step && !route.plan.informs)) break;
    const Outcome outcome = solver.attempt(subgoal, own);
    if (!outcome.decided() && outcome.unfinished && own.level < route.plan.last_level) continue;
    std::erase(route.open, subgoal);
    if (!outcome.proof) route.step.reset();
    if (outcome.witness && route.plan.informs) learn(solver, *outcome.witness, effort);
  }
  if (!finding && route.step && route.open.empty()) finding = Finding{*route.step, route.plan.proves};
  if (!route.step && !route.plan.informs) route.open.clear();
}

const std::optional<Finding>& Inquiry::advance(Solver& solver, Effort effort) {
  if (std::exchange(busy_, true)) return finding;
  const std::unique_ptr<bool, void (*)(bool*)> release(&busy_, [](bool* busy) { *busy = false; });
  if (!finding) propose(solver, effort, !std::exchange(started_, true));
  // Learning can add routes, so each is pursued as a copy.
  for (std::size_t i = 0; i < routes_.size() && !finding; ++i) {
    Route route = routes_[i];
    pursue(solver, route, effort);
    routes_[i] = std::move(route);
  }
  std::erase_if(routes_, [](const Route& route) { return route.open.empty(); });
  return finding;
}

Point Inquiry::parameters_in(const Point& solution) const {
  Point parameters;
  for (const Expr variable : focus.literal().variables()) {
    const std::vector<Rational> values = values_in(solution, variable);
    for (std::size_t i = 0; i < values.size(); ++i) parameters[entries(variable)[i]] = values[i];
  }
  return parameters;
}

Formula Inquiry::instance_at(const Point& parameters) const {
  return (!focus.literal()).substitute(assign(focus.literal().variables(), parameters));
}

Outcome use_finding(Solver& solver, const Goal& goal, std::size_t literal, const Finding& finding, Effort effort) {
  const Formula& own = goal.literals()[literal];
  if (finding.holds != (own.kind() == Formula::Kind::holds)) {
    return solver.apply(goal, Step(finding.step).set("literal", literal), effort);
  }
  // The literal is satisfied, so what remains is a point for the others.
  const Formula others = goal.replacing(literal, {}).formula();
  Point point = finding.parameters;
  if (!finding.holds) {
    const Point proposal = with_midpoint(goal, own, finding);
    if (Outcome outcome = solver.confirm(goal, proposal, effort); outcome.decided()) return outcome;
  }
  const Formula rest = finding.holds ? others : others.substitute(assign(own.variables(), point));
  if (!rest.is_true()) {
    const Outcome outcome = solver.attempt(Goal(goal.graph(), rest), effort);
    if (!outcome.witness) return Outcome::needs_effort(outcome.unfinished);
    for (const auto& [coordinate, value] : outcome.witness->point()) point[coordinate] = value;
  }
  return solver.confirm(goal, point, effort);
}

std::vector<Rational> values_in(const Point& point, Expr variable) {
  std::vector<Rational> values;
  for (const Expr coordinate : entries(variable)) {
    const auto known = point.find(coordinate);
    values.push_back(known == point.end() ? Rational() : known->second);
  }
  return values;
}

std::vector<Rational> shortened(std::span<const Rational> values, const Rational& tolerance) {
  std::vector<Rational> result;
  for (const Rational& value : values) result.push_back(shortest_decimal_between(value - tolerance, value + tolerance));
  return result;
}

}  // namespace basin::function_search
