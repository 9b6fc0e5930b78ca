#include "kernel/rule.hpp"

#include <string>

#include "kernel/rules/logic.hpp"
#include "kernel/rules/radial.hpp"
#include "kernel/rules/squares.hpp"

namespace basin {

Rule rule_named(std::string_view name) {
  static const std::vector<std::pair<std::string_view, Rule>> table = {
      // clang-format off
      {"cases", cases_rule},
      {"combine", combine_rule},
      {"evaluate", evaluate_rule},
      {"identity", identity_rule},
      {"radial", radial_rule},
      {"squares", squares_rule},
      // clang-format on
  };
  for (const auto& [known, rule] : table) {
    if (known == name) return rule;
  }
  throw Rejected("there is no rule named '" + std::string(name) + "'");
}

}  // namespace basin
