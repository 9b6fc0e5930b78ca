#include "kernel/rules/functions/focus.hpp"

#include <algorithm>
#include <unordered_set>

#include "expr/derivative.hpp"
#include "expr/singularities.hpp"
#include "kernel/rules/functions/composition.hpp"

namespace basin::function_rules {
namespace {

Formula linked_literals(const Goal& goal, std::size_t literal) {
  const auto literals = goal.literals();
  const std::vector<Expr> own = literals[literal].variables();
  std::unordered_set<Expr> reached(own.begin(), own.end());
  std::vector<Formula> linked(literals.size());
  for (bool grew = !own.empty(); std::exchange(grew, false);) {
    for (std::size_t i = 0; i < literals.size(); ++i) {
      if (i == literal || !linked[i].is_true()) continue;
      const std::vector<Expr> variables = literals[i].variables();
      if (std::none_of(variables.begin(), variables.end(), [&](Expr v) { return reached.contains(v); })) continue;
      reached.insert(variables.begin(), variables.end());
      linked[i] = literals[i];
      grew = true;
    }
  }
  return Formula::all(std::move(linked));
}

template <class T>
T enclosure_of(const Range& range, const Arithmetic<T>& arithmetic) {
  T result = arithmetic.from(Interval::whole());
  if (range.lower) result = max(result, arithmetic.from(*range.lower));
  if (range.upper) result = min(result, arithmetic.from(*range.upper));
  return result;
}

bool is_defined(const Formula& formula, Evaluator<BigInterval>& evaluate) {
  if (formula.is_comparison()) {
    const std::vector<BigInterval>& values = evaluate(formula.term());
    return std::all_of(values.begin(), values.end(), [](const BigInterval& value) { return value.defined(); });
  }
  const auto parts = formula.parts();
  return std::all_of(parts.begin(), parts.end(), [&](const Formula& part) { return is_defined(part, evaluate); });
}

/// The gradient at the point is the true one, if it is defined.
Formula differentiable_at(const ScalarFunction& function, Expr gradient, Expr point) {
  std::vector<Formula> conditions;
  for (const Expr root : {function.body, gradient}) {
    for (const Expr node : dependent_nodes(root, function.parameter, Op::sign))
      conditions.push_back(is_nonzero(node.operand()));
  }
  return Formula::all(std::move(conditions)).substitute({{function.parameter, point}});
}

}  // namespace

Focus::Focus(const Goal& goal, std::size_t literal)
    : literal_(goal.literals()[literal]),
      context_(linked_literals(goal, literal)),
      doubt_(goal.graph(), context_ && (literal_.kind() == Formula::Kind::holds ? !literal_ : literal_)) {}

void Focus::exclude(const Formula& conditions, Subgoals& subgoals) const {
  if (!conditions.is_false()) subgoals.emplace_back(graph(), context_ && conditions);
}

template <class T>
Evaluator<T> Focus::on_ranges(const Arithmetic<T>& arithmetic, const Formula& conditions, Expr variable) const {
  const Goal known(graph(), context_ && conditions);
  ExprMap<Range> ranges;
  for (std::size_t i = 0; i < known.coordinates().size(); ++i) ranges[known.coordinates()[i]] = known.ranges()[i];
  std::vector<Expr> variables = literal_.variables();
  if (variable) variables.push_back(variable);
  Evaluator<T> evaluate(arithmetic);
  for (const Expr whole : variables) {
    std::vector<T> values;
    for (const Expr coordinate : entries(whole)) values.push_back(enclosure_of(ranges[coordinate], arithmetic));
    evaluate.bind(whole, std::move(values));
  }
  return evaluate;
}

template Evaluator<Interval> Focus::on_ranges(const Arithmetic<Interval>&, const Formula&, Expr) const;
template Evaluator<BigInterval> Focus::on_ranges(const Arithmetic<BigInterval>&, const Formula&, Expr) const;

Formula Focus::defined_instance(const Formula& formula, const Substitution& values) const {
  // Evaluated before substituting, which simplifies and so could hide a pole.
  Evaluator<BigInterval> evaluate = on_ranges(Arithmetic<BigInterval>{256});
  for (const auto& [variable, value] : values) evaluate.bind(variable, Evaluator<BigInterval>({256})(value));
  require(is_defined(formula, evaluate), "a term is not shown to be defined at the point");
  return formula.substitute(values);
}

Probe::Probe(const Focus& focus, Expr parameter)
    : point(focus.fresh("z", parameter.shape())),
      direction(parameter.size() == 1 ? focus.graph().constant(1, parameter.shape())
                                      : focus.fresh("u", parameter.shape())) {}

Expr Probe::slope(Expr term) const { return dot(direction, gradient(term, point)); }

Expr Probe::curvature(Expr term) const {
  const Expr first = gradient(term, point);
  return without_jumps(dot(direction, derivative_along({&first, 1}, point, direction).front()), point);
}

Formula violation(const RegionProperty& property, Expr x, Expr y) {
  using Type = RegionProperty::Type;
  const ScalarFunction& f = property.function;
  const Expr middle = (x + y) / 2, modulus = property.modulus;
  const Formula ends = property.region_at(x) && property.region_at(y);
  if (property.type == Type::convex_set) return ends && !property.region_at(middle);
  const Formula inside = ends && property.region_at(middle);
  if (property.type == Type::convex) {
    return inside && is_positive(f(middle) - (f(x) + f(y)) / 2 + modulus / 8 * sqnorm(x - y));
  }
  if (property.type == Type::quasiconvex) return inside && is_positive(f(middle) - max(f(x), f(y)));
  const ScalarFunction g{f.parameter, gradient(f.body, f.parameter)};
  if (property.type == Type::pseudoconvex) {
    return inside && differentiable_at(f, g.body, x) && is_nonnegative(dot(g(x), y - x)) && is_positive(f(x) - f(y));
  }
  return ends && differentiable_at(f, g.body, x) && differentiable_at(f, g.body, y) &&
         is_positive(sqnorm(g(x) - g(y)) - modulus * abs(modulus) * sqnorm(x - y));
}

// A concave term that is nonnegative at x and positive at the inner point is positive between them. So each segment
// of the region is a limit of segments, moved towards that point, that lie in the dense region.
Formula dense_region(const Focus& focus, const RegionProperty& property, const Probe& probe, const Step& step,
                     Subgoals& subgoals) {
  const Expr parameter = property.function.parameter;
  std::vector<Formula> conjuncts = conjuncts_of(property.region);
  const std::vector<std::size_t> strict = step.indices("strict", conjuncts.size());
  if (strict.empty()) return property.region_at(probe.point);
  for (const std::size_t which : strict) {
    Formula& conjunct = conjuncts[which];
    require(conjunct.kind() == Formula::Kind::every_entry && conjunct.relation() == Relation::nonnegative,
            "only an inequality can be made strict");
    const std::vector<Expr> negated{-conjunct.term()};
    require(convex_by_composition(focus, property, negated, Precision{64}).front(),
            "a strict condition is not concave");
    conjunct = is_positive(conjunct.term());
  }
  const Formula dense = Formula::all(std::move(conjuncts));
  focus.exclude(!focus.defined_instance(dense, {{parameter, array_field(step, "inner", parameter)}}), subgoals);
  return dense.substitute({{parameter, probe.point}});
}

Formula along_equations(const RegionProperty& property, const Probe& probe) {
  std::vector<Formula> conditions;
  for (const Formula& conjunct : conjuncts_of(property.region_at(probe.point))) {
    if (conjunct.kind() != Formula::Kind::every_entry || conjunct.relation() != Relation::zero) continue;
    const Expr term = conjunct.term();
    if (!is_affine(term, probe.point)) continue;
    conditions.push_back(is_zero(derivative_along({&term, 1}, probe.point, probe.direction).front()));
  }
  return Formula::all(std::move(conditions));
}

Expr constant_array(Graph& graph, std::span<const Rational> values, const Shape& shape) {
  if (shape.is_scalar()) return graph.constant(values.front());
  return graph.data(Block(std::vector<Rational>(values.begin(), values.end())), shape);
}

}  // namespace basin::function_rules
