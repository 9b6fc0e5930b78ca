#include "expr/operation.hpp"

#include <array>

namespace basin {

std::string_view name_of(Op op) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"constant", "data", "variable", "pi",        "implicit", "+",      "-",       "*",    "/",
       "^",        "max",  "sign",     "^",         "jump",     "abs",    "sqrt",    "exp",  "log",
       "sin",      "cos",  "tan",      "asin",      "acos",     "atan",   "sinh",    "cosh", "tanh",
       "sum",      "@",    "outer",    "transpose", "entry",    "gather", "scatter", "stack"});
  static_assert(names.size() == static_cast<std::size_t>(Op::stack) + 1);
  return names[static_cast<std::size_t>(op)];
}

}  // namespace basin
