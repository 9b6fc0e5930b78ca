// The best value of a `let` constant, as a bracket with a proof at one end and a counterexample at the other.
#pragma once

#include "checks/fit/study.hpp"

namespace basin {

struct FitOptions : CertifyingOptions {
  std::string name;
  bool maximises = true;
  Rational low, high;
  /// Relative.
  Rational tolerance{1, 100};
};

struct FitResult {
  std::string name;
  bool maximises = true;
  Rational low, high;
  Bracket bracket;
  /// Why the command stopped early, if it did.
  std::string stopped;
  double seconds = 0;
};

/// Throws InputError or UsageError.
[[nodiscard]] FitResult fit(const Source& source, const FitOptions& options);

[[nodiscard]] Json to_json(const FitResult& result);
[[nodiscard]] std::string to_text(const FitResult& result);
[[nodiscard]] Status status_of(const FitResult& result);

}  // namespace basin
