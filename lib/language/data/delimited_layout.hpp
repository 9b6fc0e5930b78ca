// What the first lines of delimited text say about the rest: the delimiter, the header and the labels of the rows.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace basin {

struct DelimitedLine {
  std::string text;
  std::size_t number = 0;
};

struct DelimitedLayout {
  char delimiter = ',';
  /// How many lines come before the first row.
  std::size_t titles = 0;
  /// How many fields of each row come before its numbers.
  std::size_t labels = 0;
  /// "1,234" is known not to mean a thousand and more.
  bool comma_is_decimal = false;
};

/// `declared` is the delimiter that the file names, or 0. Throws InputError if the lines can be read in two ways.
[[nodiscard]] DelimitedLayout layout_of(const std::string& file, std::span<const DelimitedLine> lines, char declared);

/// `field` is a view of the line's text, or null for the whole line.
[[noreturn]] void refuse_line(const std::string& file, const DelimitedLine& line, std::string_view field,
                              const std::string& message, std::vector<std::string> notes = {});
/// Says that the field is missing, or is no number.
[[noreturn]] void refuse_field(const std::string& file, const DelimitedLine& line, std::string_view field,
                               std::vector<std::string> notes = {});

}  // namespace basin
