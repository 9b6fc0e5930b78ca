// The form of a search method, and the table of all of them.
#pragma once

#include <span>
#include <string_view>

#include "search/solver.hpp"

namespace basin {

/// Looks for a step of some rule, or for a witness. Every tactic sees every goal, so one that does not apply must find
/// that out in microseconds. It keeps within `effort`, though a few times more is right where success is likely.
/// Rejected and TooLarge count as exhausted.
struct Tactic {
  std::string_view name;
  Outcome (*attempt)(Solver& solver, const Goal& goal, Effort effort);
  /// Where this holds, the tactic loses nothing, so later ones are not tried.
  bool (*takes_over)(const Goal& goal) = nullptr;
  /// Its subgoals may be no easier than the goal. Below one such tactic each other one works a level lower, which keeps
  /// their combinations from multiplying.
  bool is_speculative = false;
};

/// In the order in which they are tried.
[[nodiscard]] std::span<const Tactic> tactics();

/// Goals with a larger `scalar_cost` are left to the methods that work on whole arrays.
inline constexpr std::size_t max_scalar_cost = 200'000;

}  // namespace basin
