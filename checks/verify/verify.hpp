// Replays a certificate against a claim file. This folder uses the kernel and the language, and nothing of the search.
#pragma once

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"

namespace basin {

/// A verdict that the kernel has replayed.
struct Established {
  std::string name;
  Verdict verdict = Verdict::undecided;
  /// If there are any, the verdict is about the file with these changes.
  Overrides overrides;
  /// If not empty, the verdict is about this condition, as if it were the file's last claim.
  std::string statement;

  [[nodiscard]] bool is_as_stated() const { return overrides.empty() && statement.empty(); }
};

struct VerifyResult {
  /// Every step holds, the certificate is whole, and no selected claim is left out.
  bool accepted = false;
  /// Replay was cut short by the time limit or on request, so nothing is known against the certificate.
  bool stopped = false;
  /// Why it is not accepted. A bad step is named by its line.
  std::string reason;
  /// The command that made the certificate.
  std::string command = "prove";
  /// Empty if the certificate is damaged.
  std::vector<Established> established;
  /// The selected claims on which it has no verdict.
  std::vector<std::string> missing;
  double seconds = 0;
};

/// A certificate of `prove` must decide each selected claim as the file states it. One of another command need only
/// decide the claims that the options name, with any constants: see `Established::is_as_stated`.
/// Throws InputError for a bad claim file, and UsageError if the certificate cannot be opened.
[[nodiscard]] VerifyResult verify(const Source& source, const std::filesystem::path& certificate,
                                  const Options& options = {});

[[nodiscard]] Json to_json(const VerifyResult& result);
[[nodiscard]] std::string to_text(const VerifyResult& result);
[[nodiscard]] Status status_of(const VerifyResult& result);

}  // namespace basin
