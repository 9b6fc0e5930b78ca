#include "search/tactics/logic.hpp"

#include <algorithm>

#include "expr/evaluate.hpp"
#include "expr/function_predicates.hpp"
#include "expr/identity.hpp"
#include "kernel/rules/logic.hpp"
#include "search/tactic.hpp"

namespace basin {
namespace {

/// The conclusion if it has cases; otherwise the shortest disjunction.
std::optional<std::size_t> literal_to_split(const Goal& goal) {
  const auto literals = goal.literals();
  std::optional<std::size_t> best;
  std::size_t fewest = 0;
  for (std::size_t i = literals.size(); i-- > 0;) {
    const Formula& literal = literals[i];
    const bool is_any = literal.kind() == Formula::Kind::any, is_some = literal.kind() == Formula::Kind::some_entry;
    const bool is_unequal =
        literal.is_comparison() && literal.relation() == Relation::nonzero && literal.term().size() == 1;
    if (i + 1 == literals.size() && !literal.is_false() && (is_any || is_some || is_unequal)) return i;
    const std::size_t count = is_any ? literal.parts().size() : is_some ? literal.term().size() : 0;
    if (count != 0 && (!best || count < fewest)) best = i, fewest = count;
  }
  return best;
}

/// One pass in doubles over whole arrays, which spares most goals their expansion into terms.
bool is_nonzero_at_sample(Expr expr, double scale) {
  const UpwardRounding rounding;
  Evaluator<Interval> evaluate;
  for (const Expr variable : variables_of(expr)) {
    std::vector<Interval> values;
    for (std::size_t i = 0; i < variable.size(); ++i)
      values.push_back(Interval::exactly(scale * sample_value(variable, i).to_interval().lower()));
    evaluate.bind(variable, std::move(values));
  }
  const std::vector<Interval>& values = evaluate(expr);
  return std::any_of(values.begin(), values.end(), [](const Interval& x) { return x.defined() && !contains(x, 0); });
}

}  // namespace

Outcome evaluate_tactic(Solver& solver, const Goal& goal, Effort effort) {
  // One pass over large data is not free, and a claim of that size is seldom settled by it.
  if (static_cast<double>(goal.scalar_cost()) > effort.operations()) return Outcome::needs_effort();
  return solver.apply(goal, Step("evaluate"), effort);
}

Outcome identity_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.literals().empty() || goal.scalar_cost() > max_scalar_cost) return Outcome::exhausted();
  const Formula& last = goal.literals().back();
  if (!last.is_comparison() || satisfies(0, last.relation())) return Outcome::exhausted();
  if (100 * static_cast<double>(goal.scalar_cost()) > effort.operations()) return Outcome::needs_effort();
  // The second sample serves where the term has a value only near 0.
  if (is_nonzero_at_sample(last.term(), 1) || is_nonzero_at_sample(last.term(), 1.0 / 64)) return Outcome::exhausted();
  return solver.apply(goal, Step("identity").set("literal", goal.literals().size() - 1), effort);
}

Outcome somewhere_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.formula().predicate_as<Somewhere>() == nullptr) return Outcome::exhausted();
  return solver.apply(goal, Step("somewhere"), effort);
}

bool has_cases(const Goal& goal) { return literal_to_split(goal).has_value(); }

Outcome cases_tactic(Solver& solver, const Goal& goal, Effort effort) {
  const auto literal = literal_to_split(goal);
  return literal ? solver.apply(goal, Step("cases").set("literal", *literal), effort) : Outcome::exhausted();
}

Outcome signs_tactic(Solver& solver, const Goal& goal, Effort effort) {
  constexpr int delay = 2;
  for (std::size_t i = 0; i < goal.literals().size(); ++i) {
    if (alternatives(goal.literals()[i]).empty()) continue;
    if (effort.level < delay) return Outcome::needs_effort();
    return solver.apply(goal, Step("cases").set("literal", i), {effort.level - 1});
  }
  return Outcome::exhausted();
}

}  // namespace basin
