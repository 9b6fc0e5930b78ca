#include "kernel/rule.hpp"

#include <string>

#include "kernel/rules/algebra/combination.hpp"
#include "kernel/rules/algebra/elimination.hpp"
#include "kernel/rules/algebra/kink.hpp"
#include "kernel/rules/algebra/squaring.hpp"
#include "kernel/rules/algebra/univariate.hpp"
#include "kernel/rules/core.hpp"
#include "kernel/rules/functions/rules.hpp"
#include "kernel/rules/logic.hpp"
#include "kernel/rules/radial.hpp"
#include "kernel/rules/ray.hpp"
#include "kernel/rules/sets/rules.hpp"
#include "kernel/rules/sharpness.hpp"
#include "kernel/rules/spectral.hpp"
#include "kernel/rules/squares.hpp"
#include "kernel/rules/structure/inner_products.hpp"
#include "kernel/rules/structure/mean_value.hpp"
#include "kernel/rules/structure/semidefinite.hpp"
#include "kernel/rules/structure/separable.hpp"
#include "kernel/rules/structure/shift.hpp"

namespace basin {

Rule rule_named(std::string_view name) {
  static const std::vector<std::pair<std::string_view, Rule>> table = {
      // clang-format off
      {"cases", cases_rule},
      {"clear_denominator", clear_denominator_rule},
      {"combination", combination_rule},
      {"core", core_rule},
      {"eliminate", elimination_rule},
      {"evaluate", evaluate_rule},
      {"gram", gram_rule},
      {"identity", identity_rule},
      {"kink", kink_rule},
      {"mean_value", mean_value_rule},
      {"psd_assumed", psd_assumed_rule},
      {"psd_definite", psd_definite_rule},
      {"psd_direction", psd_direction_rule},
      {"psd_exact", psd_exact_rule},
      {"psd_minors", psd_minors_rule},
      {"psd_vector", psd_vector_rule},
      {"radial", radial_rule},
      {"ray", ray_rule},
      {"separate", separation_rule},
      {"sharp_ball", sharp_ball_rule},
      {"sharp_cap", sharp_cap_rule},
      {"sharp_cells", sharp_cells_rule},
      {"shift", shift_rule},
      {"somewhere", somewhere_rule},
      {"span", span_rule},
      {"spectral", spectral_rule},
      {"square_sides", square_sides_rule},
      {"squares", squares_rule},
      {"univariate", univariate_rule},
      {"convex_addends", function_rules::convex_addends},
      {"convex_conditions", function_rules::convex_conditions},
      {"convexity_suffices", function_rules::convexity_suffices},
      {"curvature", function_rules::curvature},
      {"definite_hessian", function_rules::definite_hessian},
      {"descent_curve", function_rules::descent_curve},
      {"downhill", function_rules::downhill},
      {"dual_norm", function_rules::dual_norm},
      {"kink_multipliers", function_rules::kink_multipliers},
      {"leading_form", function_rules::leading_form},
      {"level_curvature", function_rules::level_curvature},
      {"midpoints", function_rules::midpoints},
      {"monotone_outer", function_rules::monotone_outer},
      {"neighbourhood", function_rules::neighbourhood},
      {"quasiconvex_parts", function_rules::quasiconvex_parts},
      {"second_derivatives", function_rules::second_derivatives},
      {"segment", function_rules::segment},
      {"valley", function_rules::valley},
      {"isolate", set_rules::isolate},
      {"lipschitz", set_rules::lipschitz},
      {"member_branches", set_rules::member_branches},
      {"member_corners", set_rules::member_corners},
      {"member_direction", set_rules::member_direction},
      {"member_inequalities", set_rules::member_inequalities},
      {"member_multipliers", set_rules::member_multipliers},
      {"member_nearby", set_rules::member_nearby},
      {"member_pairing", set_rules::member_pairing},
      {"member_support", set_rules::member_support},
      {"member_weights", set_rules::member_weights},
      {"monotone", set_rules::monotone},
      {"subset_example", set_rules::subset_example},
      {"subset_facets", set_rules::subset_facets},
      {"subset_member", set_rules::subset_member},
      {"subset_vertices", set_rules::subset_vertices},
      // clang-format on
  };
  for (const auto& [known, rule] : table) {
    if (known == name) return rule;
  }
  throw Rejected("there is no rule named '" + std::string(name) + "'");
}

}  // namespace basin
