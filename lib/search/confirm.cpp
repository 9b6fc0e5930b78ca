// The solver's way from an approximate solution to a witness.
#include <algorithm>
#include <cmath>

#include "kernel/exhibit.hpp"
#include "search/hunt/climb.hpp"
#include "search/hunt/equations.hpp"
#include "search/hunt/settle.hpp"
#include "search/solver.hpp"
#include "search/tactics/sets/witness.hpp"

namespace basin {
namespace {

/// From short numbers to the doubles themselves.
constexpr double tolerances[] = {0.25, 0.05, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8, 1e-10, 1e-12, 1e-14, 0};

/// Tries ever longer numbers near one point, and asks the kernel only about those that look right in doubles.
Outcome confirm_rounded(Solver& solver, const Goal& goal, const std::vector<double>& point, Effort effort) {
  auto& climber = solver.state<Climber>(goal);
  const Domain& domain = climber.domain();
  const Summit reference = climber.measure(point);
  const auto is_plausible = [&](const Point& candidate) {
    const Summit summit = climber.measure(domain.approximate(candidate));
    std::vector<double> projected = summit.point;
    domain.project(projected);
    for (std::size_t i = 0; i < projected.size(); ++i) {
      if (std::abs(projected[i] - summit.point[i]) > 1e-12 * (1 + std::abs(projected[i]))) return false;
    }
    const double noise = 1e-9 + std::abs(std::min(reference.height, 0.0));
    return !(summit.height < -noise) && !(summit.shortfall > 1e-9 + reference.shortfall);
  };
  std::vector<Point> tried;
  Outcome outcome;
  const auto succeeds = [&](const std::optional<Point>& candidate) {
    if (!candidate || std::find(tried.begin(), tried.end(), *candidate) != tried.end()) return false;
    tried.push_back(*candidate);
    if (!is_plausible(*candidate)) return false;
    const bool unfinished = outcome.unfinished;
    outcome = solver.confirm(goal, *candidate, effort);
    outcome.unfinished = outcome.unfinished || unfinished;
    return outcome.decided();
  };
  const ActiveEquations equations(goal, domain, point);
  for (const double tolerance : tolerances) {
    for (const auto style : {Domain::Style::decimal, Domain::Style::fraction}) {
      // Unrelated denominators make exact sums over many coordinates very long.
      if (style == Domain::Style::fraction && domain.size() > 32) continue;
      const Point rounded = domain.round(point, tolerance, style);
      if (succeeds(rounded) || (!equations.empty() && succeeds(equations.solve_exactly(rounded)))) return outcome;
    }
  }
  for (const double tolerance : {0.05, 1e-3, 1e-7, 1e-13}) {
    const auto step =
        equations.empty() ? std::nullopt : equations.crossing(domain.round(point, tolerance, Domain::Style::decimal));
    if (Outcome boxed = step ? solver.exhibit(goal, *step, effort) : Outcome(); boxed.decided()) return boxed;
  }
  return outcome;
}

}  // namespace

Outcome Solver::exhibit(const Goal& goal, const Step& step, Effort effort) {
  if (!options().accept_witnesses) return Outcome::exhausted();
  try {
    const Exhibit proposal(goal, step);
    std::vector<Proof> premises;
    for (const Goal& subgoal : proposal.subgoals()) {
      // A number that thousands of bits cannot tell from 0 is 0, so a strict comparison is a lost cause.
      if (subgoal.formula().is_comparison() && satisfies(0, subgoal.formula().relation())) return Outcome::exhausted();
      const Outcome outcome = attempt(subgoal, effort);
      if (!outcome.proof) return Outcome::needs_effort(outcome.unfinished);
      premises.push_back(*outcome.proof);
    }
    return proposal.close(std::move(premises));
  } catch (const Rejected&) {
    return Outcome::exhausted();
  }
}

Outcome Solver::confirm(const Goal& goal, const Point& point, Effort effort) {
  std::vector<Rational> values;
  for (const Expr coordinate : all_coordinates(goal)) {
    const auto known = point.find(coordinate);
    values.push_back(known == point.end() ? Rational() : known->second);
  }
  return exhibit(goal, Step("point").set("values", std::move(values)), effort);
}

Outcome Solver::carry_over(const Witness& witness, const Goal& goal, Effort effort) {
  return witness.step().rule() == "member" ? set_search::confirm_members(*this, goal, witness.point(), effort)
                                           : confirm(goal, witness.point(), effort);
}

Outcome Solver::confirm_near(const Goal& goal, const Point& approximate, Effort effort) {
  if (goal.variables().empty() || !options().accept_witnesses) return confirm(goal, {}, effort);
  const Domain& domain = state<Climber>(goal).domain();
  std::vector<double> point = domain.approximate(approximate);
  domain.project(point);
  if (!std::all_of(point.begin(), point.end(), [](double x) { return std::isfinite(x); }))
    return confirm(goal, approximate, effort);
  Outcome outcome = confirm_rounded(*this, goal, point, effort);
  if (outcome.decided() || !Settler::suits(goal)) return outcome;
  for (const double margin : {1e-3, 1e-7, 1e-11, 0.0}) {
    const auto settled = state<Settler>(goal).settle(point, margin * domain.extent(0));
    if (!settled || *settled == point) continue;
    Outcome moved = confirm_rounded(*this, goal, *settled, effort);
    moved.unfinished = moved.unfinished || outcome.unfinished;
    return moved;
  }
  return outcome;
}

}  // namespace basin
