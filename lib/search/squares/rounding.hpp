// Rounds a floating-point sum of squares to a step of the rule `squares`.
#pragma once

#include "kernel/step.hpp"
#include "search/squares/gram_solver.hpp"
#include "search/squares/problem.hpp"

namespace basin::squares {

/// Whether the slack vanishes on the region's boundary with a slope, which multipliers have to match exactly.
[[nodiscard]] bool has_active_constraint(const GramProgram& program);

[[nodiscard]] Step round_to_step(const Problem& problem, const Placement& placement, const GramProgram& program,
                                 const GramSolution& solution);

}  // namespace basin::squares
