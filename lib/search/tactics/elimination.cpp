#include "kernel/rules/algebra/elimination.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "kernel/regions.hpp"
#include "kernel/rules/algebra/terms.hpp"
#include "search/tactics/algebra.hpp"

namespace basin {
namespace {

constexpr std::size_t max_equations = 300;
constexpr std::size_t max_denominators = 6;

bool is_equation(const Formula& literal) {
  return literal.kind() == Formula::Kind::every_entry && literal.relation() == Relation::zero;
}

std::optional<Step> array_elimination(const Goal& goal) {
  for (std::size_t literal = 0; literal < goal.literals().size(); ++literal) {
    const Formula& equation = goal.literals()[literal];
    if (!is_equation(equation) || equation.term().shape().is_scalar()) continue;
    for (std::size_t variable = 0; variable < goal.variables().size(); ++variable) {
      if (!solve_for(equation.term(), goal.variables()[variable])) continue;
      return Step("eliminate").set("literal", Rational(literal)).set("variable", Rational(variable));
    }
  }
  return std::nullopt;
}

// Unbounded coordinates go first: the bounds of the others would turn into slanted constraints.
std::optional<Step> coordinate_elimination(const Goal& goal) {
  std::vector<Rational> atoms, coordinates;
  std::vector<Expr> equations;
  std::vector<std::size_t> origins;
  for (std::size_t i = 0; i < goal.atoms().size(); ++i) {
    if (goal.atoms()[i].relation != Relation::zero || equations.size() == max_equations) continue;
    equations.push_back(goal.atoms()[i].term);
    origins.push_back(i);
  }
  ExprMap<std::size_t> numbers;
  for (const Expr coordinate : goal.coordinates()) numbers.emplace(coordinate, numbers.size());
  for (std::size_t i = 0; i < equations.size(); ++i) {
    std::vector<Expr> candidates;
    for (const Addend& addend : addends_of(equations[i])) {
      if (addend.rest.is_coordinate()) candidates.push_back(addend.rest);
    }
    std::stable_partition(candidates.begin(), candidates.end(),
                          [&](Expr coordinate) { return !goal.ranges()[numbers.at(coordinate)].is_bounded(); });
    for (const Expr unknown : candidates) {
      const Expr value = solve_for(equations[i], unknown);
      if (!value) continue;
      atoms.emplace_back(origins[i]);
      coordinates.emplace_back(numbers.at(unknown));
      equations = substitute(equations, {{unknown, value}});
      break;
    }
  }
  if (atoms.empty()) return std::nullopt;
  return Step("eliminate").set("atoms", atoms).set("coordinates", coordinates);
}

// Adds the values of the eliminated unknowns, exactly if they are rational.
Point completed(const Goal& goal, const Substitution& values, Point point) {
  const Substitution known = assign(goal.variables(), point);
  for (const auto& [unknown, value] : values) {
    const std::vector<Expr>& terms = entries(substitute(value, known));
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const std::optional<Rational> exact = exact_value(terms[i]);
      point[entries(unknown)[i]] = exact ? *exact : enclose(terms[i]).exact_lower().value_or(0);
    }
  }
  return point;
}

struct EliminationPlan {
  std::optional<Step> step;

  explicit EliminationPlan(const Goal& goal) : step(array_elimination(goal)) {
    if (!step && goal.scalar_cost() <= max_scalar_cost) step = coordinate_elimination(goal);
  }
};

bool may_divide_by_zero(const Goal& goal, std::span<const Expr> nodes) {
  Evaluator<BigInterval> evaluate({64});
  for (auto& [variable, box] : enclose_variables(goal, Arithmetic<BigInterval>{64}))
    evaluate.bind(variable, std::move(box));
  return std::any_of(nodes.begin(), nodes.end(), [&](Expr node) {
    return node.op() == Op::divide && contains(evaluate(node.operand(1)).front(), 0);
  });
}

}  // namespace

Outcome try_elimination(Solver& solver, const Goal& goal, Effort effort) {
  if (std::none_of(goal.literals().begin(), goal.literals().end(), is_equation)) return Outcome::exhausted();
  const std::optional<Step> step = solver.state<EliminationPlan>(goal).step;
  if (!step) return Outcome::exhausted();
  return solver.apply(goal, *step, effort, [&](std::size_t, const Point& solution) {
    return completed(goal, eliminate(goal, *step).values, solution);
  });
}

Outcome try_clearing_denominators(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.scalar_cost() > max_scalar_cost / 100) return Outcome::exhausted();
  const std::vector<Expr> nodes = postorder(terms_of(goal.atoms()));
  const auto divisions = static_cast<std::size_t>(
      std::count_if(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::divide; }));
  if (divisions == 0) return Outcome::exhausted();
  // Splitting does better on the quotients themselves, unless the goal is one for algebra or reaches a pole.
  const auto is_bounded = [](const Range& range) { return range.is_bounded(); };
  if (std::all_of(goal.ranges().begin(), goal.ranges().end(), is_bounded) && has_elementary_function(goal) &&
      !(goal.coordinates().size() <= 2 && may_divide_by_zero(goal, nodes)))
    return Outcome::exhausted();
  const std::size_t count = denominators_of(goal, 20'000).size();
  if (count == 0 || count > max_denominators) return Outcome::exhausted();
  return solver.apply(goal, Step("clear_denominator").set("denominator", Rational(count - 1)), effort);
}

}  // namespace basin
