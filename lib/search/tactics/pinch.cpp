// Two opposite inequalities leave a surface, which no sampling hits. This looks for a rational point on it.
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "kernel/rules/algebra/facts.hpp"
#include "search/tactics/algebra.hpp"

namespace basin {
namespace {

constexpr std::size_t max_cost = 1000;
constexpr std::size_t max_work = 5000;

struct Pinch {
  Expr equation;
  /// The goal with the equation in place of the two inequalities.
  std::optional<Goal> on_surface;

  explicit Pinch(const Goal& goal) {
    const std::span<const Atom> atoms = goal.atoms();
    const std::vector<std::size_t> degrees = written_degrees(atoms);
    Expansion expansion(goal.graph(), {}, max_work);
    const auto is_curved = [&](std::size_t i) { return atoms[i].relation == Relation::nonnegative && degrees[i] > 1; };
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      for (std::size_t j = 0; j < i && is_curved(i); ++j) {
        if (!is_curved(j) || !expansion(atoms[i].term + atoms[j].term).is_zero()) continue;
        equation = atoms[i].term;
        std::vector<Formula> conditions{is_zero(equation)};
        for (std::size_t k = 0; k < atoms.size(); ++k) {
          if (k != i && k != j) conditions.push_back(atoms[k].formula());
        }
        on_surface.emplace(goal.graph(), Formula::all(std::move(conditions)));
        return;
      }
    }
  }
};

// Moves one coordinate, in which the equation is linear, so that it holds exactly.
std::optional<Point> solved(const Goal& goal, Expr equation, Expr coordinate, Point point) {
  const Expr slope = gradient(equation, coordinate);
  if (mentions(slope, coordinate)) return std::nullopt;
  const Substitution values = assign(goal.variables(), point);
  const auto error = exact_value(substitute(equation, values)), rate = exact_value(substitute(slope, values));
  if (!error || !rate || rate->is_zero()) return std::nullopt;
  point[coordinate] -= *error / *rate;
  return point;
}

}  // namespace

Outcome try_pinch(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.scalar_cost() > max_cost) return Outcome::exhausted();
  const Pinch pinch = solver.state<Pinch>(goal);
  if (!pinch.on_surface) return Outcome::exhausted();
  const Outcome near = solver.attempt(*pinch.on_surface, effort);
  if (!near.witness) return Outcome::needs_effort(near.unfinished);
  for (const int bits : {8, 24, 64}) {
    Point rounded = near.witness->point();
    for (auto& [coordinate, value] : rounded) value = round_to_bits(value, bits);
    for (const Expr coordinate : coordinates_of(pinch.equation)) {
      const std::optional<Point> point = solved(goal, pinch.equation, coordinate, rounded);
      if (Outcome outcome = point ? solver.confirm(goal, *point, effort) : Outcome(); outcome.decided()) return outcome;
    }
  }
  return solver.confirm(goal, near.witness->point(), effort);
}

}  // namespace basin
