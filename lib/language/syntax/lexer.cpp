#include "language/syntax/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "language/syntax/hints.hpp"

namespace basin {
namespace {

struct Spelling {
  std::string_view written, meaning;
};

// A longer spelling comes before its prefixes.
constexpr Spelling symbols[] = {
    {",", ","},       {"(", "("},      {")", ")"},   {"[", "["},  {"]", "]"},   {"+", "+"},         {"-", "-"},
    {"**", "^"},      {"*", "*"},      {"//", "//"}, {"/", "/"},  {"^", "^"},   {"@", "@"},         {"%", "%"},
    {":", ":"},       {"<=", "<="},    {">=", ">="}, {"<", "<"},  {">", ">"},   {"==>", "implies"}, {"==", "=="},
    {"!=", "!="},     {"~=", "!="},    {"=", "="},   {".^", "^"}, {".*", "*"},  {"./", "/"},        {".", "."},
    {"&&", "and"},    {"−", "-"},      {"–", "-"},   {"‐", "-"},  {"‑", "-"},   {"×", "*"},         {"·", "*"},
    {"⋅", "*"},       {"∗", "*"},      {"÷", "/"},   {"≤", "<="}, {"⩽", "<="},  {"≦", "<="},        {"≥", ">="},
    {"⩾", ">="},      {"≧", ">="},     {"≠", "!="},  {"∈", "in"}, {"∧", "and"}, {"∨", "or"},        {"¬", "not"},
    {"⇒", "implies"}, {"⟹", "implies"}};

// These begin as a symbol does, but have hints of their own.
constexpr std::string_view false_friends[] = {"=>", "=<", "->", "<>", "<=>", ":=", "..."};

constexpr std::string_view keywords[] = {"and", "or", "not", "implies", "in", "for", "if", "else"};
constexpr std::string_view spaces[] = {" ", "\t", "\f", "\u00A0", "\u2009", "\u202F", "\u200B", byte_order_mark};
constexpr std::string_view superscripts[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
constexpr Spelling quotes[] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};

// The length in bytes of the first character, or 0 if it is not UTF-8.
std::size_t character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const std::size_t length = first < 0x80 ? 1 : first < 0xC2 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  if (first == 0 || first > 0xF4 || length == 0 || length > text.size()) return 0;
  return count_characters(text.substr(0, length)) == 1 ? length : 0;
}

unsigned code_point(std::string_view character) {
  unsigned code =
      static_cast<unsigned char>(character[0]) & (character.size() == 1 ? 0x7FU : 0x7FU >> character.size());
  for (const char byte : character.substr(1)) code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  return code;
}

// Latin, Greek and Cyrillic letters, their accents, and subscripts. UTF-8 sorts as its code points do.
bool is_letter(std::string_view character) {
  const auto between = [&](std::string_view low, std::string_view high) {
    return low <= character && character <= high;
  };
  if (character == "×" || character == "÷") return false;
  return between("a", "z") || between("A", "Z") || character == "_" || character == "µ" || character == "ℓ" ||
         between("À", "\u024F") || between("\u0300", "\u04FF") || between("₀", "₉");
}

class Lexer {
 public:
  explicit Lexer(const SourceText& source) : source_(source) {}

  std::vector<Token> run(const Deadline& deadline) {
    for (std::size_t count = 1; !rest().empty(); ++count) {
      if (count % 4096 == 0) deadline.check();
      read_token();
    }
    if (!open_.empty()) fail(open_.back(), fmt::format("this '{}' is never closed", open_.back().view()));
    end_statement();
    emit(Token::Kind::end, "", 0);
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return std::string_view(source_.text).substr(at_); }
  [[nodiscard]] Span next(std::size_t length) const { return {&source_, at_, at_ + length}; }
  [[nodiscard]] bool digit_at(std::size_t offset) const { return offset < rest().size() && is_digit(rest()[offset]); }
  [[nodiscard]] bool one_of_at(std::size_t offset, std::string_view bytes) const {
    return offset < rest().size() && bytes.find(rest()[offset]) != std::string_view::npos;
  }

  void emit(Token::Kind kind, std::string_view text, std::size_t length) {
    tokens_.push_back({kind, text, next(length)});
    at_ += length;
  }

  [[nodiscard]] bool at_statement_start() const {
    return tokens_.empty() || tokens_.back().kind == Token::Kind::newline;
  }

  void end_statement() {
    if (open_.empty() && !at_statement_start()) {
      const std::size_t after = tokens_.back().span.end;
      tokens_.push_back({Token::Kind::newline, "\n", {&source_, after, after}});
    }
  }

  void read_token() {
    if (skip_layout() || read_number() || read_name() || read_text() || read_superscript()) return;
    if (rest().starts_with("∞")) return emit(Token::Kind::name, "inf", std::string_view("∞").size());
    const auto is_next = [&](std::string_view text) { return rest().starts_with(text); };
    if (at_statement_start() && (is_next("%") || is_next("//"))) fail(next(1), "a comment starts with #");
    if (std::none_of(std::begin(false_friends), std::end(false_friends), is_next) && read_symbol()) return;
    refuse_foreign_notation(source_, at_);
    const std::size_t length = character_length(rest());
    if (length == 0) throw_not_utf8();
    if (static_cast<unsigned char>(rest()[0]) < ' ') fail(next(1), "unexpected control character");
    fail(next(length), fmt::format("unexpected character '{}' (U+{:04X})", rest().substr(0, length),
                                   code_point(rest().substr(0, length))));
  }

  [[noreturn]] void throw_not_utf8() const {
    Place place = next(1).place();
    place.line_text.clear();
    throw InputError(place, "this is not UTF-8 text", {"save the file with the encoding UTF-8"});
  }

  // A semicolon at the end of a line is a habit from MATLAB, and means nothing.
  [[nodiscard]] bool at_final_semicolon() const {
    if (rest()[0] != ';' || !open_.empty()) return false;
    const std::size_t after = rest().find_first_not_of(" \t", 1);
    return after == std::string_view::npos || one_of_at(after, "\r\n#");
  }

  bool skip_layout() {
    const std::size_t start = at_;
    if (one_of_at(0, "\r\n")) {
      end_statement();
      ++at_;
    } else if (rest()[0] == '#') {
      at_ += std::min(rest().find_first_of("\r\n"), rest().size());
    } else if (at_final_semicolon()) {
      ++at_;
    } else {
      for (const std::string_view space : spaces) at_ += rest().starts_with(space) ? space.size() : 0;
    }
    return at_ > start;
  }

  bool read_number() {
    if (!digit_at(0) && !(rest()[0] == '.' && digit_at(1))) return false;
    std::size_t length = 0;
    while (digit_at(length)) ++length;
    if (one_of_at(length, ".")) ++length;
    while (digit_at(length)) ++length;
    if (one_of_at(length, "eE")) {
      std::size_t exponent = length + (one_of_at(length + 1, "+-") ? 2 : 1);
      while (digit_at(exponent)) length = ++exponent;
    }
    if (one_of_at(length, "eE") && rest().substr(length + 1).starts_with("−"))
      fail(next(length + 1 + std::string_view("−").size()), "write the sign of an exponent with a plain -, as in 1e-3");
    if (one_of_at(length, ".") && digit_at(length + 1)) fail(next(length + 2), "this number has a stray point");
    emit(Token::Kind::number, rest().substr(0, length), length);
    return true;
  }

  bool read_name() {
    std::size_t length = 0;
    while (length < rest().size()) {
      const std::string_view character = rest().substr(length, character_length(rest().substr(length)));
      if (!is_letter(character) && !(length > 0 && digit_at(length))) break;
      length += character.size();
    }
    if (length == 0) return false;
    const std::string_view name = rest().substr(0, length);
    const bool reserved = std::find(std::begin(keywords), std::end(keywords), name) != std::end(keywords);
    emit(reserved ? Token::Kind::symbol : Token::Kind::name, name == "π" ? "pi" : name, length);
    return true;
  }

  bool read_text() {
    // After an operand, a single quote is a prime.
    const bool expected = tokens_.empty() || tokens_.back().is("(") || tokens_.back().is("=") || tokens_.back().is(",");
    for (const auto& [open, close] : quotes) {
      if (!rest().starts_with(open) || (open == "'" && !expected)) continue;
      const std::size_t stop = rest().find(close, open.size());
      if (stop == std::string_view::npos || rest().substr(0, stop).find('\n') != std::string_view::npos) {
        fail(next(open.size()), "this quote is never closed");
      }
      emit(Token::Kind::text, rest().substr(open.size(), stop - open.size()), stop + close.size());
      return true;
    }
    return false;
  }

  // x²³ is refused, so that it is not read as x^2^3.
  bool read_superscript() {
    const std::size_t sign = rest().starts_with("⁻") ? std::string_view("⁻").size() : 0;
    for (std::size_t digit = 0; digit < std::size(superscripts); ++digit) {
      if (!rest().substr(sign).starts_with(superscripts[digit])) continue;
      if (at_ == raised_end_)
        fail(next(sign + superscripts[digit].size()), "write an exponent of several digits with ^");
      emit(Token::Kind::symbol, "^", 0);
      if (sign > 0) emit(Token::Kind::symbol, "-", sign);
      emit(Token::Kind::number, std::string_view("0123456789").substr(digit, 1), superscripts[digit].size());
      raised_end_ = at_;
      return true;
    }
    return false;
  }

  bool read_symbol() {
    for (const Spelling& symbol : symbols) {
      if (!rest().starts_with(symbol.written)) continue;
      if (at_ == raised_end_ && (symbol.meaning == "^" || symbol.meaning == ".")) {
        fail(next(symbol.written.size()), "this would apply to the raised digit: put the power in brackets");
      }
      if (one_of_at(0, "([")) open_.push_back(next(1));
      if (one_of_at(0, ")]")) close_bracket();
      emit(Token::Kind::symbol, symbol.meaning, symbol.written.size());
      return true;
    }
    return false;
  }

  void close_bracket() {
    if (open_.empty()) fail(next(1), fmt::format("this '{}' closes nothing", rest()[0]));
    const Span opening = open_.back();
    if ((opening.view() == "(") != (rest()[0] == ')')) {
      const Place place = opening.place();
      std::vector<std::string> notes;
      const std::string_view inside = opening.through(next(1)).view();
      if (std::count(inside.begin(), inside.end(), ',') == 1)
        notes.emplace_back("an interval includes its ends: write [a, b], and leave one out with `assume x < b`");
      fail(next(1),
           fmt::format("this '{}' does not match the '{}' at line {}, column {}", rest()[0], opening.view(), place.line,
                       place.column),
           std::move(notes));
    }
    open_.pop_back();
  }

  const SourceText& source_;
  std::size_t at_ = 0;
  std::size_t raised_end_ = std::string_view::npos;
  std::vector<Span> open_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(const SourceText& source, const Deadline& deadline) { return Lexer(source).run(deadline); }

}  // namespace basin
