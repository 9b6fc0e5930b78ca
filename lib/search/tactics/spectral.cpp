#include "search/tactics/spectral.hpp"

#include "expr/build.hpp"
#include "kernel/rules/spectral.hpp"
#include "search/tactics/spectral/eigenvector_hunt.hpp"
#include "search/tactics/spectral/planner.hpp"

namespace basin {
namespace {

using namespace spectral;

constexpr std::size_t max_frames = 3;
/// Expressions with more nodes than this are written entry by entry, and have no structure to offer.
constexpr std::size_t max_nodes = 600;

/// A coarse pass, a fine one, and one with quartic weights.
struct Pass {
  int level;
  std::size_t cells, hunt_steps;
  bool is_quartic;
};
constexpr Pass passes[] = {{0, 8, 24, false}, {2, 32, 200, false}, {3, 16, 0, true}};

struct SpectralState {
  explicit SpectralState(const Goal&) {}
  std::size_t next_pass = 0;
};

/// A large goal has few other methods to wait for, unless it is much smaller than a dense matrix on its variables.
int first_level(const Goal& goal, std::size_t pass) {
  std::size_t size = 0;
  for (const Expr variable : goal.variables()) size = std::max(size, variable.size());
  if (size > 256 && size * size > 16 * goal.scalar_cost()) return 5 + static_cast<int>(pass);
  return is_large(goal) ? static_cast<int>(pass) : passes[pass].level;
}

bool has_array_structure(const Goal& goal) {
  if (goal.literals().empty() || !is_scalar_inequality(goal.literals().back())) return false;
  const Expr term = goal.literals().back().term();
  const std::vector<Expr> nodes = postorder({&term, 1}, [](Expr node) { return node.is_constant(); });
  return nodes.size() <= max_nodes &&
         std::any_of(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::sum && !node.is_constant(); });
}

/// `unfinished` if the goal has a suitable form in this frame.
Outcome prove(Solver& solver, const Goal& goal, Effort effort, const Frame& frame, std::size_t index,
              const Pass& pass) {
  std::optional<Planner> planner;
  const auto attempt = [&](std::optional<Step> (Planner::*choose)()) {
    std::optional<Step> step;
    {
      const UpwardRounding rounding;
      if (!planner) planner.emplace(goal, frame, index, pass.cells);
      step = ((*planner).*choose)();
    }
    const Outcome outcome = step ? solver.apply(goal, *step, effort) : Outcome();
    return outcome.decided() ? outcome : Outcome::needs_effort(!step);
  };
  try {
    Outcome outcome = attempt(pass.is_quartic ? &Planner::search_with_quartic : &Planner::forced_step);
    if (!outcome.decided() && !pass.is_quartic && (outcome.unfinished || planner->has_choices()))
      outcome = attempt(&Planner::search);
    return outcome.decided() ? outcome : Outcome::needs_effort();
  } catch (const Rejected&) {
    return Outcome::exhausted();
  }
}

}  // namespace

bool is_large(const Goal& goal) { return goal.scalar_cost() > large_cost; }

Outcome spectral_proof(Solver& solver, const Goal& goal) {
  if (!has_array_structure(goal)) return Outcome::exhausted();
  const std::vector<Frame> frames = frames_of(goal, goal.literals().back().term());
  return frames.empty() ? Outcome::exhausted() : prove(solver, goal, {}, frames.front(), 0, passes[0]);
}

Outcome spectral_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (!has_array_structure(goal)) return Outcome::exhausted();
  const Expr term = goal.literals().back().term();
  std::size_t& next_pass = solver.state<SpectralState>(goal).next_pass;
  if (next_pass == std::size(passes)) return Outcome::exhausted();
  const Pass pass = passes[next_pass];
  if (effort.level < first_level(goal, next_pass)) return Outcome::needs_effort();
  const std::vector<Frame> frames = frames_of(goal, term);
  const bool has_predicate =
      std::any_of(goal.literals().begin(), goal.literals().end(), std::mem_fn(&Formula::is_predicate));
  Expr suited;  // the variable of the first frame that fits the goal
  for (std::size_t index = 0; index < std::min(frames.size(), max_frames); ++index) {
    if (suited && (frames[index].variable() != suited || frames.front().parameter)) break;
    if (suited && is_large(goal) && next_pass != 0) break;
    Outcome outcome = prove(solver, goal, effort, frames[index], index, pass);
    // In a few variables the plain hunt, which has had its turn, does as well as a coarse one here.
    const bool hunts = pass.hunt_steps != 0 && !has_predicate &&
                       (next_pass != 0 || is_large(goal) || frames[index].variable().size() > 8);
    if (outcome.unfinished && !std::exchange(suited, frames[index].variable()) && hunts) {
      const auto point = hunt_along_eigenvector(goal, frames[index], pass.hunt_steps);
      if (point) outcome = solver.confirm_near(goal, *point, effort);
      if (point && !outcome.decided()) outcome = solver.confirm(goal, *point, effort);
    }
    if (outcome.decided()) return outcome;
  }
  return Outcome::needs_effort(suited && ++next_pass < std::size(passes));
}

}  // namespace basin
