#include "kernel/rules/logic.hpp"

#include "expr/build.hpp"
#include "expr/function_predicates.hpp"
#include "expr/identity.hpp"
#include "expr/map_leaves.hpp"
#include "kernel/regions.hpp"
#include "kernel/rules/algebra/terms.hpp"
#include "kernel/truth.hpp"

namespace basin {

// Every solution lies in the box. A comparison is replaced by false only where it holds nowhere on the box, and by true
// otherwise; formulas have no negation, so a solution would make the result true.
std::vector<Goal> evaluate_rule(const Goal& goal, const Step& /*step*/, Precision precision) {
  if (goal.formula().is_false()) return {};
  const Formula rest = with_arithmetic(precision, [&](auto arithmetic) {
    Evaluator evaluate(arithmetic);
    for (auto& [variable, box] : enclose_variables(goal, arithmetic)) evaluate.bind(variable, std::move(box));
    PointJudge judge({}, {}, precision);
    return map_leaves(goal.formula(), [&](const Formula& leaf) {
      if (leaf.is_predicate()) return Formula::truth(true);
      const Truth truth = leaf.term().is_constant() ? judge(leaf) : truth_of(evaluate(leaf.term()), leaf);
      return Formula::truth(truth != Truth::no);
    });
  });
  require(rest.is_false(), "evaluation does not contradict the conditions");
  return {};
}

// A term that is zero wherever it is defined is never positive, and never nonzero.
std::vector<Goal> identity_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Formula& literal = goal.literals()[step.index("literal", goal.literals().size())];
  require(literal.is_comparison() && !satisfies(0, literal.relation()), "the literal is not a strict comparison");
  for (const Expr term : entries(literal.term()))
    require(is_identically_zero(term), "the term is not shown to be zero");
  return {};
}

std::vector<Formula> alternatives(const Formula& literal) {
  if (literal.kind() == Formula::Kind::any) return {literal.parts().begin(), literal.parts().end()};
  if (!literal.is_comparison()) return {};
  const Expr term = literal.term();
  if (literal.kind() == Formula::Kind::some_entry) {
    std::vector<Formula> options;
    const bool is_small = scalar_cost({&term, 1}) <= 200'000;
    for (std::size_t i = 0; i < term.size(); ++i) {
      options.push_back(Formula::every_entry(is_small ? entries(term)[i] : entry(term, i), literal.relation()));
    }
    return options;
  }
  if (!term.shape().is_scalar()) return {};
  if (literal.relation() == Relation::nonzero) return {is_positive(term), is_positive(-term)};
  if (literal.relation() == Relation::zero && term.op() == Op::multiply)
    return {is_zero(term.operand(0)), is_zero(term.operand(1))};
  return {};
}

std::vector<Goal> cases_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::size_t literal = step.index("literal", goal.literals().size());
  std::vector<Goal> subgoals;
  for (const Formula& option : alternatives(goal.literals()[literal])) {
    subgoals.push_back(in_place_of(goal, literal, option));
    goal.graph().deadline.check();
  }
  require(!subgoals.empty(), "the literal has no alternatives");
  return subgoals;
}

// With no other literal, nothing else can mention the variables that become free.
std::vector<Goal> somewhere_rule(const Goal& goal, const Step& /*step*/, Precision /*precision*/) {
  const auto* somewhere = goal.formula().predicate_as<Somewhere>();
  require(somewhere != nullptr && goal.formula().kind() == Formula::Kind::holds, "the goal is of another kind");
  return {Goal(goal.graph(), somewhere->condition)};
}

}  // namespace basin
