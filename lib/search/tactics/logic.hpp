// Tactics for the rules of kernel/rules/logic.hpp.
#pragma once

#include "search/solver.hpp"

namespace basin {

[[nodiscard]] Outcome evaluate_tactic(Solver& solver, const Goal& goal, Effort effort);
[[nodiscard]] Outcome identity_tactic(Solver& solver, const Goal& goal, Effort effort);
[[nodiscard]] Outcome somewhere_tactic(Solver& solver, const Goal& goal, Effort effort);

/// Splits a disjunction, or a conclusion that is an equation.
[[nodiscard]] Outcome cases_tactic(Solver& solver, const Goal& goal, Effort effort);
[[nodiscard]] bool has_cases(const Goal& goal);

/// Splits an assumption `t != 0` or `a * b == 0`. Each doubles the work, so this comes last.
[[nodiscard]] Outcome signs_tactic(Solver& solver, const Goal& goal, Effort effort);

}  // namespace basin
