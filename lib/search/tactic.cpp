#include "search/tactic.hpp"

#include <vector>

#include "search/tactics/functions/tactics.hpp"
#include "search/tactics/squares.hpp"

namespace basin {

std::span<const Tactic> tactics() {
  static const std::vector<Tactic> table = {
      // clang-format off
      // Logic and evaluation.

      // Predicates.
      {"region_property", settle_region_property},
      {"point_property", settle_point_property},

      // Structure that makes the goal smaller.

      // Counterexamples.

      // Whole arrays.

      // Algebra.
      {"squares", squares_tactic},

      // Splitting.
      // clang-format on
  };
  return table;
}

}  // namespace basin
