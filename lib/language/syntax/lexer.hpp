// Splits a claim file into tokens.
#pragma once

#include <string_view>
#include <vector>

#include "expr/deadline.hpp"
#include "language/source.hpp"

namespace basin {

struct Token {
  enum class Kind { number, name, text, symbol, newline, end };

  Kind kind = Kind::end;
  /// The standard spelling: "<=" for a "less or equal" sign. A keyword is a symbol. Text has no quotes.
  std::string_view text;
  Span span;

  [[nodiscard]] bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
};

/// Brackets are balanced. Each statement is followed by one newline, and the last token is `end`.
/// The tokens refer to the source.
[[nodiscard]] std::vector<Token> tokenize(const SourceText& source, const Deadline& deadline = {});

}  // namespace basin
