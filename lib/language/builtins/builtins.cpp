#include "language/builtins/builtins.hpp"

#include <algorithm>

#include "language/builtins/random.hpp"

namespace basin {

const std::vector<Builtin>& all_builtins() {
  static const std::vector<Builtin> table = [] {
    std::vector<Builtin> all;
    for (const auto family :
         {elementwise_builtins, reduction_builtins, array_builtins, calculus_builtins, condition_builtins,
          region_builtins, set_builtins, function_builtins, random_builtins, rounded_builtins}) {
      for (const Builtin& builtin : family()) all.push_back(builtin);
    }
    std::sort(all.begin(), all.end(), [](const Builtin& a, const Builtin& b) { return a.name < b.name; });
    return all;
  }();
  return table;
}

const Builtin* find_builtin(std::string_view name) {
  const std::vector<Builtin>& table = all_builtins();
  const auto found = std::partition_point(table.begin(), table.end(), [&](const Builtin& b) { return b.name < name; });
  return found != table.end() && found->name == name ? &*found : nullptr;
}

}  // namespace basin
