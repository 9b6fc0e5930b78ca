#include "kernel/rules/algebra/kink.hpp"

#include <algorithm>

#include "kernel/rules/algebra/terms.hpp"
#include "search/tactics/algebra.hpp"

namespace basin {
namespace {

constexpr int max_kinks = 14;

int count_kinks(const Goal& goal) {
  if (goal.scalar_cost() > max_scalar_cost / 20) return 0;
  const std::size_t count = kinks_of(goal).size();
  return count > max_kinks ? 0 : static_cast<int>(count);
}

Step first_kink() { return Step("kink").set("kink", Rational(0)); }

bool has_kink(Expr term) {
  const std::vector<Expr> nodes = postorder(term);
  return std::any_of(nodes.begin(), nodes.end(), [](Expr node) {
    return !node.is_constant() && (node.op() == Op::abs || node.op() == Op::max || node.op() == Op::sign);
  });
}

// Stops at the first piece that algebra leaves open, so failing costs little.
Outcome prove_pieces(Solver& solver, const Goal& goal, Effort effort) {
  if (Outcome empty = solver.apply(goal, Step("evaluate"), effort); empty.decided()) return empty;
  if (Outcome empty = try_linear_combination(solver, goal, effort); empty.decided()) return empty;
  if (kinks_of(goal).empty()) return try_combination(solver, goal, effort);
  const Reduction cases(goal, first_kink());
  std::vector<Proof> premises;
  for (const Goal& piece : cases.subgoals()) {
    const Outcome outcome = prove_pieces(solver, piece, effort);
    if (!outcome.proof) return Outcome::needs_effort(outcome.unfinished);
    premises.push_back(*outcome.proof);
  }
  return cases.close(std::move(premises));
}

}  // namespace

Outcome try_algebra_on_pieces(Solver& solver, const Goal& goal, Effort effort) {
  const int count = count_kinks(goal);
  if (count == 0 || has_elementary_function(goal)) return Outcome::exhausted();
  if (count > 5 + 2 * effort.level) return Outcome::needs_effort();
  return prove_pieces(solver, goal, {std::max(0, effort.level - 1)});
}

// Each kink doubles the pieces. So they get a level less for every second kink, and many kinks wait for high effort.
// So do kinks that only shape the region.
Outcome try_kinks(Solver& solver, const Goal& goal, Effort effort) {
  const int count = count_kinks(goal);
  if (count == 0) return Outcome::exhausted();
  const int delay = has_kink(goal.atoms().back().term) ? 0 : 3;
  if (effort.level < delay || count > 2 + 2 * (effort.level - delay)) return Outcome::needs_effort();
  return solver.apply(goal, first_kink(), {std::max(0, effort.level - (delay > 0 ? 1 : (count + 1) % 2))});
}

}  // namespace basin
