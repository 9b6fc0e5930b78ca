// The range of an expression over the regions and assumptions of a file.
#pragma once

#include "checks/fit/study.hpp"

namespace basin {

struct BoundOptions : CertifyingOptions {
  /// In the claim language. The range of an array is that of all its entries.
  std::string expression;
  /// Absolute.
  Rational tolerance{1, 1'000'000};
};

struct Extremum {
  /// Holds the infimum or the supremum.
  Range value;
  /// A point at which the expression lies in that range.
  std::optional<Evidence> attained;
  /// The range is within the tolerance.
  bool is_closed = false;
  /// The expression passes 1e30 in magnitude, where the search ends.
  bool runs_off = false;
  /// With this many, the range is still within the tolerance.
  int digits = 8;
};

struct BoundResult {
  std::string expression;
  Extremum min, max;
  /// If the expression has no value somewhere, or there is no point. Then there is no range.
  std::optional<ClaimResult> fault;
  std::string stopped;
  double seconds = 0;
};

/// Throws InputError or UsageError.
[[nodiscard]] BoundResult bound(const Source& source, const BoundOptions& options);

[[nodiscard]] Json to_json(const BoundResult& result);
[[nodiscard]] std::string to_text(const BoundResult& result);
[[nodiscard]] Status status_of(const BoundResult& result);

}  // namespace basin
