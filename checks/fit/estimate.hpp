// Guesses in floats where a family of claims turns false. Nothing here supports a verdict.
#pragma once

#include "checks/fit/scale.hpp"
#include "checks/fit/trial.hpp"

namespace basin {

/// The claims at a value. Throws InputError if the value makes no sense.
using ClaimFamily = std::function<Instance(const Rational&)>;

struct Estimate {
  Rational value;
  /// Where the claims fail just above it. Absent if they were never seen to fail; then the value is the upper end.
  std::optional<Hint> worst;
};

/// For claims that hold at `low` and may fail at `high`. Climbs to the worst point at `start`, moves to the value at
/// which that point is tight, and climbs again. Nothing if the claims have no comparison to climb on.
[[nodiscard]] std::optional<Estimate> estimate_threshold(const ClaimFamily& family, const Rational& low,
                                                         const Rational& high, const Rational& start,
                                                         const Tolerance& tolerance, const std::optional<Hint>& hint);

}  // namespace basin
