// Eigenvalue bounds hold near a point of equality even where they fail on the whole region, and splitting does the
// rest.
#include <algorithm>

#include "search/hunt/hunt.hpp"
#include "search/hunt/tight_point.hpp"
#include "search/tactic.hpp"
#include "search/tactics/spectral.hpp"

namespace basin {
namespace {

constexpr std::size_t min_coordinates = 2, max_coordinates = 8;
constexpr int max_shrinkings = 12;

struct CorePlan {
  explicit CorePlan(const Goal& /*goal*/) {}

  std::optional<Reduction> reduction;
  std::optional<Proof> inside;
  int shrinkings = 0;
};

bool is_polynomial(const Goal& goal) {
  const std::vector<Expr> nodes = postorder({&goal.atoms().back().term, 1}, is_leaf_term);
  return std::all_of(nodes.begin(), nodes.end(), [](Expr node) {
    return node.is_constant() || is_leaf_term(node) || node.op() <= Op::multiply || node.op() == Op::power;
  });
}

/// Half the longest side of the box around the region.
std::optional<Rational> reach_of(const Goal& goal) {
  Rational reach;
  for (const Range& range : goal.ranges()) {
    if (!range.is_bounded()) return std::nullopt;
    reach = max(reach, (*range.upper - *range.lower) / 2);
  }
  return reach;
}

/// Looks for the largest ball on which eigenvalue bounds suffice.
void find_core(Solver& solver, const Goal& goal, const Rational& reach, CorePlan& plan) {
  for (; plan.shrinkings < max_shrinkings; ++plan.shrinkings) {
    const Rational radius = round_to_bits(reach * pow(Rational(2, 3), plan.shrinkings + 1), 4);
    const Reduction reduction(goal, Step("core").set("frame", 0).set("radius", radius));
    const Outcome outcome = spectral_proof(solver, reduction.subgoals().front());
    if (!outcome.proof && outcome.unfinished) continue;
    plan.inside = outcome.proof;
    plan.reduction = reduction;
    return;
  }
}

}  // namespace

Outcome core_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.variables().size() != 1 || goal.scalar_cost() > max_scalar_cost) return Outcome::exhausted();
  const std::size_t size = goal.coordinates().size();
  if (size < min_coordinates || size > max_coordinates || is_polynomial(goal)) return Outcome::exhausted();
  // In very few variables, dividing out the zero is quicker where it works.
  if (effort.level < (size <= 3 ? 2 : 1)) return Outcome::needs_effort();
  const std::optional<Rational> reach = reach_of(goal);
  if (!reach || tight_points(solver, goal).empty()) return Outcome::exhausted();
  auto& plan = solver.state<CorePlan>(goal);
  if (!plan.reduction) find_core(solver, goal, *reach, plan);
  if (!plan.inside) return Outcome::exhausted();
  const Outcome outside = solver.attempt(plan.reduction->subgoals().back(), effort);
  if (outside.proof) return plan.reduction->close({*plan.inside, *outside.proof});
  if (outside.witness) return solver.confirm(goal, outside.witness->point(), effort);
  Outcome outcome = Outcome::needs_effort(outside.unfinished);
  outcome.lead = plan.shrinkings < max_shrinkings / 2 ? 2 : 0;
  return outcome;
}

}  // namespace basin
