#include "search/tactic.hpp"

#include <vector>

#include "search/hunt/hunt.hpp"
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

namespace {

/// Expanding a large goal into terms takes microseconds for each, so the methods on whole arrays go some levels ahead.
template <auto attempt>
Outcome on_terms(Solver& solver, const Goal& goal, Effort effort) {
  const auto cost = static_cast<double>(goal.scalar_cost());
  const bool must_wait = is_large(goal) && cost <= max_scalar_cost && cost * cost > effort.operations();
  return must_wait ? Outcome::needs_effort() : attempt(solver, goal, effort);
}

}  // namespace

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
      {"square sides", try_squaring_sides},
      {"elimination", try_elimination},
      {"inner products", if_small<try_inner_products>},
      {"mean value", try_mean_value},
      {"separation", on_terms<try_separation>},

      // Counterexamples.
      {"hunt", hunt_tactic},
      {"pinch", try_pinch},
      {"early cover", on_terms<early_cover_tactic>},

      // Whole arrays.
      {"spectral", if_small<spectral_tactic>},

      // Algebra.
      {"linear", on_terms<try_linear_combination>},
      {"combination", on_terms<try_combination>},
      {"pieces", on_terms<try_algebra_on_pieces>},
      {"denominators", on_terms<try_clearing_denominators>, nullptr, speculative},
      {"squares", on_terms<squares_tactic>},

      // Splitting.
      {"ray", try_ray},
      {"core", core_tactic},
      {"radial", on_terms<radial_tactic>, nullptr, speculative},
      {"cover", on_terms<cover_tactic>},
      {"kinks", on_terms<try_kinks>, nullptr, speculative},
      {"signs", signs_tactic, nullptr, speculative},
      // clang-format on
  };
  return table;
}

}  // namespace basin
