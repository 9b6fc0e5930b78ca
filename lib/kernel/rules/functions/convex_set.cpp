// The rule for the convexity of a set that is given by conditions.
#include <algorithm>

#include "clarke/predicates.hpp"
#include "expr/derivative.hpp"
#include "expr/singularities.hpp"
#include "kernel/rules/functions/focus.hpp"

namespace basin::function_rules {
namespace {

bool is_plainly_convex(const Formula& condition, Expr parameter) {
  const auto lacks_parameter = [&](const std::vector<Expr>& variables) {
    return std::find(variables.begin(), variables.end(), parameter) == variables.end();
  };
  if (lacks_parameter(condition.variables())) return true;
  if (const auto* membership = condition.predicate_as<Membership>()) {
    return condition.kind() == Formula::Kind::holds && is_affine(membership->element, parameter) &&
           lacks_parameter(membership->set.free_variables());
  }
  return condition.kind() == Formula::Kind::every_entry && condition.relation() != Relation::nonzero &&
         is_affine(condition.term(), parameter);
}

// Let c rise towards the centre wherever it is 0. Then the points between the centre and a point with c >= 0 have
// c > 0. Slide two such points outward from the centre: where the segment between them first touched c = 0, c would
// have a minimum along it, with no slope and nonnegative curvature.
void exclude_dents(const Focus& focus, const ScalarFunction& c, const Formula& before, Expr centre,
                   Subgoals& subgoals) {
  require(!may_jump(c), "the condition may be discontinuous");
  focus.exclude(!focus.defined_instance(before && is_positive(c.body), {{c.parameter, centre}}), subgoals);
  const Probe probe(focus, c.parameter);
  const Expr term = c(probe.point);
  const Formula boundary = before.substitute({{c.parameter, probe.point}}) && is_zero(term);
  for (const Formula& irregular : irregularities_of({probe.point, term}))
    focus.exclude(boundary && irregular, subgoals);
  focus.exclude(boundary && is_nonnegative(dot(gradient(term, probe.point), probe.point - centre)), subgoals);
  focus.exclude(
      boundary && probe.unit_direction() && is_zero(probe.slope(term)) && is_nonnegative(probe.curvature(term)),
      subgoals);
}

}  // namespace

// The affine conditions give a convex set. Each further condition keeps it convex if its term is quasiconcave there.
Subgoals convex_conditions(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const auto& property = focus.property<RegionProperty>(Formula::Kind::fails);
  require(property.type == RegionProperty::Type::convex_set, "the rule is for the convexity of a set");
  const Expr parameter = property.function.parameter;
  Formula before;
  std::vector<Formula> curved;
  for (const Formula& condition : conjuncts_of(property.region)) {
    if (is_plainly_convex(condition, parameter)) {
      before = before && condition;
    } else {
      curved.push_back(condition);
    }
  }
  Subgoals subgoals;
  const auto quasiconvex = [&](Expr term) {
    focus.exclude(!has_property(RegionProperty::Type::quasiconvex, {parameter, term}, before), subgoals);
  };
  for (std::size_t i = 0; i < curved.size(); before = before && curved[i++]) {
    require(curved[i].kind() == Formula::Kind::every_entry && curved[i].relation() != Relation::nonzero,
            "a condition is not an inequality or an equation");
    const bool is_equation = curved[i].relation() == Relation::zero;
    const Expr term = curved[i].term();
    const bool by_boundary = i + 1 == curved.size() && !is_equation && !step.numbers("centre").empty();
    for (std::size_t position = 0; position < term.size(); ++position) {
      const Expr part = entry(term, position);
      if (by_boundary) {
        exclude_dents(focus, {parameter, part}, before, array_field(step, "centre", parameter), subgoals);
        continue;
      }
      quasiconvex(-part);
      if (is_equation) quasiconvex(part);
    }
  }
  return subgoals;
}

}  // namespace basin::function_rules
