// The templates of this folder, as the build embeds them.
#pragma once

#include <span>
#include <string_view>

namespace basin {

struct BuiltinFamily {
  std::string_view name, text;
};

[[nodiscard]] std::span<const BuiltinFamily> builtin_families();

}  // namespace basin
