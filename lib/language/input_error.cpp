#include "language/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "language/source.hpp"

namespace basin {
namespace {

constexpr std::size_t shown_before = 70;
constexpr std::size_t shown_width = 140;

// The part of the line around the fault, and a caret under it.
std::string excerpt(const Place& place) {
  const std::size_t column = std::max<std::size_t>(place.column, 1) - 1;
  const std::size_t first = column < shown_width - 20 ? 0 : column - shown_before;
  std::string shown = first > 0 ? "..." : "";
  const std::size_t indent = shown.size() + column - first;
  std::size_t seen = 0;
  for (const char byte : place.line_text) {
    if (starts_character(byte)) ++seen;
    if (seen > first + shown_width) {
      shown += "...";
      break;
    }
    if (seen > first) shown += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
  }
  const std::string number = fmt::format("{:5}", place.line);
  std::string text = fmt::format("\n{} | {}", number, shown);
  if (place.column == 0) return text;
  const std::size_t width = std::clamp<std::size_t>(place.span, 1, first + shown_width - column);
  return text +
         fmt::format("\n{:{}} | {}^{}", "", number.size(), std::string(indent, ' '), std::string(width - 1, '~'));
}

std::string render(const Place& place, const std::string& message, const std::vector<std::string>& notes) {
  std::string text = place.file;
  if (place.line != 0) text += fmt::format(":{}:{}", place.line, std::max<std::size_t>(place.column, 1));
  text += fmt::format("{}error: {}", text.empty() ? "" : ": ", message);
  if (!place.line_text.empty()) text += excerpt(place);
  for (const std::string& note : notes) text += "\n  note: " + note;
  return text;
}

}  // namespace

InputError::InputError(Place where, std::string cause, std::vector<std::string> remarks)
    : std::runtime_error(render(where, cause, remarks)),
      place(std::move(where)),
      message(std::move(cause)),
      notes(std::move(remarks)) {}

}  // namespace basin
