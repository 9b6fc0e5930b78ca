#include "search/tactic.hpp"

#include <vector>

#include "search/hunt.hpp"
#include "search/tactics/algebra.hpp"
#include "search/tactics/cover.hpp"
#include "search/tactics/functions/tactics.hpp"
#include "search/tactics/logic.hpp"
#include "search/tactics/radial.hpp"
#include "search/tactics/sets/tactics.hpp"
#include "search/tactics/spectral.hpp"
#include "search/tactics/squares.hpp"
#include "search/tactics/structure.hpp"

namespace basin {

std::span<const Tactic> tactics() {
  constexpr bool speculative = true;
  static const std::vector<Tactic> table = {
      // clang-format off
      // Logic and evaluation.
      {"evaluate", evaluate_tactic},
      {"inner products", if_large<try_inner_products>},
      {"sharp sphere", if_large<sharp_sphere_tactic>},
      {"sharp ball", if_large<sharp_ball_tactic>},
      {"spectral", if_large<spectral_tactic>},
      {"identity", identity_tactic},
      {"cases", cases_tactic, has_cases},

      // Predicates.
      {"somewhere", somewhere_tactic},
      {"region_property", settle_region_property},
      {"point_property", settle_point_property},
      {"psd", try_semidefinite},
      {"constant sets", constant_sets_tactic},
      {"sharp sphere", if_small<sharp_sphere_tactic>},
      {"sharp ball", if_small<sharp_ball_tactic>},
      {"variable sets", variable_sets_tactic, ranges_over_set},

      // Structure that makes the goal smaller.
      {"shift", try_shift, can_shift},
      {"elimination", try_elimination},
      {"inner products", if_small<try_inner_products>},
      {"separation", try_separation},

      // Counterexamples.
      {"hunt", hunt_tactic},
      {"pinch", try_pinch},
      {"early cover", early_cover_tactic},

      // Whole arrays.
      {"spectral", if_small<spectral_tactic>},

      // Algebra.
      {"linear", try_linear_combination},
      {"combination", try_combination},
      {"pieces", try_algebra_on_pieces},
      {"denominators", try_clearing_denominators, nullptr, speculative},
      {"squares", squares_tactic},

      // Splitting.
      {"radial", radial_tactic, nullptr, speculative},
      {"cover", cover_tactic},
      {"kinks", try_kinks, nullptr, speculative},
      {"signs", signs_tactic, nullptr, speculative},
      // clang-format on
  };
  return table;
}

}  // namespace basin
