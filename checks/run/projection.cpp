#include "checks/run/projection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/common/options.hpp"
#include "expr/build.hpp"
#include "expr/placing.hpp"
#include "kernel/regions.hpp"

namespace basin {
namespace {

[[noreturn]] void refuse(const Variable& variable) {
  throw UsageError(
      fmt::format("cannot project onto the region of {}: it must be a box, ball or sphere that is constant",
                  variable.symbol.name()));
}

Expr clamped(const Variable& variable, Expr value) {
  const Goal goal(value.graph(), variable.constraint);
  const std::vector<Bound> bounds = bounds_of(goal);
  if (bounds.size() != goal.literals().size()) refuse(variable);
  for (const Bound& bound : bounds) {
    const Expr part = gather(value, bound.positions, bound.value.shape());
    const Expr inside = bound.is_lower ? max(part, bound.value) : min(part, bound.value);
    std::vector<double> is_free(value.size(), 1);
    for (const std::uint32_t position : bound.positions) is_free[position] = 0;
    value = bound.positions.size() == value.size() ? reshape(inside, value.shape())
                                                   : value.graph().data(Block(is_free), value.shape()) * value +
                                                         scatter(inside, bound.positions, value.shape());
  }
  return value;
}

// The projection onto a convex set brings a point no farther from any member. Outside the unit ball, normalising is
// the projection onto that ball.
Projected project_one(const Variable& variable, Expr value, Expr optimum) {
  if (variable.region == Variable::Region::set || variable.constraint.variables().size() > 1) refuse(variable);
  if (variable.region == Variable::Region::sphere)
    return {value / sqrt(sqnorm(value)), is_nonnegative(sqnorm(value) - 1) && is_nonnegative(1 - sqnorm(optimum))};
  const Formula has_optimum = variable.constraint.substitute({{variable.symbol, optimum}});
  if (variable.region != Variable::Region::ball) return {clamped(variable, value), has_optimum};
  const Expr offset = value - variable.centre;
  return {variable.centre + offset * (variable.radius / sqrt(max(sqnorm(offset), square(variable.radius)))),
          has_optimum};
}

}  // namespace

Projected project(const Claim& claim, Expr point, Expr value, Expr optimum) {
  const Substitution values = *placing(point, value), optima = *placing(point, optimum);
  Substitution projected;
  Formula approaches;
  for (const Variable& variable : claim.variables) {
    if (!values.contains(variable.symbol)) continue;
    const Projected part = project_one(variable, values.at(variable.symbol), optima.at(variable.symbol));
    projected.emplace(variable.symbol, part.point);
    approaches = approaches && part.approaches;
  }
  return {substitute(point, projected), approaches};
}

}  // namespace basin
