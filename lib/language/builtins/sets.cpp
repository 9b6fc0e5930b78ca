// Convex sets: their built-ins, their operators, and variables that range over them.
#include <fmt/core.h>

#include "clarke/hausdorff.hpp"
#include "clarke/lipschitz.hpp"
#include "clarke/predicates.hpp"
#include "clarke/real.hpp"
#include "clarke/support.hpp"
#include "expr/build.hpp"
#include "language/builtins/builtins.hpp"

namespace basin {
namespace {

constexpr std::size_t max_set_operands = 4000;

Value set_value(ConvexSet set) {
  if (set.operands().size() > max_set_operands) throw TooLarge("the set is built from too many parts");
  return std::make_shared<const ConvexSet>(std::move(set));
}

// An array stands for the set of itself alone.
ConvexSet as_set(const Operand& operand) {
  return operand.is<Expr>() ? ConvexSet::singleton(operand.array()) : *operand.set();
}

// A plain 0 is the zero of any shape, as in `0 in clarke(f, x)`.
Expr member_like(const Operand& operand, const ConvexSet& set) {
  const Expr array = operand.array();
  return array.shape().is_scalar() && (array.is(0) || set.shape().size() == 1) ? broadcast_to(array, set.shape())
                                                                               : array;
}

void record_hazards(const Call& call, const Abstraction& function, Expr point, const Formula& where) {
  for (const Hazard& hazard :
       clarke::hazards_at({function.parameter, function.body}, function.hazards, point, call.span.quote())) {
    call.elaborator.needs().add({where && hazard.possible, where && hazard.certain, hazard.term, hazard.reason});
  }
}

Value clarke_set(const Call& call) {
  const Expr point = call[1].array();
  const Abstraction function = call.function(0, point.shape());
  record_hazards(call, function, point, Formula());
  return set_value(ConvexSet::clarke({function.parameter, function.body}, point));
}

Value goldstein_set(const Call& call) {
  const Expr point = call[1].array(), radius = call[2].scalar();
  const Formula is_negative = is_positive(-radius);
  if (decide(is_negative) == true) fail(call[2].span, "the radius is negative");
  call.record(is_negative, is_negative, "its radius is negative");
  const Abstraction function = call.function(0, point.shape());
  const Expr nearby = call.graph().variable(function.parameter.name() + "#nearby", point.shape());
  record_hazards(call, function, nearby, is_nonnegative(square(radius) - sqnorm(nearby - point)));
  return set_value(ConvexSet::goldstein({function.parameter, function.body}, point, radius));
}

// The formula for the support of a moving subdifferential has no value where a root vanishes, even if the set has one.
void record_roots(const Call& call, const ConvexSet& set) {
  for (const ConvexSet& part : set.parts()) record_roots(call, part);
  if (set.kind() != ConvexSet::Kind::clarke || set.is_constant()) return;
  call.record(clarke::may_lack_support_formula(set.function(), set.point()), Formula::truth(false),
              "no formula is known for it where a root vanishes");
}

// The value of a measure does not matter where a set is undefined, since the hazard decides the verdict.
template <class Measure>
Value measured(const Call& call, Measure measure) {
  for (const Operand& operand : call.arguments) {
    if (operand.is<SetPointer>()) record_roots(call, *operand.set());
  }
  const auto unknown = [&](const char* reason) {
    call.record(Formula::truth(true), Formula::truth(false), reason);
    return call.graph().constant(0);
  };
  try {
    return measure();
  } catch (const clarke::NotLipschitz&) {
    return unknown("a function is not shown to be locally Lipschitz");
  } catch (const clarke::UnknownSign&) {
    return unknown("it depends on whether a number very close to 0 is 0");
  }
}

Value support(const Call& call) {
  return measured(call, [&] { return clarke::support_of(*call[0].set(), member_like(call[1], *call[0].set())); });
}

Value hausdorff(const Call& call) {
  return measured(call, [&] { return clarke::hausdorff_distance(as_set(call[0]), as_set(call[1])); });
}

Value tangent(const Call& call) {
  if (call[1].is<SetPointer>()) return set_value(ConvexSet::tangent(call[0].array(), *call[1].set()));
  return tangent_part(call[0].array(), call[1].array());
}

}  // namespace

std::vector<Builtin> set_builtins() {
  return {
      {"clarke", "f, x", 2, 2, clarke_set},
      {"goldstein", "f, x, delta", 3, 3, goldstein_set},
      {"hull", "points", 1, 1, [](const Call& call) { return set_value(ConvexSet::hull(call[0].array())); }},
      {"support", "S, w", 2, 2, support},
      {"subset", "S, T", 2, 2,
       [](const Call& call) -> Value { return Condition(is_subset(*call[0].set(), *call[1].set())); }},
      {"hausdorff", "S, T", 2, 2, hausdorff},
      {"tangent", "q, v", 2, 2, tangent},
  };
}

Value operate_on_sets(const Call& call) {
  const Expr minus_one = call.graph().constant(-1);
  if (call.size() == 1) return set_value(ConvexSet::multiple(minus_one, *call[0].set()));
  const bool set_first = call[0].is<SetPointer>();
  const ConvexSet& set = *call[set_first ? 0 : 1].set();
  const Operand& other = call[set_first ? 1 : 0];
  if (call.name == "+" || call.name == "-") {
    const ConvexSet added = other.is<Expr>() ? ConvexSet::singleton(member_like(other, set)) : *other.set();
    const ConvexSet &left = set_first ? set : added, &right = set_first ? added : set;
    return set_value(ConvexSet::sum(left, call.name == "+" ? right : ConvexSet::multiple(minus_one, right)));
  }
  if (call.name == "*") return set_value(ConvexSet::multiple(other.scalar(), set));
  if (call.name == "/" && set_first) {
    return set_value(ConvexSet::multiple(call.checked(Op::divide, -minus_one, other.scalar()), set));
  }
  call.fail(fmt::format("'{}' does not apply to a set", call.name),
            {"sets can be added, subtracted, and multiplied or divided by a number"});
}

Condition compare_sets(const Call& call) {
  if (call.name == "in") {
    if (call[0].is<SetPointer>()) call.fail("a set is not a member of a set", {"write subset(S, T)"});
    return Condition(is_member(member_like(call[0], *call[1].set()), *call[1].set()));
  }
  if (call.name != "==" && call.name != "!=") {
    call.fail(fmt::format("'{}' does not compare sets", call.name), {"write subset(S, T), or compare their supports"});
  }
  if (!call[0].is<SetPointer>() || !call[1].is<SetPointer>()) {
    call.fail("cannot compare a set with an array", {"write v in S, or S == hull([v])"});
  }
  const Formula equal = are_equal(*call[0].set(), *call[1].set());
  return Condition(call.name == "==" ? equal : !equal);
}

Variable variable_in_set(const Call& call, const std::string& name, const std::optional<Shape>& shape) {
  const ConvexSet& set = *call[0].set();
  const Expr symbol = call.graph().variable(name, shape.value_or(set.shape()));
  return {symbol, Variable::Region::set, is_member(symbol, set), {}, {}};
}

}  // namespace basin
