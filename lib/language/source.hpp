// Text that is being read, and places in it.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "language/input_error.hpp"

namespace basin {

struct SourceText {
  std::string name;
  std::string text;
};

/// A range of bytes. The source must outlive it.
struct Span {
  const SourceText* source = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;

  /// From the start of this to the end of `last`.
  [[nodiscard]] Span through(const Span& last) const { return {source, begin, last.end}; }
  [[nodiscard]] std::string_view view() const { return std::string_view(source->text).substr(begin, end - begin); }
  /// On one line, without comments, and cut short if it is long.
  [[nodiscard]] std::string quote() const;
  [[nodiscard]] Place place() const;
};

[[noreturn]] void fail(const Span& span, std::string message, std::vector<std::string> notes = {});

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Whether this byte of UTF-8 is the first of its character.
[[nodiscard]] constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }
[[nodiscard]] constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
[[nodiscard]] std::size_t count_characters(std::string_view text);

/// Opens a file as bytes, or throws an InputError that says why not.
[[nodiscard]] std::ifstream open_input(const std::filesystem::path& path);

}  // namespace basin
