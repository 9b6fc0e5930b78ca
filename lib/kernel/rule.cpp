#include "kernel/rule.hpp"

#include <string>

#include "kernel/rules/combination.hpp"
#include "kernel/rules/elimination.hpp"
#include "kernel/rules/inner_products.hpp"
#include "kernel/rules/kink.hpp"
#include "kernel/rules/logic.hpp"
#include "kernel/rules/radial.hpp"
#include "kernel/rules/semidefinite.hpp"
#include "kernel/rules/separable.hpp"
#include "kernel/rules/squares.hpp"
#include "kernel/rules/univariate.hpp"

namespace basin {

Rule rule_named(std::string_view name) {
  static const std::vector<std::pair<std::string_view, Rule>> table = {
      // clang-format off
      {"cases", cases_rule},
      {"clear_denominator", clear_denominator_rule},
      {"combination", combination_rule},
      {"combine", combine_rule},
      {"eliminate", elimination_rule},
      {"evaluate", evaluate_rule},
      {"gram", gram_rule},
      {"identity", identity_rule},
      {"kink", kink_rule},
      {"psd_assumed", psd_assumed_rule},
      {"psd_definite", psd_definite_rule},
      {"psd_direction", psd_direction_rule},
      {"psd_exact", psd_exact_rule},
      {"psd_minors", psd_minors_rule},
      {"psd_vector", psd_vector_rule},
      {"radial", radial_rule},
      {"separate", separation_rule},
      {"span", span_rule},
      {"squares", squares_rule},
      {"univariate", univariate_rule},
      // clang-format on
  };
  for (const auto& [known, rule] : table) {
    if (known == name) return rule;
  }
  throw Rejected("there is no rule named '" + std::string(name) + "'");
}

}  // namespace basin
