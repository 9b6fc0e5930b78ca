#include "checks/common/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace basin {
namespace {

constexpr std::size_t max_exact_length = 24, max_shown_entries = 12;

std::string show_rows(std::span<const std::size_t> extents, std::span<const std::string> entries) {
  if (extents.empty()) return entries.front();
  const std::size_t count = extents.front();
  std::vector<std::string> rows;
  for (std::size_t row = 0; row < count; ++row) {
    if (count > max_shown_entries && row == max_shown_entries / 2) {
      rows.push_back(fmt::format("... {} more ...", count - row - 2));
      row = count - 2;
    }
    const std::size_t width = entries.size() / count;
    rows.push_back(show_rows(extents.subspan(1), entries.subspan(row * width, width)));
  }
  return fmt::format("[{}]", joined(rows));
}

}  // namespace

std::string show(const Rational& value, int digits) {
  std::string text = value.to_string();
  if (text.size() <= std::max(max_exact_length, static_cast<std::size_t>(digits) + 3)) return text;
  text = to_decimal(value, digits, value.sign() > 0 ? Round::down : Round::up);
  return text.insert(std::min(text.find('e'), text.size()), "...");
}

std::string show(const Range& range, int digits) {
  const auto [lower, upper] = to_strings(range, digits);
  return fmt::format("[{}, {}]", lower, upper);
}

std::string show(const Shape& shape, std::span<const std::string> entries) {
  return show_rows(shape.extents(), entries);
}

std::string show(Verdict verdict) {
  std::string text(name_of(verdict));
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  return text;
}

std::pair<std::string, std::string> to_strings(const Range& range, int digits) {
  return {range.lower ? to_decimal(*range.lower, digits, Round::down) : "-inf",
          range.upper ? to_decimal(*range.upper, digits, Round::up) : "inf"};
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

}  // namespace basin
