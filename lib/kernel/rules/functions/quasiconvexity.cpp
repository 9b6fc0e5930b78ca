// Rules for quasiconvexity and pseudoconvexity. Both are properties of the function on each segment.
#include <algorithm>

#include "expr/derivative.hpp"
#include "expr/singularities.hpp"
#include "kernel/rules/functions/focus.hpp"

namespace basin::function_rules {
namespace {

using Type = RegionProperty::Type;

const RegionProperty& doubted_property(const Focus& focus) {
  const auto& property = focus.property<RegionProperty>(Formula::Kind::fails);
  require(property.type == Type::quasiconvex || property.type == Type::pseudoconvex,
          "the rule is for quasiconvexity and pseudoconvexity");
  require(!may_jump(property.function), "the function may be discontinuous");
  return property;
}

Formula lacks(Type type, const RegionProperty& property, Expr body) {
  return !has_property(type, {property.function.parameter, body}, property.region);
}

Rational sign_field(const Step& step, std::string_view field) {
  require(abs(step.number(field)) == 1, "a direction must be 1 or -1");
  return step.number(field);
}

/// `direction` times a function of a scalar does not decrease where `where` holds; if `steep`, its slope is positive.
void exclude_descent(const Focus& focus, const ScalarFunction& f, const Rational& direction, const Formula& where,
                     bool steep, Subgoals& subgoals) {
  for (const Formula& place : steep ? irregularities_of(f) : singularities_of(f)) {
    focus.exclude(where && place, subgoals);
  }
  const Expr fall = -direction * gradient(f.body, f.parameter);
  focus.exclude(where && (steep ? is_nonnegative(fall) : is_positive(fall)), subgoals);
}

}  // namespace

// A sum may be scattered among other addends, as in (x + y)^3 + x + y. Then one of its addends is the whole less the
// rest.
Expr in_terms_of(Expr body, Expr node, Expr value) {
  const Expr plain = substitute(body, {{node, value}});
  std::vector<Addend> addends = addends_of(node);
  const auto pivot =
      std::find_if(addends.begin(), addends.end(), [](const Addend& a) { return !a.rest.is_constant(); });
  if (addends.size() < 2 || pivot == addends.end() || !mentions(plain, pivot->rest)) return plain;
  Expr rest = value;
  for (const Addend& addend : addends) {
    if (&addend != &*pivot) rest = rest - addend.factor * addend.rest;
  }
  const Expr replaced = substitute(plain, {{pivot->rest, rest / pivot->factor}});
  return rewrite({&replaced, 1},
                 [](Expr, Expr part) {
                   if (!part.shape().is_scalar() || (part.op() != Op::add && part.op() != Op::subtract)) return part;
                   std::vector<Expr> terms;
                   for (const auto& [factor, term] : addends_of(part)) terms.push_back(factor * term);
                   return sum(part.graph(), terms);
                 })
      .front();
}

Subgoals convexity_suffices(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const RegionProperty& property = doubted_property(focus);
  Subgoals subgoals;
  focus.exclude(lacks(Type::convex, property, property.function.body), subgoals);
  return subgoals;
}

// f = h(q), where q takes an interval of values on which h does not decrease, has the sublevel sets of q. Where h has
// a positive slope, f falls along the directions in which q does; at the least value of q there is nothing to show.
Subgoals monotone_outer(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const RegionProperty& property = doubted_property(focus);
  const Expr parameter = property.function.parameter, value = focus.fresh("s");
  const std::vector<Expr> nodes = dependent_nodes(property.function.body, parameter);
  const Expr node = nodes.at(step.index("inner", nodes.size()));
  require(node.shape().is_scalar(), "the inner function must be a scalar");
  const Rational direction = sign_field(step, "direction");
  const Expr inner = direction * node;
  const ScalarFunction outer{value, in_terms_of(property.function.body, node, direction * value)};
  require(!mentions(outer.body, parameter), "the function depends on more than the inner one");

  const Probe probe(focus, parameter);
  Evaluator<BigInterval> evaluate =
      focus.on_ranges(Arithmetic<BigInterval>{64}, property.region_at(probe.point), probe.point);
  const BigInterval range = evaluate(substitute(inner, {{parameter, probe.point}})).front();
  const bool steep = property.type == Type::pseudoconvex;
  Formula where;
  if (const auto lower = range.exact_lower()) where = is_positive(value - *lower);
  if (const auto upper = range.exact_upper()) {
    where = where && (steep ? is_nonnegative(*upper - value) : is_positive(*upper - value));
  }
  Subgoals subgoals;
  exclude_descent(focus, outer, 1, where, steep, subgoals);
  focus.exclude(lacks(property.type, property, inner), subgoals);
  return subgoals;
}

// The sublevel sets of max(a, b) are intersections. Those of a / b are those of a - s b, which is convex if a is and
// s b is concave. For a, b >= 0 and concave, sqrt(a b) is concave; for a, b > 0 it is enough that their logarithms are.
Subgoals quasiconvex_parts(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const RegionProperty& property = doubted_property(focus);
  const auto [factor, node] = split_factor(property.function.body);
  require(is_binary(node.op()), "the function is not a maximum, a quotient or a product");
  const Probe probe(focus, property.function.parameter);
  Subgoals subgoals;
  const auto everywhere = [&](const Formula& condition) {
    focus.exclude((property.region && !condition).substitute({{property.function.parameter, probe.point}}), subgoals);
  };
  const auto convex = [&](Expr body) { focus.exclude(lacks(Type::convex, property, body), subgoals); };

  if (node.op() == Op::max) {
    require(factor.sign() > 0, "the function is a minimum");
    for (const Expr part : node.operands()) focus.exclude(lacks(property.type, property, part), subgoals);
    return subgoals;
  }
  const Rational flip = sign_field(step, "direction");
  const Expr a = flip * factor * node.operand(0), b = flip * node.operand(1);
  if (node.op() == Op::divide) {
    everywhere(is_positive(b));
    convex(a);
    if (is_affine(b, property.function.parameter)) return subgoals;
    const Rational level = sign_field(step, "level");
    everywhere(is_nonnegative(level * a));
    convex(-level * b);
    return subgoals;
  }
  require(node.op() == Op::multiply, "the function is not a maximum, a quotient or a product");
  const bool by_logarithms = sign_field(step, "level") < 0;
  for (const Expr part : {-a, b}) {
    everywhere(by_logarithms || property.type == Type::pseudoconvex ? is_positive(part) : is_nonnegative(part));
    convex(by_logarithms ? -log(part) : -part);
  }
  return subgoals;
}

// On a segment where f is analytic and curves upward wherever its slope is zero, the slope changes sign at most once,
// and upward.
Subgoals level_curvature(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const RegionProperty& property = doubted_property(focus);
  const Probe probe(focus, property.function.parameter);
  const ScalarFunction f{probe.point, property.function(probe.point)};
  const Formula region = property.region_at(probe.point);
  Subgoals subgoals;
  for (const Formula& irregular : irregularities_of(f)) focus.exclude(region && irregular, subgoals);
  focus.exclude(region && probe.unit_direction() && along_equations(property, probe) && is_zero(probe.slope(f.body)) &&
                    is_nonnegative(-probe.curvature(f.body)),
                subgoals);
  return subgoals;
}

// A continuous function of one variable that falls, then is convex, then rises, has intervals as its sublevel sets.
Subgoals valley(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const RegionProperty& property = doubted_property(focus);
  const Expr parameter = property.function.parameter;
  require(parameter.size() == 1, "the rule is for functions of one variable");
  const bool steep = property.type == Type::pseudoconvex;
  require(!steep || step.numbers("strict").empty(), "pseudoconvexity needs the slope at the ends too");
  const Probe probe(focus, parameter);
  const ScalarFunction f{probe.point, property.function(probe.point)};
  Subgoals subgoals;
  const Formula region = dense_region(focus, property, probe, step, subgoals);
  if (step.numbers("floor").empty()) {
    exclude_descent(focus, f, sign_field(step, "direction"), region, steep, subgoals);
    return subgoals;
  }
  const auto floor = step.numbers("floor", 2);
  require(floor[0] <= floor[1], "the ends of the floor are reversed");
  exclude_descent(focus, f, -1, region && is_positive(floor[0] - probe.point), steep, subgoals);
  exclude_descent(focus, f, 1, region && is_positive(probe.point - floor[1]), steep, subgoals);
  if (floor[0] < floor[1]) {
    const Formula between = is_nonnegative(parameter - floor[0]) && is_nonnegative(floor[1] - parameter);
    focus.exclude(!has_property(Type::convex, property.function, property.region && between), subgoals);
  }
  return subgoals;
}

}  // namespace basin::function_rules
