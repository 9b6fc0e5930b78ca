// Decides claims given as text, and replays what it finds.
#pragma once

#include <sstream>
#include <string>

#include "kernel/certificate.hpp"
#include "language/document.hpp"
#include "search/claim_search.hpp"

namespace basin {

/// The last claim of some text, searched up to a level of effort.
struct Trial {
  explicit Trial(const std::string& source, int max_level = 5, const ReadOptions& options = {})
      : text(source),
        document(read_claim_text(source, options)),
        search(document.claims.back(), {.keep_cells = true, .on_progress = {}}) {
    std::ostringstream written;
    write_decision(written, document.claims.back(), search.finish(max_level));
    certificate = written.str();
  }

  [[nodiscard]] Verdict verdict() const { return search.decision().verdict(); }

  /// Replays a certificate for this verdict against a fresh reading of some text. Throws Rejected.
  void replay(const std::string& source, const std::string& steps) const {
    ReadOptions options;
    options.file_name = document.file_name;
    const Document fresh = read_claim_text(source, options);
    std::istringstream stream(steps);
    CertificateReader reader(stream);
    static_cast<void>(reader.expect("claim"));
    reader.replay(fresh.claims.back(), verdict());
    if (!reader.at_end()) reader.reject("steps are left over");
  }

  std::string text;
  Document document;
  ClaimSearch search;
  std::string certificate;
};

/// The verdict's name, once its certificate has replayed.
inline std::string replayed_verdict(const std::string& source, int max_level = 5) {
  const Trial trial(source, max_level);
  trial.replay(source, trial.certificate);
  return std::string(name_of(trial.verdict()));
}

}  // namespace basin
