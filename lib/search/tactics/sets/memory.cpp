#include "search/tactics/sets/memory.hpp"

#include <map>

#include "clarke/predicates.hpp"

namespace basin::set_search {
namespace {

struct SetMemory {
  explicit SetMemory(const Goal& /*key*/) {}

  std::map<std::size_t, std::shared_ptr<const clarke::SetBounds>> bounds;
  ExprMap<clarke::Placement> placements;
};

// Kept under a goal that names the set and is never attempted.
SetMemory& memory_of(Solver& solver, const ConvexSet& set) {
  return solver.state<SetMemory>(Goal(set.graph(), is_member(set.graph().variable("#", set.shape()), set)));
}

}  // namespace

std::shared_ptr<const clarke::SetBounds> known_bounds(Solver& solver, const ConvexSet& set, std::size_t max_pieces) {
  auto& bounds = memory_of(solver, set).bounds[max_pieces];
  if (!bounds) bounds = std::make_shared<const clarke::SetBounds>(clarke::bounds_of(set, max_pieces));
  return bounds;
}

clarke::Placement known_placement(Solver& solver, Expr element, const ConvexSet& set) {
  auto& placements = memory_of(solver, set).placements;
  if (!placements.contains(element)) {
    placements.emplace(element, clarke::place(*known_bounds(solver, set), clarke::vector_of(element)));
  }
  return placements.at(element);
}

}  // namespace basin::set_search
