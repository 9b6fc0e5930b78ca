#include "kernel/rules/ray.hpp"

#include <algorithm>
#include <limits>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "expr/polynomial.hpp"
#include "kernel/truth.hpp"

namespace basin {
namespace {

constexpr std::size_t max_work = 20'000;

bool has_kink(Expr term) {
  const std::vector<Expr> nodes = postorder(term);
  return std::any_of(nodes.begin(), nodes.end(), [](Expr node) {
    return !node.is_constant() &&
           (node.op() == Op::abs || node.op() == Op::max || node.op() == Op::sign || node.op() == Op::jump);
  });
}

}  // namespace

std::vector<Expr> exponentials_of(Expr term) {
  std::vector<Expr> nodes = postorder(term);
  std::erase_if(nodes, [](Expr node) { return node.op() != Op::exp || node.is_constant(); });
  return nodes;
}

Expr damped_slope(Expr term, Expr coordinate, std::size_t exponential) {
  Expr slope = gradient(term, coordinate);
  if (exponential != 0) slope = slope - gradient(exponentials_of(term)[exponential - 1].operand(), coordinate) * term;
  Expansion expand(term.graph(), {}, max_work);
  return expand.to_term(expand(slope));
}

Expr horner_form(Expr term, Expr coordinate) {
  Expansion expand(term.graph(), {&coordinate, 1}, max_work);
  std::vector<std::vector<Polynomial::Term>> by_power(1);
  for (const auto& [monomial, coefficient] : expand(term).terms()) {
    const std::size_t power = monomial.exponent(0);
    by_power.resize(std::max(by_power.size(), power + 1));
    by_power[power].push_back({*monomial.divided_by(Monomial::of(0, power)), coefficient});
  }
  Expr nested = term.graph().constant(0);
  for (auto terms = by_power.rbegin(); terms != by_power.rend(); ++terms)
    nested = nested * coordinate + expand.to_term(Polynomial(*terms));
  return nested;
}

// A solution lies short of the start, which is the first subgoal, or on the ray. There interval evaluation of an equal
// term may exclude it. Or else F and its slope are defined on the whole ray, F fails at the start, and F exp(-u), whose
// slope has the sign of F' - u' F, never rises along the ray; so F fails all along it.
std::vector<Goal> ray_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  require(goal.variables().size() == 1 && goal.variables().front().shape().is_scalar() && !goal.atoms().empty(),
          "the goal is not in one scalar");
  Graph& graph = goal.graph();
  const Expr t = goal.variables().front();
  const auto [term, relation] = goal.atoms().back();
  require(relation == Relation::positive || relation == Relation::nonnegative, "the last atom is not an inequality");
  const Rational &start = step.number("start"), direction = step.index("leftward", 2) == 0 ? 1 : -1;
  const Expr beyond = direction * (t - start);
  std::vector<Goal> subgoals{Goal(graph, is_positive(-beyond) && goal.formula())};

  const Arithmetic<BigInterval> arithmetic;
  const BigInterval forward = arithmetic.from(Interval::between(0, std::numeric_limits<double>::infinity()));
  Evaluator<BigInterval> on_ray(arithmetic);
  on_ray.bind(t, {arithmetic.from(start) + arithmetic.from(direction) * forward});
  if (step.numbers("exponential").empty()) {
    require(truth_of(on_ray(horner_form(term, t)).front(), relation) == Truth::no, "the atom may hold on the ray");
    return subgoals;
  }
  const Expr slope = damped_slope(term, t, step.index("exponential", exponentials_of(term).size() + 1));
  require(!has_kink(term), "the atom has a kink");
  for (const Expr part : {term, gradient(term, t), slope})
    require(on_ray(part).front().defined(), "the atom may not be smooth on the ray");
  subgoals.emplace_back(graph, Formula::every_entry(substitute(term, {{t, graph.constant(start)}}), relation));
  subgoals.emplace_back(graph, is_nonnegative(beyond) && is_positive(direction * slope));
  return subgoals;
}

}  // namespace basin
