// Convex sets: their built-ins, their operators, and variables that range over them.
#include "expr/build.hpp"
#include "language/builtins.hpp"

namespace basin {
namespace {

Value unsupported(const Call& call) { call.fail("sets are not supported"); }

Value tangent(const Call& call) {
  if (call[1].is<SetPointer>()) return unsupported(call);
  const Expr q = call[0].array();
  const Expr v = call[1].array();
  return v - dot(q, v) * q;
}

}  // namespace

std::vector<Builtin> set_builtins() {
  return {
      {"clarke", "f, x", 2, 2, unsupported}, {"goldstein", "f, x, delta", 3, 3, unsupported},
      {"hull", "points", 1, 1, unsupported}, {"support", "S, w", 2, 2, unsupported},
      {"subset", "S, T", 2, 2, unsupported}, {"hausdorff", "S, T", 2, 2, unsupported},
      {"tangent", "q, v", 2, 2, tangent},
  };
}

Value operate_on_sets(const Call& call) { return unsupported(call); }

Condition compare_sets(const Call& call) { call.fail("sets are not supported"); }

Variable variable_in_set(const Call& call, const std::string& /*name*/, const std::optional<Shape>& /*shape*/) {
  call.fail("sets are not supported");
}

}  // namespace basin
