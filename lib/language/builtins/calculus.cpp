// grad and hess.
#include <fmt/core.h>

#include "expr/derivative.hpp"
#include "language/builtins/builtins.hpp"
#include "language/meaning/differentiability.hpp"

namespace basin {
namespace {

// Records where `derivative` is not the derivative of `values`, and returns it without jumps.
Expr checked_derivative(const Call& call, Abstraction& function, Expr values, Expr derivative, const char* noun) {
  const Derivative checked = check_derivative(call.elaborator.domains(), values, derivative, function.parameter);
  const std::string name = call[0].span.quote();
  const auto note = [&](const Fault& fault, const std::string& reason) {
    if (!fault.possible.is_false())
      function.hazards.push_back({fault.possible, fault.certain, call.span.quote(), reason});
  };
  note(checked.singularity, fmt::format("{} has no {} there", name, noun));
  note(checked.kink, fmt::format("{} has no {} at a kink", name, noun));
  return checked.expr;
}

Value differentiate(const Call& call, bool twice) {
  const Expr point = call[1].array();
  if (twice && point.size() * point.size() > limits::array_entries) {
    call.fail(fmt::format("this Hessian is too large: the limit is {} entries", limits::array_entries));
  }
  const std::size_t nodes = call.graph().node_count();
  Abstraction function = call.function(0, point.shape());
  const Expr parameter = function.parameter;
  Expr result = checked_derivative(call, function, function.body, gradient(function.body, parameter), "gradient");
  if (twice) result = checked_derivative(call, function, result, hessian(function.body, parameter), "Hessian");
  call.record_at(function, point);
  result = substitute(result, {{parameter, point}});
  // Each level of grad within grad can multiply the size.
  const std::size_t made = call.graph().node_count() - nodes;
  call.elaborator.charge(call.elaborator.is_abstracting() ? 8 * made : made / 2, call.span);
  return result;
}

}  // namespace

std::vector<Builtin> calculus_builtins() {
  return {
      {"grad", "f, x", 2, 2, [](const Call& call) { return differentiate(call, false); }},
      {"hess", "f, x", 2, 2, [](const Call& call) { return differentiate(call, true); }},
  };
}

}  // namespace basin
