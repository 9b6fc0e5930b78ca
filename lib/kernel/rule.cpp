#include "kernel/rule.hpp"

#include <string>

namespace basin {

Rule rule_named(std::string_view name) {
  static const std::vector<std::pair<std::string_view, Rule>> table = {
      // clang-format off
      // clang-format on
  };
  for (const auto& [known, rule] : table) {
    if (known == name) return rule;
  }
  throw Rejected("there is no rule named '" + std::string(name) + "'");
}

}  // namespace basin
