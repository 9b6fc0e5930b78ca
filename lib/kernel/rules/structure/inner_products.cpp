#include "kernel/rules/structure/inner_products.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "kernel/rules/structure/span_image.hpp"

namespace basin {
namespace {

constexpr std::size_t max_vectors = 24;
constexpr std::size_t max_constants = 12;

Rational inner_product(const std::vector<Rational>& u, const std::vector<Rational>& v) {
  return std::inner_product(u.begin(), u.end(), v.begin(), Rational());
}

std::vector<Expr> chosen_variables(const Goal& goal, const Step& step) {
  const std::vector<std::size_t> indices = step.indices("variables", goal.variables().size());
  require(!indices.empty() && indices.size() <= max_vectors, "the number of vectors is not from 1 to 24");
  require(std::adjacent_find(indices.begin(), indices.end(), std::greater_equal<>()) == indices.end(),
          "the variables do not ascend");
  std::vector<Expr> variables;
  for (const std::size_t index : indices) {
    variables.push_back(goal.variables()[index]);
    require(variables.back().size() > 1 && variables.back().shape() == variables[0].shape(),
            "the variables are not arrays of one shape");
  }
  return variables;
}

// A condition that the formula implies. Formulas are in negation normal form, so any part may be replaced by "true".
Formula translate(const Formula& formula, SpanImage& image, const Substitution& vectors) {
  if (formula.is_predicate()) {
    const std::vector<Expr> variables = formula.variables();
    const auto is_vector = [&](Expr variable) { return vectors.contains(variable); };
    return std::any_of(variables.begin(), variables.end(), is_vector) ? Formula() : formula;
  }
  if (formula.is_comparison()) {
    const Expr term = image(formula.term());
    if (!term) return {};
    return formula.kind() == Formula::Kind::every_entry ? Formula::every_entry(term, formula.relation())
                                                        : Formula::some_entry(term, formula.relation());
  }
  std::vector<Formula> parts;
  for (const Formula& part : formula.parts()) parts.push_back(translate(part, image, vectors));
  return formula.kind() == Formula::Kind::all ? Formula::all(std::move(parts)) : Formula::any(std::move(parts));
}

// What a trial translation finds: the literals that survive, and the constant vectors in them.
struct Survey {
  std::vector<Formula> literals;
  std::vector<Expr> constants;
  ExprMap<std::optional<std::vector<Rational>>> values;
};

Survey survey(const Goal& goal, const std::vector<Expr>& variables) {
  Survey found;
  const auto stand_in = [&](std::size_t number) { return goal.fresh_variable("trial" + std::to_string(number), {2}); };
  SpanFrame frame{variables[0].shape(), {}, {}, goal.graph().constant(1)};
  for (const Expr variable : variables) frame.variables.emplace(variable, stand_in(frame.variables.size()));
  frame.coordinates_of_constant = [&](Expr constant) {
    if (!found.values.contains(constant)) found.values.emplace(constant, exact_values(constant));
    if (!found.values.at(constant)) return Expr();
    const auto position = static_cast<std::size_t>(std::find(found.constants.begin(), found.constants.end(), constant) -
                                                   found.constants.begin());
    if (position == found.constants.size()) found.constants.push_back(constant);
    require(position <= 4 * max_constants, "there are too many constant vectors");
    return stand_in(variables.size() + position);
  };
  for (std::size_t i = goal.literals().size(); i-- > 0;) {
    const std::size_t constants_before = found.constants.size();
    SpanImage image(frame);
    if (translate(goal.literals()[i], image, frame.variables).is_true()) {
      require(!found.literals.empty(), "the last literal is not a condition on inner products");
      found.constants.resize(constants_before);
    } else {
      found.literals.push_back(goal.literals()[i]);
    }
  }
  std::reverse(found.literals.begin(), found.literals.end());
  return found;
}

Expr constant_vector(Graph& graph, std::vector<Rational> values, std::size_t size, const Rational& padding = {}) {
  values.resize(size, padding);
  return graph.data(Block(std::move(values)), {size});
}

}  // namespace

void OrthogonalBasis::extend(std::vector<Rational> vector) {
  const std::vector<Rational> along = coordinates(vector);
  for (std::size_t k = 0; k < along.size(); ++k) {
    for (std::size_t i = 0; i < vector.size(); ++i) vector[i] -= along[k] * vectors[k][i];
  }
  const Rational weight = inner_product(vector, vector);
  if (weight.is_zero()) return;
  const auto bits = [](const Rational& integer) { return static_cast<int>(integer.bit_size()); };
  const Rational length =
      exact_root(weights.empty() ? weight : weight / weights[0], 2)
          .value_or(ldexp(Rational(1), (bits(weight.numerator()) - bits(weight.denominator())) / 2));
  for (Rational& entry : vector) entry /= length;
  vectors.push_back(std::move(vector));
  weights.push_back(weight / square(length));
}

std::vector<Rational> OrthogonalBasis::coordinates(const std::vector<Rational>& vector) const {
  std::vector<Rational> along;
  for (std::size_t k = 0; k < vectors.size(); ++k) along.push_back(inner_product(vector, vectors[k]) / weights[k]);
  return along;
}

SpanReduction reduce_to_span(const Goal& goal, const Step& step) {
  Graph& graph = goal.graph();
  const std::vector<Expr> variables = chosen_variables(goal, step);
  const Survey found = survey(goal, variables);
  OrthogonalBasis basis;
  for (const Expr constant : found.constants) {
    graph.deadline.check();
    basis.extend(*found.values.at(constant));
    require(basis.vectors.size() <= max_constants, "the constant vectors span too many dimensions");
  }
  // With the first weight for every further direction, a ball about one constant vector stays a ball.
  const Rational weight = basis.weights.empty() ? Rational(1) : basis.weights[0];
  const std::size_t rank = basis.vectors.size(), size = std::min(rank + variables.size(), variables[0].size());
  const bool uniform =
      std::all_of(basis.weights.begin(), basis.weights.end(), [&](const Rational& w) { return w == weight; });
  SpanFrame frame{variables[0].shape(),
                  {},
                  {},
                  uniform ? graph.constant(weight) : constant_vector(graph, basis.weights, size, weight)};
  std::vector<Expr> coordinates;
  for (const Expr variable : variables) {
    std::vector<std::uint32_t> positions(std::min(rank + coordinates.size() + 1, size));
    std::iota(positions.begin(), positions.end(), 0U);
    const Expr own = goal.fresh_variable("span" + std::to_string(coordinates.size()), {positions.size()});
    coordinates.push_back(own);
    frame.variables.emplace(variable, positions.size() == size ? own : scatter(own, positions, {size}));
  }
  frame.coordinates_of_constant = [&](Expr constant) {
    if (std::find(found.constants.begin(), found.constants.end(), constant) == found.constants.end()) return Expr();
    return constant_vector(graph, basis.coordinates(*found.values.at(constant)), size);
  };
  SpanImage image(frame);
  Goal reduced(graph, translate(Formula::all(found.literals), image, frame.variables));
  return {std::move(reduced), std::move(basis), std::move(coordinates), weight};
}

// Sound because Gram-Schmidt on the constants and then on the vectors of a solution gives an orthogonal basis in which
// the j-th variable needs only j further directions, each of any length that we like. Linear combinations and inner
// products are the same in those coordinates, so they solve the subgoal.
std::vector<Goal> span_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  return {reduce_to_span(goal, step).goal};
}

// Sound because the inner products of a solution's vectors solve the subgoal: the variables themselves serve as the
// basis, which need not be independent, and the added conditions hold for any two vectors.
std::vector<Goal> gram_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  Graph& graph = goal.graph();
  const std::vector<Expr> variables = chosen_variables(goal, step);
  const Survey found = survey(goal, variables);
  require(found.constants.empty(), "a constant vector occurs");
  const std::size_t size = variables.size();
  SpanFrame frame{variables[0].shape(), {}, [](Expr) { return Expr(); }, {}};
  std::vector<Expr> products;
  for (std::size_t i = 0; i < size; ++i) {
    std::vector<Rational> unit(size);
    unit[i] = 1;
    frame.variables.emplace(variables[i], constant_vector(graph, std::move(unit), size));
    for (std::size_t j = 0; j < size; ++j) {
      products.push_back(
          goal.fresh_variable("gram" + std::to_string(std::min(i, j)) + "_" + std::to_string(std::max(i, j))));
    }
  }
  frame.metric = stack(std::move(products), {size, size});
  SpanImage image(frame);
  const Formula translated = translate(Formula::all(found.literals), image, frame.variables);

  // Coordinates may divide by scalars, and are defined at a solution only if their literal is a plain comparison.
  std::vector<Formula> literals;
  SpanImage certain(frame);
  for (const Formula& literal : found.literals) {
    if (literal.kind() == Formula::Kind::every_entry) static_cast<void>(certain(literal.term()));
  }
  for (const auto& [u, v] : certain.pairs()) {
    const Expr first = term_of(image.inner(u, u)), second = term_of(image.inner(v, v));
    literals.push_back(is_nonnegative(first) && is_nonnegative(second));
    if (u != v) literals.push_back(is_nonnegative(first * second - square(term_of(image.inner(u, v)))));
  }
  literals.push_back(translated);
  return {Goal(graph, Formula::all(std::move(literals)))};
}

}  // namespace basin
