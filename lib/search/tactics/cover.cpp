#include "search/tactics/cover.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/print.hpp"
#include "kernel/ranges.hpp"
#include "kernel/rules/radial.hpp"
#include "kernel/truth.hpp"
#include "search/hunt/hunt.hpp"
#include "search/tactic.hpp"
#include "search/tactics/advisor.hpp"

namespace basin {
namespace {

constexpr std::size_t max_coordinates = 400, max_second_order = 10;
constexpr double operations_per_node = 150;

/// Which atoms and coordinates matter, and how far to expand.
struct Plan {
  explicit Plan(const Goal& goal);

  Step step{"cover"};
  std::size_t dimension = 0;
  double set_up = 0;
  bool has_signs = false;
};

/// A stated bound that every box satisfies cannot close one.
bool is_implied_by_ranges(const Goal& goal, const Atom& atom) {
  if (atom.relation != Relation::nonnegative || postorder({&atom.term, 1}, is_leaf_term).size() > 5) return false;
  const std::vector<Expr> coordinates = coordinates_of(atom.term);
  if (coordinates.size() != 1) return false;
  const auto place = std::find(goal.coordinates().begin(), goal.coordinates().end(), coordinates.front());
  const Range& range = goal.ranges()[place - goal.coordinates().begin()];
  if (is_empty(range)) return false;
  const Tape tape(coordinates, {&atom.term, 1});
  TapeRunner<Interval> runner(tape);
  const UpwardRounding rounding;
  runner.input(0) = enclosing(range, 64).to_interval();
  runner.run();
  return truth_of(runner.output(0), atom.relation) == Truth::yes;
}

bool has_kinked_addend(Expr term) {
  const std::vector<Addend> addends = addends_of(term);
  const std::vector<Expr> nodes = postorder(term);
  return std::any_of(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::sign; }) ||
         std::any_of(addends.begin(), addends.end(), [](const Addend& addend) {
           return addend.factor.sign() < 0 && (addend.rest.op() == Op::abs || addend.rest.op() == Op::max);
         });
}

Plan::Plan(const Goal& goal) {
  std::vector<Rational> atoms, orders, expanded, tangents;
  std::vector<Expr> terms;
  for (std::size_t i = 0; i < goal.atoms().size(); ++i) {
    if (is_implied_by_ranges(goal, goal.atoms()[i])) continue;
    atoms.emplace_back(i);
    terms.push_back(goal.atoms()[i].term);
    const Relation relation = goal.atoms()[i].relation;
    if ((relation == Relation::positive || relation == Relation::nonnegative) && has_kinked_addend(terms.back()))
      tangents.emplace_back(terms.size() - 1);
  }
  // Splitting cannot narrow a sign's value at its kink, nor a Taylor remainder's unknown point.
  std::unordered_set<Expr> varying(terms.begin(), terms.end());
  for (const Expr node : postorder(terms)) {
    has_signs = has_signs || node.op() == Op::sign;
    if (node.op() == Op::multiply && node.operand(0).is(-1) && node.operand(1).is_coordinate()) continue;
    const auto operands = node.op() == Op::sign ? node.operands().first(1) : node.operands();
    varying.insert(operands.begin(), operands.end());
  }
  for (std::size_t i = 0; i < goal.coordinates().size(); ++i) {
    const Expr coordinate = goal.coordinates()[i];
    if (!is_radial_unknown(coordinate) && (varying.contains(coordinate) || varying.contains(-coordinate)))
      expanded.emplace_back(i);
  }
  dimension = expanded.size();
  for (const Expr term : terms) {
    const std::vector<Expr> nodes = postorder(term);
    const auto kinks = std::count_if(nodes.begin(), nodes.end(), [](Expr node) {
      return !node.is_constant() && (node.op() == Op::abs || node.op() == Op::max);
    });
    const std::vector<Addend> addends = addends_of(term);
    const bool is_affine =
        std::all_of(addends.begin(), addends.end(), [](const Addend& addend) { return is_leaf_term(addend.rest); });
    // With many kinks, one or another crosses nearly every box, and second derivatives are of no use there.
    const bool is_curved =
        !is_affine && kinks <= 8 && dimension <= max_second_order && nodes.size() * dimension <= 400'000;
    orders.emplace_back(is_curved ? 2 : 1);
    set_up += operations_per_node * static_cast<double>(nodes.size() * (is_curved ? 6 + 2 * dimension : 5));
  }
  step.set("atoms", std::move(atoms)).set("orders", std::move(orders)).set("expanded", std::move(expanded));
  if (!tangents.empty()) step.set("tangents", std::move(tangents));
}

/// A cover goes on from one level of effort to the next.
struct Covering {
  explicit Covering(const Goal& goal) : plan(goal), advisor(plan.has_signs) {}

  Plan plan;
  LagrangianAdvisor advisor;
  std::optional<Cover> cover;
  double spent = 0;
  std::size_t promising_rounds = 0;
  std::vector<Interval> last_promising;
};

Outcome confirm_in(Solver& solver, const Goal& goal, Box box, Effort effort) {
  Point centre;
  for (std::size_t i = 0; i < box.size(); ++i)
    centre[goal.coordinates()[i]] = Rational::from_double(expansion_point(box[i]));
  return solver.confirm_near(goal, centre, effort);
}

void report(Solver& solver, const Goal& goal, const Cover& cover) {
  // The boxes of a derived goal would mean nothing to the user.
  const auto is_derived = [](Expr variable) { return variable.name().find('#') != std::string::npos; };
  if (std::any_of(goal.variables().begin(), goal.variables().end(), is_derived)) return;
  Progress progress{cover.share_closed(), cover.boxes_examined(), {}, {}};
  const std::vector<Interval> rest = cover.open_hull();
  for (std::size_t i = 0; i < rest.size(); ++i) {
    progress.rest.push_back({to_string(goal.coordinates()[i]), {rest[i].lower(), rest[i].upper()}});
  }
  if (cover.is_stuck()) progress.obstacle = "the two sides meet, or a term is singular, in a box too small to split";
  solver.report(std::move(progress));
}

bool suits(const Goal& goal) {
  return goal.scalar_cost() <= max_scalar_cost && !goal.coordinates().empty() &&
         goal.coordinates().size() <= max_coordinates;
}

Outcome continue_cover(Solver& solver, const Goal& goal, Effort effort, double budget) {
  auto& state = solver.state<Covering>(goal);
  if (!state.cover && state.plan.set_up > 2 * effort.operations()) return Outcome::needs_effort();
  if (!state.cover) state.cover.emplace(goal, state.plan.step, solver.options().keep_cells);
  Cover& cover = *state.cover;
  double reported_at = state.spent;
  try {
    while (!cover.proof() && !cover.is_stuck() && state.spent < budget) {
      Cover::Round round = cover.advance(state.advisor);
      state.spent += round.operations;
      if (state.spent > reported_at + 1e8) report(solver, goal, cover), reported_at = state.spent;
      if (round.promising.empty()) continue;
      state.last_promising = std::move(round.promising);
      // Near a tight point every round looks promising, so failures are tried ever less often.
      if (!std::has_single_bit(++state.promising_rounds) || state.promising_rounds == 2) continue;
      if (Outcome found = confirm_in(solver, goal, state.last_promising, effort); found.decided()) return found;
    }
  } catch (const Interrupted&) {
    report(solver, goal, cover);
    throw;
  }
  if (auto proof = cover.proof()) return std::move(*proof);
  report(solver, goal, cover);
  if (!cover.is_stuck()) return Outcome::needs_effort();
  return state.last_promising.empty() ? Outcome::exhausted() : confirm_in(solver, goal, state.last_promising, effort);
}

}  // namespace

Outcome cover_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (!suits(goal)) return Outcome::exhausted();
  // Splitting closes a tight goal only if plain evaluation happens to be exact.
  return continue_cover(solver, goal, effort, effort.operations() / (tight_points(solver, goal).empty() ? 1 : 16));
}

Outcome early_cover_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (!suits(goal) || !tight_points(solver, goal).empty()) return Outcome::exhausted();
  const bool is_bounded =
      std::all_of(goal.ranges().begin(), goal.ranges().end(), [](const Range& range) { return range.is_bounded(); });
  const bool is_face = std::any_of(goal.variables().begin(), goal.variables().end(), is_radial_distance);
  if (!is_face && (!is_bounded || goal.coordinates().size() > 3)) return Outcome::exhausted();
  Outcome outcome = continue_cover(solver, goal, effort, effort.operations());
  outcome.lead = is_face ? 3 : 0;
  return outcome;
}

}  // namespace basin
