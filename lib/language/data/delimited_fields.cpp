#include "language/data/delimited_fields.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "language/source.hpp"

namespace basin {
namespace {

constexpr std::string_view unicode_minus = "−";
constexpr std::string_view no_break_space = "\u00A0";

bool is_space(char byte) { return byte == ' ' || byte == '\t'; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (is_space(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_space(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_space(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

}  // namespace

void split_fields(std::string_view line, char delimiter, std::vector<std::string_view>& fields) {
  fields.clear();
  for (std::size_t at = 0; at < line.size();) {
    while (at < line.size() && is_space(line[at]) && (delimiter == ' ' || line[at] != delimiter)) ++at;
    const bool quoted = at < line.size() && line[at] == '"';
    std::size_t end = quoted ? std::min(line.find('"', at + 1), line.size()) : at;
    if (delimiter == ' ') {
      while (end < line.size() && !is_space(line[end])) ++end;
    } else {
      end = std::min(line.find(delimiter, end), line.size());
    }
    std::string_view field = trimmed(line.substr(at, end - at));
    if (quoted && field.size() > 1 && field.ends_with('"')) field = trimmed(field.substr(1, field.size() - 2));
    fields.push_back(field);
    at = end + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::optional<bool> parse_truth(std::string_view field) {
  if (field == "true" || field == "True" || field == "TRUE") return true;
  if (field == "false" || field == "False" || field == "FALSE") return false;
  return std::nullopt;
}

std::optional<Rational> parse_field(std::string_view field) {
  if (std::optional<Rational> plain = Rational::parse(field)) return plain;
  if (const std::optional<bool> truth = parse_truth(field)) return *truth ? 1 : 0;
  std::string text(field);
  std::replace(text.begin(), text.end(), ',', '.');
  if (const std::size_t at = text.find("//"); at != std::string::npos) text.erase(at, 1);
  for (int sign = 0; sign < 2; ++sign) {
    const std::size_t at = text.find(unicode_minus);
    if (at != std::string::npos) text.erase(at, unicode_minus.size() - 1)[at] = '-';
  }
  return Rational::parse(text);
}

bool marks_no_number(std::string_view field) {
  // A spreadsheet's errors are spelled in its own language: #DIV/0!, #WERT!, #NOM?.
  const auto is_lower = [](unsigned char byte) { return std::islower(byte) != 0; };
  if (field.size() > 3 && field.starts_with('#') && (field.ends_with('!') || field.ends_with('?')))
    return std::none_of(field.begin(), field.end(), is_lower);
  constexpr std::string_view marks[] = {"",     "nan",  "inf",     "infinity", "na",  "<na>", "n/a",
                                        "null", "none", "missing", "#n/a",     "#nv", "#n/d", "#n/b"};
  std::string word(field.starts_with('-') || field.starts_with('+') ? field.substr(1) : field);
  for (char& letter : word) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::find(std::begin(marks), std::end(marks), word) != std::end(marks);
}

bool resembles_number(std::string_view field) {
  if (field.empty() || parse_truth(field)) return false;
  if (marks_no_number(field) || parse_field(field)) return true;
  if (field >= "０" && field.substr(0, std::string_view("９").size()) <= "９") return true;
  if (std::none_of(field.begin(), field.end(), is_digit)) return false;
  const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0 || byte >= 0xC0; };
  // "about 0.5" is a number with a remark.
  const std::string_view last = field.substr(field.rfind(' ') + 1);
  if (std::count(field.begin(), field.end(), ' ') == 1 && last.find('.') != std::string_view::npos && parse_field(last))
    return true;
  const auto letters = std::count_if(field.begin(), field.end(), is_letter);
  if (field.starts_with(unicode_minus) || field.starts_with("–") || !is_letter(field[0]))
    return letters <= 2 || is_digit(field[0]) || is_digit(field[1]);
  // "O.5" and "x0.25" are slips; "x1" and "X.1" are names.
  const std::size_t point = field.find('.');
  if (point == std::string_view::npos || letters > 1) return false;
  return is_digit(field[point - 1]) || std::string_view("OolI").find(field[0]) != std::string_view::npos;
}

bool may_group_thousands(std::string_view field) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  const std::size_t comma = field.find(',');
  return comma >= 1 && comma <= 3 && field.size() == comma + 4 && field[0] != '0' && is_digit(field.back());
}

}  // namespace basin
