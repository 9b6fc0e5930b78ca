// Writes a certificate file, as docs/certificates.md describes it.
#pragma once

#include <ostream>

#include "checks/common/atomic_file.hpp"
#include "checks/common/checksum.hpp"
#include "checks/common/options.hpp"
#include "kernel/decision.hpp"

namespace basin {

/// The file appears, whole, on `finish`. Faults in writing throw UsageError.
class CertificateWriter {
 public:
  /// `fingerprint` is that of the input as the user gave it. `command` is the one that made the certificate.
  CertificateWriter(const std::filesystem::path& destination, const std::string& fingerprint,
                    const std::string& command = "prove");

  /// Adds a section, unless the claim is undecided. The decision must have been found with its cells kept.
  /// The claim is one of the input read with the further `overrides`: the file's own, or, if `statement` is not empty,
  /// `Document::condition(statement, claim.name)`.
  void add(const Claim& claim, const Decision& decision, const Overrides& overrides = {},
           const std::string& statement = {});
  void finish();

 private:
  AtomicFile file_;
  ChecksumWriter buffer_;
  std::ostream stream_;
};

}  // namespace basin
