// Certificates: decisions as lines of text, and their replay. The format is described in docs/certificates.md.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>

#include "kernel/decision.hpp"

namespace basin {

inline constexpr int certificate_version = 1;

/// Reads a step from its line. Throws Rejected.
[[nodiscard]] Step parse_step(std::string_view line);

/// Writes the claim's line and its steps. The decision must have been found with its cells kept.
void write_decision(std::ostream& stream, const Claim& claim, const Decision& decision);

/// Reads a certificate line by line. Each Rejected that it throws names the line.
class CertificateReader {
 public:
  explicit CertificateReader(std::istream& stream) : stream_(&stream) {}

  /// Takes the next line if it starts with this word, and gives the rest of it.
  [[nodiscard]] std::optional<std::string> accept(std::string_view word);
  /// The same, for a line that must be there.
  [[nodiscard]] std::string expect(std::string_view word);
  [[nodiscard]] bool at_end() { return !peek(); }
  [[noreturn]] void reject(const std::string& reason) const;

  /// Replays the steps after a claim's line, on multiprecision intervals and rationals alone.
  void replay(const Claim& claim, Verdict verdict);

 private:
  bool peek();
  Step next_step();
  void replay_proofs(std::vector<Goal> goals);

  std::istream* stream_;
  std::string line_;
  bool is_pending_ = false;
  std::size_t line_number_ = 0;
};

}  // namespace basin
