// The input and the options that every command takes.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "language/data_file.hpp"

namespace basin {

struct Answer;

/// A request makes no sense, or names a file that cannot be used. The message is meant for the user.
class UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A claim file, or its text.
struct Source {
  /// With `text`, it only names the text in messages, and says where `load` looks.
  std::filesystem::path path;
  std::optional<std::string> text;

  [[nodiscard]] static Source file(std::filesystem::path location) { return {std::move(location), std::nullopt}; }
  [[nodiscard]] static Source from_text(std::string claims) { return {"<text>", std::move(claims)}; }
};

/// NAME and EXPR, to replace the right side of `let NAME`.
using Overrides = std::vector<std::pair<std::string, std::string>>;

struct Options {
  /// In seconds, for the whole command. May be infinite.
  double timeout = 60;
  /// The most threads to use; 0 for one on each core. While the command runs, it limits oneTBB in the whole process.
  std::size_t threads = 0;
  /// Once this is true, the command returns what it knows.
  const std::atomic<bool>* cancel = nullptr;

  Overrides overrides;
  /// Each replaces the right side of the `let` of its name, or is predefined if there is none.
  std::map<std::string, DataArray> arrays;
  /// The names of the claims to work on; empty for all.
  std::vector<std::string> claims;

  /// Gets a line that says how far the work has come: one call at a time, from any thread, a few times a second.
  std::function<void(const std::string&)> on_progress;
  /// Gets a function that any thread may call later, to learn what is known if the command fails to return in time.
  std::function<void(std::function<Answer()>)> on_partial;
};

}  // namespace basin
