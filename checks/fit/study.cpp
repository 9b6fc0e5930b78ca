#include "checks/fit/study.hpp"

#include <fmt/core.h>

namespace basin {

// No relative tolerance can be met at a threshold of 0.
Tolerance relative_tolerance(const Rational& share) {
  if (share.sign() <= 0) throw UsageError("--tol must be positive");
  return {share, min(share, Rational(1, 100)) / 10'000'000'000};
}

std::string unfinished_text(const std::string& stopped) {
  if (stopped.empty()) return "  wider than asked: no method settles the values in between; try a larger --tol\n";
  return fmt::format("  wider than asked: {}; try a longer --timeout, or a larger --tol\n", stopped);
}

}  // namespace basin
