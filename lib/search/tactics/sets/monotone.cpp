#include "search/tactics/sets/monotone.hpp"

#include <cmath>

#include "clarke/nearest.hpp"
#include "clarke/predicates.hpp"
#include "clarke/scatter.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "kernel/regions.hpp"
#include "kernel/rules/sets/rules.hpp"
#include "linalg/dense.hpp"

namespace basin::set_search {
namespace {

using Boxes = ExprMap<std::vector<BigInterval>>;

// The modulus for which the conclusion is a multiple of the convexity gap, if samples suggest that there is one.
std::optional<Rational> modulus_in_conclusion(const Goal& goal, const Step& step, const Boxes& boxes) {
  constexpr std::size_t samples = 8;
  const Formula& last = goal.literals().back();
  if (!last.is_comparison() || !last.term().shape().is_scalar()) return std::nullopt;
  const Expr plain = set_rules::convexity_gap(goal, Step(step).set("modulus", 0));
  const Expr strong = set_rules::convexity_gap(goal, Step(step).set("modulus", 1));
  Matrix<double> parts(samples, 2);
  std::vector<double> claimed;
  clarke::Scatter scatter;
  for (std::size_t k = 0; k < samples; ++k) {
    Evaluator<double> evaluate;
    for (const Expr variable : goal.variables()) {
      std::vector<double> values = scatter.vector(variable.size());
      for (std::size_t i = 0; i < values.size(); ++i) {
        const Interval range = boxes.at(variable)[i].to_interval();
        const double width = range.upper() - range.lower();
        if (std::isfinite(width)) values[i] = range.midpoint() + values[i] * width / 2;
      }
      evaluate.bind(variable, std::move(values));
    }
    parts(k, 0) = evaluate(plain).front();
    parts(k, 1) = evaluate(strong).front() - parts(k, 0);
    claimed.push_back(-evaluate(last.term()).front());
    if (!std::isfinite(parts(k, 1) + claimed.back())) return std::nullopt;
  }
  const std::vector<double> fit = least_squares(parts, claimed),
                            misfit = clarke::plus(claimed, multiply(parts, fit), -1);
  if (!(fit[0] > 0) || clarke::inner_product(misfit, misfit) > 1e-20 * clarke::inner_product(claimed, claimed))
    return std::nullopt;
  return clarke::simplified({fit[1] / fit[0]}, 1e-11).front().rational();
}

// A box a little larger than the ranges of both points, if those are bounded.
void set_box(Step& step, const Boxes& boxes, Expr here, Expr there) {
  Evaluator<BigInterval> evaluate;
  for (const auto& [variable, ranges] : boxes) evaluate.bind(variable, ranges);
  std::vector<Rational> lower, upper;
  for (std::size_t i = 0; i < here.size(); ++i) {
    const BigInterval first = evaluate(here)[i], range = hull(first, evaluate(there)[i]);
    if (!range.exact_lower() || !range.exact_upper()) return;
    const Rational low = *range.exact_lower(), high = *range.exact_upper(), margin = ldexp(high - low, -16);
    lower.push_back(shortest_decimal_between(low - 2 * margin, low - margin));
    upper.push_back(shortest_decimal_between(high + margin, high + 2 * margin));
  }
  step.set("lower", std::move(lower)).set("upper", std::move(upper));
}

// Each with its other point: those of later subgradients of the same function, or else the variables that fit.
std::vector<std::pair<Step, Expr>> pairings(const Goal& goal, std::size_t literal, const Membership& own) {
  std::vector<std::pair<Step, Expr>> found;
  const Step step = Step("monotone").set("literal", literal);
  for (std::size_t i = literal + 1; i < goal.literals().size(); ++i) {
    const auto* other = goal.literals()[i].predicate_as<Membership>();
    if (other != nullptr && goal.literals()[i].kind() == Formula::Kind::holds &&
        other->set.kind() == ConvexSet::Kind::clarke && other->set.function().body == own.set.function().body) {
      found.emplace_back(Step(step).set("partner", i), other->set.point());
    }
  }
  if (!found.empty()) return found;
  for (std::size_t i = 0; i < goal.variables().size(); ++i) {
    const Expr variable = goal.variables()[i];
    if (variable.shape() == own.set.shape() && variable != own.element && variable != own.set.point()) {
      found.emplace_back(Step(step).set("toward", i), variable);
    }
  }
  return found;
}

// For an inequality that pairs the subgradient at z with a multiple of z - p, where p is constant.
std::optional<Step> pairing_step(const Goal& goal, std::size_t literal, const Membership& own) {
  const Formula& last = goal.literals().back();
  if (!last.is_comparison() || !last.term().shape().is_scalar() || own.element.op() != Op::variable)
    return std::nullopt;
  std::vector<Addend> varying = addends_of(gradient(last.term(), own.element));
  std::erase_if(varying, [](const Addend& addend) { return addend.rest.is_constant(); });
  if (varying.size() != 1 || varying.front().rest != own.set.point() || varying.front().factor.sign() > 0)
    return std::nullopt;
  return Step("member_pairing").set("literal", literal).set("scale", -varying.front().factor);
}

}  // namespace

std::vector<Step> monotone_steps(const Goal& goal, std::size_t literal) {
  const Membership& own = *goal.literals()[literal].predicate_as<Membership>();
  if (own.set.kind() != ConvexSet::Kind::clarke) return {};
  std::vector<Step> steps;
  if (auto step = pairing_step(goal, literal, own)) steps.push_back(std::move(*step));
  for (auto& [step, there] : pairings(goal, literal, own)) {
    for (const int prefers_convex : {0, 1}) steps.push_back(Step(step).set("prefers_convex", prefers_convex));
    const Boxes boxes = enclose_variables(goal, Arithmetic<BigInterval>());
    if (const auto modulus = modulus_in_conclusion(goal, step, boxes)) {
      set_box(step, boxes, own.set.point(), there);
      steps.push_back(step.set("modulus", *modulus));
    }
  }
  return steps;
}

}  // namespace basin::set_search
