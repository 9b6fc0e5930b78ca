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

/// A coarse pass, and later a fine one.
struct Pass {
  int level;
  std::size_t cells, hunt_steps;
};
constexpr Pass passes[] = {{0, 8, 24}, {3, 48, 200}};

struct SpectralState {
  explicit SpectralState(const Goal&) {}
  std::size_t next_pass = 0;
};

/// `unfinished` if the goal has a suitable form in this frame.
Outcome prove(Solver& solver, const Goal& goal, Effort effort, const Frame& frame, std::size_t index,
              std::size_t cells) {
  std::optional<Planner> planner;
  const auto plan = [&](auto choose) {
    const UpwardRounding rounding;
    if (!planner) planner.emplace(goal, frame, index, cells);
    return choose(*planner);
  };
  try {
    std::optional<Step> step = plan([](Planner& from) { return from.forced_step(); });
    if (step) {
      if (Outcome outcome = solver.apply(goal, *step, effort); outcome.decided()) return outcome;
      if (!planner->has_choices()) return Outcome::needs_effort();
    }
    step = plan([](Planner& from) { return from.search(); });
    const Outcome outcome = step ? solver.apply(goal, *step, effort) : Outcome();
    return outcome.decided() ? outcome : Outcome::needs_effort();
  } catch (const Rejected&) {
    return Outcome::exhausted();
  }
}

}  // namespace

Outcome spectral_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.literals().empty() || !is_scalar_inequality(goal.literals().back())) return Outcome::exhausted();
  const Expr term = goal.literals().back().term();
  const std::vector<Expr> nodes = postorder({&term, 1}, [](Expr node) { return node.is_constant(); });
  const bool has_sum =
      std::any_of(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::sum && !node.is_constant(); });
  if (!has_sum || nodes.size() > max_nodes) return Outcome::exhausted();

  std::size_t& next_pass = solver.state<SpectralState>(goal).next_pass;
  if (next_pass == std::size(passes)) return Outcome::exhausted();
  const Pass pass = passes[next_pass];
  if (effort.level < pass.level) return Outcome::needs_effort();
  const std::vector<Frame> frames = frames_of(goal, term);
  bool applies = false;
  for (std::size_t index = 0; index < std::min(frames.size(), max_frames) && !applies; ++index) {
    Outcome outcome = prove(solver, goal, effort, frames[index], index, pass.cells);
    applies = outcome.unfinished;
    if (applies) {
      const auto point = hunt_along_eigenvector(-without_norms(term), frames[index], pass.hunt_steps);
      if (point) outcome = solver.confirm_near(goal, *point, effort);
    }
    if (outcome.decided()) return outcome;
  }
  return Outcome::needs_effort(applies && ++next_pass < std::size(passes));
}

}  // namespace basin
