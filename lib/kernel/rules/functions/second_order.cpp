// Rules that decide local minima and strict saddles by the gradient and the Hessian.
#include <algorithm>

#include "expr/critical_point.hpp"
#include "expr/derivative.hpp"
#include "expr/identity.hpp"
#include "expr/second_order.hpp"
#include "expr/singularities.hpp"
#include "kernel/rules/functions/local_rules.hpp"
#include "linalg/precise.hpp"

namespace basin::function_rules {
namespace {

using Type = PointProperty::Type;
using Kind = Formula::Kind;

/// Holds unless the gradient is zero at the point.
Formula has_slope(const PointProperty& property) {
  if (is_critical_point_of(property.function, property.point)) return Formula::truth(false);
  const ScalarFunction& f = property.function;
  return !is_zero(ScalarFunction{f.parameter, gradient(f.body, f.parameter)}(property.point));
}

/// After these subgoals, the function is defined and analytic around the point.
void exclude_irregularity(const Focus& focus, const PointProperty& property, const Step& step, Subgoals& subgoals) {
  const ScalarFunction& f = property.function;
  focus.exclude(Formula::any(irregularities_of(f)).substitute({{f.parameter, property.point}}), subgoals);
  if (f.undefined.is_false()) return;
  const Expr z = focus.fresh("z", f.parameter.shape());
  focus.exclude(within_radius(z, property.point, step) && f.undefined.substitute({{f.parameter, z}}), subgoals);
}

Expr curvature_at(const PointProperty& property, Expr direction) {
  const SecondOrder derivatives(property.function);
  return dot(direction, substitute(derivatives.curvature, {{property.function.parameter, property.point},
                                                           {derivatives.direction, direction}}));
}

/// The values at the point of the step's affine vector fields, along each of which the function is constant.
std::vector<Expr> symmetries_at(const PointProperty& property, const Step& step) {
  const ScalarFunction& f = property.function;
  Graph& graph = f.body.graph();
  const std::size_t size = f.parameter.size(), length = size * (size + 1);
  const auto numbers = step.numbers("symmetries");
  require(numbers.size() % length == 0, "a symmetry needs a matrix and a vector");
  std::vector<Expr> values;
  for (std::size_t start = 0; start < numbers.size(); start += length) {
    const Expr matrix = constant_array(graph, numbers.subspan(start, size * size), {size, size});
    const Expr shift = constant_array(graph, numbers.subspan(start + size * size, size), {size});
    const Expr field = reshape(matmul(matrix, reshape(f.parameter, {size})) + shift, f.parameter.shape());
    require(is_identically_zero(derivative_along({&f.body, 1}, f.parameter, field).front()),
            "the function is not shown to be constant along a symmetry");
    values.push_back(substitute(field, {{f.parameter, property.point}}));
  }
  return values;
}

template <class T>
bool curves_upward(const PointProperty& property, const Rational& radius, std::span<const Expr> symmetries,
                   const Arithmetic<T>& arithmetic) {
  Evaluator<T> evaluate(arithmetic);
  std::vector<T> box = evaluate(property.point);
  for (T& side : box) side += hull(arithmetic.from(-radius), arithmetic.from(radius));
  const SecondOrder derivatives(property.function);
  SecondOrderEvaluator<T> at(derivatives, arithmetic);
  at.move_to(std::move(box));
  if (!at.is_differentiable()) return false;
  Matrix<T> hessian = at.hessian();
  for (const Expr symmetry : symmetries) {
    const std::vector<T>& v = evaluate(symmetry);
    for (std::size_t i = 0; i < v.size(); ++i) {
      for (std::size_t j = 0; j < v.size(); ++j) hessian(i, j) += v[i] * v[j];
    }
  }
  return certainly_positive_definite(hessian.view());
}

}  // namespace

const Rational& radius_of(const Step& step) {
  require(step.number("radius").sign() > 0, "the radius must be positive");
  return step.number("radius");
}

Formula within_radius(Expr z, Expr centre, const Step& step) {
  return is_nonnegative(z - (centre - radius_of(step))) && is_nonnegative((centre + radius_of(step)) - z);
}

// With no symmetry, f is convex on a box around the point: a zero of its gradient is a minimum, and no saddle.
// Otherwise f is convex on the slice orthogonal to the symmetries, whose flows carry that slice over a neighbourhood
// and keep f.
Subgoals definite_hessian(const Goal& goal, const Step& step, Precision precision) {
  const Focus focus(goal, step);
  const Kind kind = focus.literal().kind();
  const auto& property = focus.property<PointProperty>(kind);
  require((property.type == Type::local_min) == (kind == Kind::fails), "the rule proves a minimum, or denies a saddle");
  require(!focus.has_parameters(), "the function and the point must be constant");
  const std::vector<Expr> symmetries = symmetries_at(property, step);
  const auto test = [&](const auto& arithmetic) {
    return curves_upward(property, radius_of(step), symmetries, arithmetic);
  };
  require(with_arithmetic(precision, test), "the Hessian is not shown to be positive definite around the point");
  Subgoals subgoals;
  if (property.type == Type::local_min) focus.exclude(has_slope(property), subgoals);
  return subgoals;
}

// The sufficient condition for a minimum, and the definition of a strict saddle.
Subgoals second_derivatives(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const Kind kind = focus.literal().kind();
  const auto& property = focus.property<PointProperty>(kind);
  require(property.type == Type::strict_saddle || kind == Kind::fails, "the rule cannot deny a minimum");
  const Probe probe(focus, property.function.parameter);
  Subgoals subgoals;
  exclude_irregularity(focus, property, step, subgoals);
  if (kind == Kind::holds) {
    focus.exclude(
        probe.unit_direction() && !has_slope(property) && is_positive(-curvature_at(property, probe.direction)),
        subgoals);
    return subgoals;
  }
  focus.exclude(has_slope(property), subgoals);
  if (property.type == Type::local_min) {
    focus.exclude(probe.unit_direction() && is_nonnegative(-curvature_at(property, probe.direction)), subgoals);
  } else {
    focus.exclude(is_nonnegative(curvature_at(property, array_field(step, "direction", property.point))), subgoals);
  }
  return subgoals;
}

// At a minimum the slope in any direction is zero and the curvature is nonnegative. At a saddle the slope is zero.
Subgoals downhill(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const auto& property = focus.property<PointProperty>(Kind::holds);
  const ScalarFunction& f = property.function;
  const Expr direction = array_field(step, "direction", property.point);
  Subgoals subgoals;
  exclude_irregularity(focus, property, step, subgoals);
  Formula necessary =
      is_zero(dot(direction, ScalarFunction{f.parameter, gradient(f.body, f.parameter)}(property.point)));
  if (property.type == Type::local_min) necessary = necessary && is_nonnegative(curvature_at(property, direction));
  focus.exclude(necessary, subgoals);
  return subgoals;
}

}  // namespace basin::function_rules
