#include "kernel/rules/structure/mean_value.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "expr/identity.hpp"
#include "expr/singularities.hpp"
#include "kernel/regions.hpp"
#include "kernel/spectral/combination.hpp"
#include "kernel/spectral/frame.hpp"

namespace basin {
namespace {

constexpr std::size_t max_cost_to_expand = 2000;

/// The moving point w runs from the fixed point z along h = w - z, of which `direction` is a multiple.
struct Segment {
  Expr fixed, moving, direction;

  [[nodiscard]] Expr rate_of(Expr array) const { return derivative_along({&array, 1}, moving, direction).front(); }

  void require_zero_at_start(Expr array) const {
    const Expr there = substitute(array, {{moving, fixed}});
    if (spectral::terms_of(spectral::normal_form(there)).empty()) return;
    require(scalar_cost({&there, 1}) <= max_cost_to_expand &&
                std::ranges::all_of(entries(there), [](Expr entry) { return is_identically_zero(entry, 100'000); }),
            "a term is not shown to vanish where the two points meet");
  }

  [[nodiscard]] bool is_free_of_start(const Formula& formula) const {
    return std::ranges::count(formula.variables(), fixed) == 0;
  }
};

// Each factor vanishes at w = z, so it is the mean of its derivative along h. An inner product with a factor whose
// derivative is constant is linear in the other. A square is at most the mean of the squares.
// So the slack is at least the mean of this form.
Expr form_in_slopes(Expr slack, const Segment& segment) {
  std::vector<Expr> addends;
  for (const auto& [part, factor] : spectral::terms_of(slack)) {
    const auto [multiple, rest] = spectral::without_factors(part);
    const Expr product = rest.op() == Op::sum ? rest.operand() : rest;
    const bool is_square = product.op() == Op::power && product.index() == 2;
    require(is_square || product.op() == Op::multiply, "an addend is not an inner product");
    for (const Expr operand : product.operands()) segment.require_zero_at_start(operand);
    const Expr left = segment.rate_of(product.operands().front()), right = segment.rate_of(product.operands().back());
    require(!mentions(left, segment.fixed) && !mentions(right, segment.fixed), "a factor is not a difference");
    const bool is_linear = !mentions(left, segment.moving) || !mentions(right, segment.moving);
    require(is_linear || (is_square && certain_sign(factor * multiple, 256) == -1),
            "an addend is not concave in its differences");
    addends.push_back(factor * multiple * sum(left * right));
  }
  return sum(slack.graph(), addends);
}

// By Taylor's theorem, the slack is half this form somewhere on the segment.
Expr form_in_curvature(Expr slack, const Segment& segment) {
  const Expr slope = gradient(slack, segment.moving);
  segment.require_zero_at_start(slack);
  segment.require_zero_at_start(slope);
  return dot(segment.direction, segment.rate_of(slope));
}

/// The literals that hold all along the segment: those about neither end, and convex ones that both ends satisfy.
Formula conditions_between(const Goal& goal, const Segment& segment) {
  const std::vector<Ball> balls = balls_of(goal);
  const auto literals = goal.literals().first(goal.literals().size() - 1);
  std::vector<Formula> kept;
  for (std::size_t i = 0; i < literals.size(); ++i) {
    const Formula& literal = literals[i];
    if (!segment.is_free_of_start(literal)) continue;
    if (std::ranges::count(literal.variables(), segment.moving) != 0) {
      if (literal.kind() != Formula::Kind::every_entry) continue;
      const bool is_convex =
          (literal.relation() != Relation::nonzero && is_affine(literal.term(), segment.moving)) ||
          std::ranges::any_of(balls, [&](const Ball& ball) { return ball.literal == i && !ball.is_sphere; });
      const Formula at_start = literal.substitute({{segment.moving, segment.fixed}});
      if (!is_convex || std::ranges::count(literals, at_start) == 0) continue;
    }
    kept.push_back(literal);
  }
  return Formula::all(std::move(kept));
}

// A subgoal says nothing about points where its terms have no value, so a pole between the ends is ruled out here.
template <class T>
void require_defined_between(const Goal& goal, Expr slack, const Segment& segment, const Arithmetic<T>& arithmetic) {
  ExprMap<std::vector<T>> boxes = enclose_variables(goal, arithmetic);
  std::vector<T>& moving = boxes.at(segment.moving);
  for (std::size_t i = 0; i < moving.size(); ++i) moving[i] = hull(moving[i], boxes.at(segment.fixed)[i]);
  Evaluator<T> evaluate(arithmetic);
  for (auto& [variable, box] : boxes) evaluate.bind(variable, std::move(box));
  require(evaluate(slack).front().defined(), "the conclusion may have no value between the two points");
}

}  // namespace

Expr mean_value_direction(const Goal& goal, Expr moving) {
  return moving.size() == 1 ? goal.graph().constant(1, moving.shape()) : goal.fresh_variable("u", moving.shape());
}

// Both forms are 0 for h = 0, so a negative slack makes one negative at some point of the segment, and for h / |h|.
// Without singularities a function is analytic there between finitely many kinks, at which it is continuous. That is
// enough to integrate a first derivative. A second one needs the kinks gone too.
std::vector<Goal> mean_value_rule(const Goal& goal, const Step& step, Precision precision) {
  const auto variables = goal.variables();
  const Expr fixed = variables[step.index("fixed", variables.size())],
             moving = variables[step.index("moving", variables.size())];
  require(fixed != moving && fixed.shape() == moving.shape(), "the rule needs two variables of one shape");
  const Formula& last = goal.literals().back();
  require(spectral::is_scalar_inequality(last) && last.relation() == Relation::positive,
          "the conclusion is not a scalar inequality that allows equality");
  const bool is_second_order = step.index("order", 3) == 2;
  const Segment segment{fixed, moving, mean_value_direction(goal, moving)};
  const Expr slack = -spectral::without_norms(last.term());
  const Expr form = is_second_order ? form_in_curvature(slack, segment) : form_in_slopes(slack, segment);

  std::vector<Formula> cases = is_second_order ? irregularities_of({moving, slack}) : singularities_of({moving, slack});
  cases.push_back(is_zero(sqnorm(segment.direction) - 1) && is_positive(-form));
  require(std::ranges::all_of(cases, [&](const Formula& one) { return segment.is_free_of_start(one); }),
          "the derivatives depend on the fixed point");
  with_arithmetic(precision,
                  [&](const auto& arithmetic) { require_defined_between(goal, slack, segment, arithmetic); });
  const Formula between = conditions_between(goal, segment);
  std::vector<Goal> subgoals;
  for (const Formula& one : cases) subgoals.emplace_back(goal.graph(), between && one);
  return subgoals;
}

}  // namespace basin
