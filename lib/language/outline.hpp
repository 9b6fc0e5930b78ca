// Where the parts of a claim file stand in its text, for commands that rewrite it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace basin {

struct Outline {
  /// A range of bytes.
  struct Part {
    std::string name;
    std::size_t begin = 0, end = 0;
    /// Whether it calls a random built-in.
    bool draws = false;
  };

  /// The right side of each `let`, and each quoted path with its quotes, in order.
  std::vector<Part> lets, paths;
  /// Whether the text calls a random built-in or uses `seed`.
  bool is_random = false;
  /// The text without comments and layout.
  std::string tokens;
};

/// Of a file or an expression. Throws InputError if it cannot be split into tokens.
[[nodiscard]] Outline outline_of(std::string origin, std::string_view text);

}  // namespace basin
