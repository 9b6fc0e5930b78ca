// Turns tokens into syntax trees, whose depth is limited.
#pragma once

#include <span>
#include <vector>

#include "language/syntax/lexer.hpp"
#include "language/syntax/syntax.hpp"

namespace basin {

[[nodiscard]] std::vector<Statement> parse_statements(std::span<const Token> tokens, const Deadline& deadline);
/// The tokens must be one expression or condition.
[[nodiscard]] Syntax parse_expression(std::span<const Token> tokens);

}  // namespace basin
