// The inequalities that subgradients of a convex function satisfy.
#include "clarke/curvature.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "expr/function_predicates.hpp"
#include "expr/singularities.hpp"
#include "kernel/regions.hpp"
#include "kernel/rules/sets/fields.hpp"
#include "kernel/rules/sets/rules.hpp"

namespace basin::set_rules {
namespace {

const Membership& subgradient_at(const Goal& goal, std::size_t literal) {
  const auto& membership = predicate_at<Membership>(goal, literal, Formula::Kind::holds);
  require(membership.set.kind() == ConvexSet::Kind::clarke, "the set is not a subdifferential");
  return membership;
}

// Null if the step names a variable instead.
const Membership* partner_of(const Goal& goal, const Step& step) {
  if (step.numbers("partner").empty()) return nullptr;
  const Membership& partner = subgradient_at(goal, step.index("partner", goal.literals().size()));
  const ScalarFunction own = subgradient_at(goal, literal_of(goal, step)).set.function(),
                       other = partner.set.function();
  require(own.parameter == other.parameter && own.body == other.body, "the functions differ");
  return &partner;
}

Expr other_point(const Goal& goal, const Step& step) {
  if (const Membership* partner = partner_of(goal, step)) return partner->set.point();
  const Expr variable = goal.variables()[step.index("toward", goal.variables().size())];
  require(variable.shape() == subgradient_at(goal, literal_of(goal, step)).set.shape(),
          "the variable has another shape");
  return variable;
}

clarke::ConvexSplit split_of(const ScalarFunction& function, const Step& step) {
  if (!step.numbers("modulus").empty()) {
    const Expr quadratic = step.number("modulus") / 2 * sqnorm(function.parameter);
    return {function.body - quadratic, quadratic};
  }
  const auto split = clarke::split_convex(function, flag(step, "prefers_convex"));
  require(split.has_value(), "the function is not shown to be convex but for a smooth part");
  return *split;
}

// That the function lacks the modulus on a box where it is defined, and that has both points in its interior.
Goal lack_of_convexity(const Goal& goal, const Step& step) {
  const ConvexSet& set = subgradient_at(goal, literal_of(goal, step)).set;
  const ScalarFunction function = set.function();
  require(variables_of(function.body) == std::vector{function.parameter}, "the function has other variables");
  const Arithmetic<BigInterval> arithmetic;
  const std::size_t size = set.shape().size();
  std::vector<BigInterval> box(size, BigInterval::whole());
  Formula region;
  if (!step.numbers("lower").empty()) {
    const auto lower = step.numbers("lower", size), upper = step.numbers("upper", size);
    Evaluator<BigInterval> on_regions(arithmetic);
    for (auto& [variable, ranges] : enclose_variables(goal, arithmetic)) on_regions.bind(variable, std::move(ranges));
    for (std::size_t i = 0; i < size; ++i) {
      for (const Expr point : {set.point(), other_point(goal, step)}) {
        const BigInterval x = on_regions(point)[i];
        require(certainly_positive(x - arithmetic.from(lower[i])) && certainly_positive(arithmetic.from(upper[i]) - x),
                "a point may not be inside the box");
      }
      box[i] = BigInterval::enclosing(lower[i], upper[i], arithmetic.bits);
    }
    region = is_nonnegative(function.parameter - array_of(goal.graph(), clarke::vector_of(lower), set.shape())) &&
             is_nonnegative(array_of(goal.graph(), clarke::vector_of(upper), set.shape()) - function.parameter);
  }
  Evaluator<BigInterval> on_box(arithmetic);
  on_box.bind(function.parameter, std::move(box));
  require(on_box(function.body).front().defined(), "the function may be undefined on the box");
  const Expr modulus = goal.graph().constant(step.number("modulus"));
  return {goal.graph(), !has_property(RegionProperty::Type::convex, function, region, modulus)};
}

}  // namespace

// The subdifferential of a sum with a smooth function is shifted by its gradient. If C is convex on an open set that
// holds x and y, each subgradient u at x has C(y) >= C(x) + u.(y - x). Two such inequalities add up to monotonicity.
Expr convexity_gap(const Goal& goal, const Step& step) {
  const Membership& own = subgradient_at(goal, literal_of(goal, step));
  const Expr parameter = own.set.function().parameter, here = own.set.point(), there = other_point(goal, step);
  const clarke::ConvexSplit split = split_of(own.set.function(), step);
  const ScalarFunction convex{parameter, split.convex}, smooth_slope{parameter, gradient(split.smooth, parameter)};
  const Expr slope = own.element - smooth_slope(here);
  if (const Membership* partner = partner_of(goal, step)) {
    return dot(slope - (partner->element - smooth_slope(there)), here - there);
  }
  return convex(there) - convex(here) - dot(slope, there - here);
}

std::vector<Goal> monotone(const Goal& goal, const Step& step, Precision /*precision*/) {
  std::vector<Formula> parts(goal.literals().begin(), goal.literals().end());
  if (partner_of(goal, step) != nullptr) parts[step.index("partner", parts.size())] = Formula();
  parts[literal_of(goal, step)] = is_nonnegative(convexity_gap(goal, step));
  std::vector<Goal> subgoals;
  if (!step.numbers("modulus").empty()) subgoals.push_back(lack_of_convexity(goal, step));
  subgoals.emplace_back(goal.graph(), Formula::all(std::move(parts)));
  return subgoals;
}

// The last term is rest - k u.d for a scale k > 0. By the same inequality, u.d is at least C(x) - C(x - d) plus the
// slope of the smooth part along d, so the term can only rise.
std::vector<Goal> member_pairing(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::size_t literal = literal_of(goal, step);
  const Membership& own = subgradient_at(goal, literal);
  const Formula& last = goal.literals().back();
  require(last.kind() == Formula::Kind::every_entry && last.term().shape().is_scalar() &&
              (last.relation() == Relation::positive || last.relation() == Relation::nonnegative),
          "the last literal is not a scalar inequality");
  const Expr u = own.element, here = own.set.point(), parameter = own.set.function().parameter;
  require(u.op() == Op::variable && is_affine(last.term(), u), "the inequality is not affine in the subgradient");
  const Expr reach = -gradient(last.term(), u),
             rest = substitute(last.term(), {{u, goal.graph().constant(0, u.shape())}});
  const Rational& scale = step.number("scale");
  require(scale.sign() > 0 && !reach.is(0), "the scale is not positive, or the subgradient does not occur");
  std::vector<Expr> parts;
  for (const auto& [factor, part] : addends_of(here - reach / scale)) parts.push_back(factor * part);
  const Expr there = broadcast_to(sum(goal.graph(), parts), here.shape());
  const clarke::ConvexSplit split = split_of(own.set.function(), Step("member_pairing"));
  const ScalarFunction convex{parameter, split.convex}, smooth_slope{parameter, gradient(split.smooth, parameter)};
  const Expr least = scale * (convex(here) - convex(there)) + dot(smooth_slope(here), reach);
  std::vector<Formula> conditions(goal.literals().begin(), goal.literals().end());
  conditions[literal] = Formula();
  conditions.back() = Formula::every_entry(rest - least, last.relation());
  return {Goal(goal.graph(), Formula::all(std::move(conditions)))};
}

}  // namespace basin::set_rules
