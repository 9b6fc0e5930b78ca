#include "kernel/rules/structure/inner_products.hpp"

#include <cmath>

#include "expr/build.hpp"
#include "kernel/rules/algebra/squaring.hpp"
#include "kernel/rules/structure/shift.hpp"
#include "search/tactics/algebra.hpp"
#include "search/tactics/structure.hpp"

namespace basin {
namespace {

// The first shape whose variables have fewer coordinates in their span.
struct SpanPlan {
  std::vector<Rational> indices;
  std::vector<Expr> variables;
  std::optional<SpanReduction> reduction;
  bool gram_exhausted = false;

  explicit SpanPlan(const Goal& goal) {
    for (std::size_t first = 0; first < goal.variables().size() && !reduction; ++first) choose(goal, first);
    gram_exhausted = !reduction || variables.size() < 2 || !reduction->constants.vectors.empty();
  }

  [[nodiscard]] Step step(const char* rule) const { return Step(rule).set("variables", indices); }

  void choose(const Goal& goal, std::size_t first) {
    const Shape& shape = goal.variables()[first].shape();
    if (shape.size() < 2) return;
    indices.clear();
    variables.clear();
    for (std::size_t i = 0; i < goal.variables().size(); ++i) {
      if (goal.variables()[i].shape() != shape) continue;
      if (i < first) return;
      indices.emplace_back(i);
      variables.push_back(goal.variables()[i]);
    }
    try {
      SpanReduction found = reduce_to_span(goal, step("span"));
      if (found.coordinates[0].size() < shape.size()) reduction = std::move(found);
    } catch (const Rejected&) {  // the variables enter in other ways
    }
  }

  // Takes the further directions from the coordinate axes. Their lengths are rounded unless they are rational.
  [[nodiscard]] Point lift(const Point& solution) const {
    OrthogonalBasis basis = reduction->constants;
    const std::size_t size = variables[0].size(), rank = basis.vectors.size();
    for (std::size_t axis = 0; basis.vectors.size() < reduction->coordinates.back().size(); ++axis) {
      std::vector<Rational> unit(size);
      unit[axis] = 1;
      basis.extend(std::move(unit));
    }
    Point point = solution;
    for (std::size_t j = 0; j < variables.size(); ++j) {
      std::vector<Rational> vector(size);
      for (std::size_t k = 0; k < reduction->coordinates[j].size(); ++k) {
        const auto found = solution.find(entry(reduction->coordinates[j], k));
        if (found == solution.end()) continue;
        const Rational ratio = k < rank ? Rational(1) : reduction->weight / basis.weights[k];
        const Rational along =
            found->second * exact_root(ratio, 2).value_or(Rational::from_double(std::sqrt(ratio.to_double())));
        for (std::size_t i = 0; i < size; ++i) vector[i] += along * basis.vectors[k][i];
      }
      for (std::size_t i = 0; i < size; ++i) point[entry(variables[j], i)] = vector[i];
    }
    return point;
  }
};

// The subgoal is a relaxation without bounds, so all but algebra comes a level late.
Outcome try_gram(Solver& solver, const Goal& goal, const Step& step, Effort effort) {
  const Reduction reduction(goal, step);
  const Outcome direct = try_combination(solver, reduction.subgoals()[0], effort);
  if (direct.proof) return reduction.close({*direct.proof});
  return effort.level == 0 ? Outcome::needs_effort() : solver.apply(goal, step, {effort.level - 1});
}

}  // namespace

bool can_shift(const Goal& goal) { return !redundant_variables(goal).empty(); }

Outcome try_shift(Solver& solver, const Goal& goal, Effort effort) {
  return can_shift(goal) ? solver.apply(goal, Step("shift"), effort) : Outcome::exhausted();
}

Outcome try_squaring_sides(Solver& solver, const Goal& goal, Effort effort) {
  if (!as_norm_comparison(goal)) return Outcome::exhausted();
  Outcome outcome = solver.apply(goal, Step("square_sides"), effort);
  outcome.lead = 1;
  return outcome;
}

Outcome try_inner_products(Solver& solver, const Goal& goal, Effort effort) {
  const SpanPlan plan = solver.state<SpanPlan>(goal);
  if (!plan.reduction) return Outcome::exhausted();
  Outcome by_gram = plan.gram_exhausted ? Outcome::exhausted() : try_gram(solver, goal, plan.step("gram"), effort);
  if (by_gram.decided()) return by_gram;
  solver.state<SpanPlan>(goal).gram_exhausted = !by_gram.unfinished;
  Outcome by_span = solver.apply(goal, plan.step("span"), effort,
                                 [&](std::size_t, const Point& solution) { return plan.lift(solution); });
  by_span.unfinished = by_span.unfinished || by_gram.unfinished;
  return by_span;
}

}  // namespace basin
