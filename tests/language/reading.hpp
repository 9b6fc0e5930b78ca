// Reads text, and evaluates what was read at exact points.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include "language/document.hpp"
#include "language/domain.hpp"

namespace basin::testing {

using Table = std::vector<std::pair<std::string, std::string>>;

/// The truth of a formula when the claim's variables, in order, take these values.
inline std::optional<bool> truth_at(const Claim& claim, const Formula& formula, const std::vector<Rational>& values) {
  Substitution point;
  auto next = values.begin();
  for (const Variable& variable : claim.variables) {
    const auto first = std::exchange(next, next + static_cast<std::ptrdiff_t>(variable.symbol.size()));
    point[variable.symbol] = claim.graph->data(Block(std::vector(first, next)), variable.symbol.shape());
  }
  return decide(formula.substitute(point));
}

/// What the last claim of a text says at a point: "true", "false", "outside", "undefined", "in doubt" or "unknown".
inline std::string at(const std::string& text, const std::vector<Rational>& values = {},
                      const ReadOptions& options = {}) {
  const Document document = read_claim_text(text, options);
  const Claim& claim = document.claims.back();
  std::size_t size = 0;
  for (const Variable& variable : claim.variables) size += variable.symbol.size();
  if (size != values.size()) return "has " + std::to_string(size) + " coordinates";
  const auto truth = [&](const Formula& formula) { return truth_at(claim, formula, values); };
  bool doubt = false;
  for (const Hazard& hazard : claim.hazards) {
    if (truth(claim.regions(hazard)) == false) continue;
    if (truth(claim.regions(hazard) && hazard.certain) == true) return "undefined";
    doubt |= truth(hazard.possible) != false;
  }
  if (doubt) return "in doubt";
  if (truth(claim.regions() && claim.assumptions) == false) return "outside";
  const std::optional<bool> holds = truth(claim.conclusion);
  return !holds ? "unknown" : *holds ? "true" : "false";
}

template <class Action>
std::string report_of(Action action) {
  try {
    static_cast<void>(action());
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

inline std::string error_in(const std::string& text, const ReadOptions& options = {}) {
  return report_of([&] { return read_claim_text(text, options); });
}

inline std::string repeated(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

/// Removed when it goes out of scope.
struct Folder {
  Folder() { std::filesystem::create_directory(path); }
  ~Folder() { std::filesystem::remove_all(path); }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path / name, std::ios::binary) << bytes;
    return path / name;
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("basin-" + std::to_string(std::random_device()()));
};

}  // namespace basin::testing

#define CHECK_SAYS(report, words)                  \
  do {                                             \
    const std::string& said = report;              \
    const std::string wanted = words;              \
    CAPTURE(said, wanted);                         \
    CHECK(said.find(wanted) != std::string::npos); \
  } while (false)
