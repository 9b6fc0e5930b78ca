// Users' text in a command that they may paste into a shell.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace basin {

/// A POSIX shell reads the result as exactly this one word.
[[nodiscard]] inline std::string shell_word(const std::string& word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("-_=./,").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace basin
