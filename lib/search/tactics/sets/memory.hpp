// What the search has computed about constant sets, which several goals ask for.
#pragma once

#include <memory>

#include "clarke/set_bounds.hpp"
#include "search/solver.hpp"

namespace basin::set_search {

[[nodiscard]] std::shared_ptr<const clarke::SetBounds> known_bounds(Solver& solver, const ConvexSet& set,
                                                                    std::size_t max_pieces = clarke::few_pieces);
[[nodiscard]] clarke::Placement known_placement(Solver& solver, Expr element, const ConvexSet& set);

}  // namespace basin::set_search
