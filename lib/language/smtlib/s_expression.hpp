// The S-expressions of an SMT-LIB script. They are stored flat, so that depth is no limit.
#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "language/fingerprint.hpp"
#include "language/source.hpp"

namespace basin::smtlib {

struct SExpression {
  enum class Kind { list, word, quoted_symbol, text };

  Kind kind = Kind::list;
  Span span;
  /// Of anything but a list, without bars or quotes.
  std::string_view word;
  std::vector<const SExpression*> items;

  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] std::size_t size() const { return items.size(); }
  [[nodiscard]] const SExpression& operator[](std::size_t which) const { return *items[which]; }
  /// The bare word that a list begins with, if it does. In bars, a reserved word such as `let` is a plain name.
  [[nodiscard]] std::string_view head() const {
    return items.empty() || items[0]->kind != Kind::word ? "" : items[0]->word;
  }
};

/// The first element is the list of the script's commands. Adds each token to the fingerprint.
[[nodiscard]] std::deque<SExpression> parse_script(const SourceText& source, Fingerprint& fingerprint,
                                                   const Deadline& deadline);

}  // namespace basin::smtlib
