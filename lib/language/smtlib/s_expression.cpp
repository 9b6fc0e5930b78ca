#include "language/smtlib/s_expression.hpp"

#include <algorithm>

namespace basin::smtlib {
namespace {

SExpression read_atom(const SourceText& source, std::size_t at) {
  const std::string_view text = source.text;
  const char first = text[at];
  if (first != '|' && first != '"') {
    const std::size_t end = std::min(text.find_first_of(" \t\r\n();|\"", at), text.size());
    return {SExpression::Kind::word, {&source, at, end}, text.substr(at, end - at), {}};
  }
  std::size_t end = text.find(first, at + 1);
  // In a string, two quotes stand for one.
  while (first == '"' && end != std::string_view::npos && text.substr(end, 2) == "\"\"")
    end = text.find(first, end + 2);
  if (end == std::string_view::npos) fail({&source, at, at + 1}, "this quote is never closed");
  const auto kind = first == '|' ? SExpression::Kind::quoted_symbol : SExpression::Kind::text;
  return {kind, {&source, at, end + 1}, text.substr(at + 1, end - at - 1), {}};
}

}  // namespace

std::deque<SExpression> parse_script(const SourceText& source, Fingerprint& fingerprint, const Deadline& deadline) {
  const std::string_view text = source.text;
  std::deque<SExpression> all(1);
  std::vector<SExpression*> open{&all.front()};
  std::size_t at = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
    if (text[at] == ';') {
      at = text.find_first_of("\r\n", at);
      continue;
    }
    if (all.size() % 4096 == 0) deadline.check();
    Span token{&source, at, at + 1};
    if (text[at] == ')') {
      if (open.size() == 1) fail(token, "this ')' closes nothing");
      open.back()->span.end = token.end;
      open.pop_back();
    } else {
      SExpression& item = all.emplace_back(text[at] == '(' ? SExpression{{}, token, {}, {}} : read_atom(source, at));
      token = item.span;
      open.back()->items.push_back(&item);
      if (item.is_list()) open.push_back(&item);
    }
    fingerprint.add(token.view());
    at = token.end;
  }
  if (open.size() > 1) fail(open[1]->span, "this '(' is never closed");
  return all;
}

}  // namespace basin::smtlib
