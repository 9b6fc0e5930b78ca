#include "expr/function_predicates.hpp"

#include <array>

namespace basin {
namespace {

// A predicate that holds a formula lists the formula's expressions as operands, and spells out the rest in its kind.

std::string skeleton_of(const Formula& formula) {
  std::string text = std::to_string(static_cast<int>(formula.kind()));
  if (formula.is_comparison()) return text + std::to_string(static_cast<int>(formula.relation()));
  if (formula.is_predicate()) return text.append("(").append(formula.predicate().kind()).append(")");
  text += "(";
  for (const Formula& part : formula.parts()) text += skeleton_of(part) + ",";
  return text + ")";
}

std::vector<Expr> with_expressions_of(const Formula& formula, std::vector<Expr> found) {
  if (formula.is_comparison()) found.push_back(formula.term());
  if (formula.is_predicate()) {
    for (const Expr operand : formula.predicate().operands()) found.push_back(operand);
  }
  for (const Formula& part : formula.parts()) found = with_expressions_of(part, std::move(found));
  return found;
}

std::vector<Expr> with_bound_variables_of(const Formula& formula, std::vector<Expr> found) {
  if (formula.is_predicate()) {
    for (const Expr variable : formula.predicate().bound_variables()) found.push_back(variable);
  }
  for (const Formula& part : formula.parts()) found = with_bound_variables_of(part, std::move(found));
  return found;
}

std::span<const Expr> take(std::span<const Expr>& rest, std::size_t count) {
  const auto taken = rest.first(count);
  rest = rest.subspan(count);
  return taken;
}

Formula taking_expressions(const Formula& formula, std::span<const Expr>& rest) {
  if (formula.kind() == Formula::Kind::every_entry) return Formula::every_entry(take(rest, 1)[0], formula.relation());
  if (formula.kind() == Formula::Kind::some_entry) return Formula::some_entry(take(rest, 1)[0], formula.relation());
  if (formula.is_predicate()) {
    const Predicate& predicate = formula.predicate();
    const Formula holds = Formula::holds(predicate.with_operands(take(rest, predicate.operands().size())));
    return formula.kind() == Formula::Kind::holds ? holds : !holds;
  }
  std::vector<Formula> parts;
  for (const Formula& part : formula.parts()) parts.push_back(taking_expressions(part, rest));
  return formula.kind() == Formula::Kind::all ? Formula::all(std::move(parts)) : Formula::any(std::move(parts));
}

}  // namespace

std::string RegionProperty::kind() const {
  constexpr std::array names = {"convex", "smooth", "quasiconvex", "pseudoconvex", "convex_set"};
  return std::string(names.at(static_cast<std::size_t>(type))).append(" ").append(skeleton_of(region));
}

std::vector<Expr> RegionProperty::operands() const {
  return with_expressions_of(region, {function.parameter, function.body, modulus});
}

std::vector<Expr> RegionProperty::bound_variables() const {
  return with_bound_variables_of(region, {function.parameter});
}

std::shared_ptr<const Predicate> RegionProperty::with_operands(std::span<const Expr> operands) const {
  const auto own = take(operands, 3);
  return std::make_shared<RegionProperty>(type, ScalarFunction{own[0], own[1]}, taking_expressions(region, operands),
                                          own[2]);
}

std::string PointProperty::kind() const {
  return (type == Type::local_min ? "local_min " : "strict_saddle ") + skeleton_of(function.undefined);
}

std::vector<Expr> PointProperty::operands() const {
  return with_expressions_of(function.undefined, {function.parameter, function.body, point});
}

std::vector<Expr> PointProperty::bound_variables() const {
  return with_bound_variables_of(function.undefined, {function.parameter});
}

std::shared_ptr<const Predicate> PointProperty::with_operands(std::span<const Expr> operands) const {
  const auto own = take(operands, 3);
  const ScalarFunction changed{own[0], own[1], taking_expressions(function.undefined, operands)};
  return std::make_shared<PointProperty>(type, changed, own[2]);
}

std::string Somewhere::kind() const { return "somewhere " + skeleton_of(condition); }

std::vector<Expr> Somewhere::operands() const { return with_expressions_of(condition, variables); }

std::vector<Expr> Somewhere::bound_variables() const { return with_bound_variables_of(condition, variables); }

std::shared_ptr<const Predicate> Somewhere::with_operands(std::span<const Expr> operands) const {
  const auto own = take(operands, variables.size());
  return std::make_shared<Somewhere>(std::vector(own.begin(), own.end()), taking_expressions(condition, operands));
}

Formula has_property(RegionProperty::Type type, const ScalarFunction& function, const Formula& region, Expr modulus) {
  if (!modulus) modulus = function.parameter.graph().constant(0);
  return Formula::holds(std::make_shared<RegionProperty>(type, function, region, modulus));
}

Formula has_property(PointProperty::Type type, const ScalarFunction& function, Expr point) {
  return Formula::holds(std::make_shared<PointProperty>(type, function, point));
}

std::vector<Formula> conjuncts_of(const Formula& formula) {
  if (formula.kind() != Formula::Kind::all) return {formula};
  return {formula.parts().begin(), formula.parts().end()};
}

}  // namespace basin
