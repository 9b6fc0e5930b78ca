// Statements about a function, and its critical points.
#include <fmt/core.h>

#include <algorithm>

#include "expr/build.hpp"
#include "expr/critical_point.hpp"
#include "expr/derivative.hpp"
#include "expr/function_predicates.hpp"
#include "language/builtins/builtins.hpp"
#include "language/meaning/differentiability.hpp"

namespace basin {
namespace {

using OnRegion = RegionProperty::Type;
using AtPoint = PointProperty::Type;

ScalarFunction with_domain(const Abstraction& function) {
  std::vector<Formula> hazards;
  for (const Hazard& hazard : function.hazards) hazards.push_back(hazard.possible);
  return {function.parameter, function.body, Formula::any(std::move(hazards))};
}

Value find_critical_point(const Call& call) {
  const Expr guess = call[1].constant();
  try {
    return critical_point(with_domain(call.function(0, guess.shape())), guess);
  } catch (const NoCriticalPoint& error) {
    call.fail(error.what());
  }
}

std::vector<Formula> assumptions_on(const Call& call, Expr symbol) {
  std::vector<Formula> assumptions = conjuncts_of(call.elaborator.scope().assumptions());
  std::erase_if(assumptions, [&](const Formula& assumption) {
    const std::vector<Expr> variables = assumption.variables();
    return std::find(variables.begin(), variables.end(), symbol) == variables.end();
  });
  return assumptions;
}

Formula whole_region(const Call& call, const Variable& variable) {
  return variable.constraint && Formula::all(assumptions_on(call, variable.symbol));
}

Formula region_at(const Call& call, const Variable& variable, Expr point) {
  return whole_region(call, variable).substitute({{variable.symbol, point}});
}

/// A parameter to range over the region. The region may itself hold a statement that binds one of this name.
Expr parameter_for(const Call& call, const Variable& variable, std::string name) {
  const std::vector<Expr> taken = variables_of(whole_region(call, variable).expressions());
  while (std::any_of(taken.begin(), taken.end(), [&](Expr other) { return other.name() == name; })) name += "'";
  return call.graph().variable(name, variable.symbol.shape());
}

Expr anywhere_for(const Variable& variable) {
  return variable.symbol.graph().variable(variable.symbol.name() + "#anywhere", variable.symbol.shape());
}

Formula is_convex_set(const Call& call, const Variable& variable) {
  for (const Hazard& hazard : call.elaborator.scope().hazards_when_moved(variable)) {
    call.elaborator.needs().add({hazard.possible.substitute({{variable.symbol, anywhere_for(variable)}}),
                                 Formula::truth(false), hazard.term, hazard.reason});
  }
  const Expr parameter = parameter_for(call, variable, variable.symbol.name() + "#set");
  return has_property(OnRegion::convex_set, {parameter, call.graph().constant(0)},
                      region_at(call, variable, parameter));
}

/// The function must be defined on the whole region. The variable itself can show where it is not, unless an `implies`
/// keeps the variable away from there.
void record_on_region(const Call& call, const Abstraction& function, const Variable& variable) {
  const Expr anywhere = anywhere_for(variable);
  const auto in_region = [&](const Formula& fault) {
    return region_at(call, variable, anywhere) && fault.substitute({{function.parameter, anywhere}});
  };
  for (Hazard hazard : function.hazards) {
    hazard.possible = in_region(hazard.possible);
    if (call.elaborator.is_guarded()) {
      hazard.certain = in_region(hazard.certain);
      hazard.reason += " somewhere in the region of " + variable.symbol.name();
    } else {
      hazard.certain = hazard.certain.substitute({{function.parameter, variable.symbol}});
    }
    call.elaborator.needs().add(std::move(hazard));
  }
  if (assumptions_on(call, variable.symbol).empty()) return;
  const Formula dented = !is_convex_set(call, variable);
  call.record(dented, dented, fmt::format("the region of {} is not convex", variable.symbol.name()));
}

Value on_region(const Call& call, OnRegion type, const Rational& factor = 0) {
  const Variable& variable = call.variable(1);
  if (variable.region == Variable::Region::sphere) {
    fail(call[1].span, fmt::format("{} ranges over a sphere, which is not convex", variable.symbol.name()),
         {"use a ball or a box"});
  }
  const Abstraction function = call.function(0, variable.symbol.shape());
  record_on_region(call, function, variable);
  const Expr modulus = factor.is_zero() ? Expr() : call[2].scalar() * factor;
  const Expr parameter = parameter_for(call, variable, function.parameter.name());
  const Expr body = substitute(function.body, {{function.parameter, parameter}});
  return Condition(has_property(type, {parameter, body}, region_at(call, variable, parameter), modulus));
}

Value at_point(const Call& call, AtPoint type) {
  const Expr point = call[1].array();
  const Abstraction function = call.function(0, point.shape());
  call.record_at(function, point);
  if (type == AtPoint::strict_saddle) {
    const Derivative checked = check_derivative(call.elaborator.domains(), function.body,
                                                gradient(function.body, function.parameter), function.parameter);
    const Substitution there = {{function.parameter, point}};
    for (const Fault& fault : {checked.singularity, checked.kink}) {
      call.record(fault.possible.substitute(there), fault.certain.substitute(there),
                  fmt::format("{} has no gradient there", call[0].span.quote()));
    }
  }
  return Condition(has_property(type, with_domain(function), point));
}

}  // namespace

std::vector<Builtin> function_builtins() {
  return {
      {"critical_point", "f, guess", 2, 2, find_critical_point},
      {"convex", "f, z", 2, 2, [](const Call& call) { return on_region(call, OnRegion::convex); }},
      {"strongly_convex", "f, z, mu", 3, 3, [](const Call& call) { return on_region(call, OnRegion::convex, 1); }},
      {"weakly_convex", "f, z, rho", 3, 3, [](const Call& call) { return on_region(call, OnRegion::convex, -1); }},
      {"smooth", "f, z, L", 3, 3, [](const Call& call) { return on_region(call, OnRegion::smooth, 1); }},
      {"quasiconvex", "f, z", 2, 2, [](const Call& call) { return on_region(call, OnRegion::quasiconvex); }},
      {"pseudoconvex", "f, z", 2, 2, [](const Call& call) { return on_region(call, OnRegion::pseudoconvex); }},
      {"convex_set", "z", 1, 1,
       [](const Call& call) -> Value { return Condition(is_convex_set(call, call.variable(0))); }},
      {"local_min", "f, x", 2, 2, [](const Call& call) { return at_point(call, AtPoint::local_min); }},
      {"strict_saddle", "f, x", 2, 2, [](const Call& call) { return at_point(call, AtPoint::strict_saddle); }},
  };
}

}  // namespace basin
