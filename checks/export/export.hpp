// Hands a claim to other solvers, as an SMT-LIB 2 script.
#pragma once

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"

namespace basin {

struct ExportOptions : Options {
  /// Where to write the script; empty for nowhere.
  std::filesystem::path out;
};

struct ExportResult {
  std::string claim;
  /// Unsat exactly when the claim is proved or vacuous.
  std::string script;
  std::filesystem::path out;
};

/// Exactly one claim must be selected. Throws InputError, UsageError or Interrupted.
[[nodiscard]] ExportResult export_claim(const Source& source, const ExportOptions& options = {});

[[nodiscard]] Json to_json(const ExportResult& result);
[[nodiscard]] std::string to_text(const ExportResult& result);
[[nodiscard]] inline Status status_of(const ExportResult& /*result*/) { return Status::success; }

}  // namespace basin
