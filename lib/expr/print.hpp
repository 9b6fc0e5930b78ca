// Shows an expression in the claim language.
#pragma once

#include <iosfwd>
#include <string>

#include "expr/expr.hpp"

namespace basin {

/// For messages: ends with "..." past about `max_length` characters.
[[nodiscard]] std::string to_string(Expr expr, std::size_t max_length = 200);
std::ostream& operator<<(std::ostream& stream, Expr expr);

}  // namespace basin
