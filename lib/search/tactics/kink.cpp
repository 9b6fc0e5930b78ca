#include "kernel/rules/kink.hpp"

#include <algorithm>

#include "search/tactics/algebra.hpp"

namespace basin {

// Each kink doubles the pieces. So they get a level less for every second kink, and many kinks wait for high effort.
Outcome try_kinks(Solver& solver, const Goal& goal, Effort effort) {
  constexpr int max_kinks = 14;
  if (goal.scalar_cost() > max_scalar_cost / 20) return Outcome::exhausted();
  const auto count = static_cast<int>(kinks_of(goal).size());
  if (count == 0 || count > max_kinks) return Outcome::exhausted();
  if (count > 4 + 2 * effort.level) return Outcome::needs_effort();
  const Effort for_pieces{std::max(0, effort.level - (count + 1) % 2)};
  return solver.apply(goal, Step("kink").set("kink", Rational(0)), for_pieces);
}

}  // namespace basin
