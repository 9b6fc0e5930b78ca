#include "search/tactic.hpp"

#include <vector>

#include "search/hunt.hpp"
#include "search/tactics/cover.hpp"
#include "search/tactics/functions/tactics.hpp"
#include "search/tactics/logic.hpp"
#include "search/tactics/radial.hpp"
#include "search/tactics/squares.hpp"

namespace basin {

std::span<const Tactic> tactics() {
  static const std::vector<Tactic> table = {
      // clang-format off
      // Logic and evaluation.
      {"evaluate", evaluate_tactic},
      {"identity", identity_tactic},
      {"cases", cases_tactic, has_cases},

      // Predicates.
      {"region_property", settle_region_property},
      {"point_property", settle_point_property},

      // Structure that makes the goal smaller.

      // Counterexamples.
      {"hunt", hunt_tactic},
      {"early cover", early_cover_tactic},

      // Whole arrays.

      // Algebra.
      {"squares", squares_tactic},

      // Splitting.
      {"radial", radial_tactic},
      {"cover", cover_tactic},
      {"signs", signs_tactic},
      // clang-format on
  };
  return table;
}

}  // namespace basin
