#include "kernel/exhibit.hpp"

#include <unordered_set>

#include "expr/derivative.hpp"
#include "expr/map_leaves.hpp"
#include "kernel/truth.hpp"

namespace basin {
namespace {

Evaluator<BigInterval> evaluator_on(const Goal& goal, std::span<const BigInterval> box, int bits) {
  Evaluator<BigInterval> evaluate({bits});
  for (const Expr variable : goal.variables()) {
    evaluate.bind(variable, {box.begin(), box.begin() + static_cast<std::ptrdiff_t>(variable.size())});
    box = box.subspan(variable.size());
  }
  return evaluate;
}

bool has_jump(std::span<const Expr> terms) {
  const std::vector<Expr> nodes = postorder(terms);
  return std::any_of(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::sign; });
}

}  // namespace

std::vector<Expr> all_coordinates(const Goal& goal) {
  std::vector<Expr> coordinates;
  for (const Expr variable : goal.variables()) {
    coordinates.insert(coordinates.end(), entries(variable).begin(), entries(variable).end());
  }
  return coordinates;
}

std::vector<Expr> equations_of(const Goal& goal) {
  std::vector<Expr> terms;
  static_cast<void>(map_leaves(goal.formula(), [&](const Formula& leaf) {
    if (leaf.is_comparison() && leaf.relation() == Relation::zero) {
      terms.insert(terms.end(), entries(leaf.term()).begin(), entries(leaf.term()).end());
    }
    return leaf;
  }));
  return terms;
}

// Sound because formulas have no negation: counting a comparison as false can only make the rest harder to satisfy.
// An open comparison is defined at the point, so it holds there once its negation is shown to fail.
Formula check_point(const Goal& goal, const Point& point, Precision precision) {
  PointJudge judge(goal.variables(), point, precision);
  Formula rest = map_leaves(goal.formula(), [&](const Formula& leaf) {
    const Truth truth = leaf.is_predicate() ? Truth::open : judge(leaf);
    return truth == Truth::open ? leaf.substitute(judge.values()) : Formula::truth(truth == Truth::yes);
  });
  require(!rest.is_false(), "a condition does not hold at the point");
  return rest;
}

// Krawczyk's test. With g the equations and C the matrix, x - C g(x) is continuous on the box X and its values lie in
// c - C g(c) + (I - C g'(X)) (X - c). If that is strictly inside X, the map has a fixed point by Brouwer's theorem, and
// C is invertible because I - C g' contracts; so g vanishes there. All other conditions are shown on the whole box.
void check_crossing(const Goal& goal, const Step& step, int bits) {
  const std::vector<Expr> coordinates = all_coordinates(goal), candidates = equations_of(goal);
  const auto values = step.numbers("values", coordinates.size()), radii = step.numbers("radii", coordinates.size());
  std::vector<BigInterval> middle, box;
  std::vector<Expr> moving, equations;
  std::vector<Rational> reach;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    require(radii[i].sign() >= 0, "a radius is negative");
    middle.push_back(BigInterval::enclosing(values[i], bits));
    box.push_back(BigInterval::enclosing(values[i] - radii[i], values[i] + radii[i], bits));
    if (!radii[i].is_zero()) moving.push_back(coordinates[i]), reach.push_back(radii[i]);
  }
  for (const std::size_t which : step.indices("equations", candidates.size())) equations.push_back(candidates[which]);
  const std::size_t size = equations.size();
  require(size == moving.size() && size > 0 && size <= 200, "there must be one moving coordinate for each equation");
  require(!has_jump(equations), "an equation may be discontinuous");
  const auto inverse = step.numbers("inverse", size * size);
  auto at_middle = evaluator_on(goal, middle, bits), on_box = evaluator_on(goal, box, bits);

  std::vector<std::vector<Expr>> jacobian;
  for (const Expr equation : equations) {
    require(on_box(equation).front().defined(), "an equation may be undefined on the box");
    jacobian.push_back(gradient(equation, moving));
  }
  for (std::size_t i = 0; i < size; ++i) {
    const auto mixed = [&](const auto& value_of) {
      BigInterval total;
      for (std::size_t k = 0; k < size; ++k) total += BigInterval::enclosing(inverse[i * size + k], bits) * value_of(k);
      return total;
    };
    BigInterval move = -mixed([&](std::size_t k) { return at_middle(equations[k]).front(); });
    for (std::size_t j = 0; j < size; ++j) {
      const BigInterval slope = mixed([&](std::size_t k) { return on_box(jacobian[k][j]).front(); });
      move += (BigInterval::exactly(i == j ? 1 : 0) - slope) * BigInterval::enclosing(-reach[j], reach[j], bits);
    }
    require(move.defined() && certainly_positive(BigInterval::enclosing(reach[i], bits) - abs(move)),
            "the box is not shown to hold a solution of the equations");
  }

  const std::unordered_set<Expr> solved(equations.begin(), equations.end());
  const Formula rest = map_leaves(goal.formula(), [&](const Formula& leaf) {
    if (leaf.is_predicate()) return Formula::truth(false);
    std::vector<BigInterval> enclosures;
    for (const Expr term : entries(leaf.term()))
      enclosures.push_back(solved.contains(term) ? BigInterval() : on_box(term).front());
    return Formula::truth(truth_of(enclosures, leaf) == Truth::yes);
  });
  require(rest.is_true(), "a condition does not hold on the whole box");
}

}  // namespace basin
