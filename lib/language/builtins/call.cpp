#include "language/builtins/call.hpp"

#include <fmt/core.h>

#include "expr/build.hpp"

namespace basin {

const Variable& Call::variable(std::size_t which) const {
  const Operand& argument = arguments[which];
  const Variable* found = elaborator.scope().find_variable(argument.array());
  if (found == nullptr) basin::fail(argument.span, fmt::format("{} is not a variable", argument.span.quote()));
  return *found;
}

void Call::record(const Formula& possible, const Formula& certain, const std::string& reason) const {
  if (possible.is_false()) return;
  elaborator.charge(8, span);
  elaborator.needs().add({possible, certain, span.quote(), reason});
}

void Call::record_at(const Abstraction& function, Expr point) const {
  const Substitution at{{function.parameter, point}};
  for (const Hazard& hazard : function.hazards) {
    const Formula possible = hazard.possible.substitute(at);
    const Formula certain = hazard.certain == hazard.possible ? possible : hazard.certain.substitute(at);
    elaborator.needs().add({possible, certain, hazard.term, hazard.reason});
  }
}

Expr Call::checked(Op op, Expr a, Expr b) const {
  const Formula undefined = elaborator.domains().undefined(op, a, b);
  if (!undefined.is_false()) record(undefined, undefined, Domains::reason(op));
  return apply_operation(op, a, b, 0);
}

}  // namespace basin
