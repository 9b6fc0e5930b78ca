// Decides the claims of a file.
#pragma once

#include <memory>

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"
#include "checks/prove/evidence.hpp"

namespace basin {

class ClaimSearch;
class Document;

struct ProveOptions : Options {
  /// Where to write a certificate of the decided claims; empty for none.
  std::filesystem::path certificate;
  /// Keep the boxes of each proof in `ClaimResult::search`, as a certificate does.
  bool keep_cells = false;
};

/// What is known about an undecided claim.
struct Remainder {
  std::string reason;
  /// Of the volume of the region's bounding box, by splitting. An estimate.
  double share_proved = 0;
  /// By coordinate, a box around what is left. Empty if the region was not split.
  std::vector<std::pair<std::string, std::pair<double, double>>> rest;
  std::string advice;
};

struct ClaimResult {
  std::string name;
  Verdict verdict = Verdict::undecided;
  double seconds = 0;

  /// Proved or vacuous: the kernel's rules that the proof uses.
  std::vector<std::string> rules;
  /// Refuted or undefined.
  std::optional<Evidence> evidence;
  /// Undefined: the term, and why it has no value.
  std::string term, reason;
  /// Undecided.
  Remainder remainder;

  /// Holds the kernel's decision, and keeps the document alive. Null unless this came from `prove`.
  std::shared_ptr<const ClaimSearch> search;
};

struct ProveResult {
  /// In the file's order.
  std::vector<ClaimResult> claims;
  /// Null, with no claims, if time ran out while the file was read.
  std::shared_ptr<const Document> document;
  /// Why the command stopped early, if it did.
  std::string stopped;
  double seconds = 0;
};

/// The claims take turns, so that a hard one does not starve the rest. Throws InputError or UsageError.
[[nodiscard]] ProveResult prove(const Source& source, const ProveOptions& options = {});

/// What a search has found so far. `stopped` says why it was cut short; it is empty if its methods ran out.
[[nodiscard]] ClaimResult result_of(const Claim& claim, const ClaimSearch& search, const std::string& stopped = {});

[[nodiscard]] Json to_json(const ClaimResult& result);
/// The name is padded to `name_width`.
[[nodiscard]] std::string to_text(const ClaimResult& result, std::size_t name_width = 0);

[[nodiscard]] Json to_json(const ProveResult& result);
[[nodiscard]] std::string to_text(const ProveResult& result);
[[nodiscard]] Status status_of(const ProveResult& result);

}  // namespace basin
