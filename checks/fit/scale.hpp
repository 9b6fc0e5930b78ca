// Short numbers between two others, for a search whose answer may be of any size.
#pragma once

#include "number/rational.hpp"

namespace basin {

/// How far apart the ends of a bracket may be.
struct Tolerance {
  Rational relative, absolute;

  /// A bracket of this width with an end at `value` is narrow enough.
  [[nodiscard]] Rational at(const Rational& value) const {
    return max(absolute, abs(value) * relative / (1 + relative));
  }
  [[nodiscard]] bool admits(const Rational& low, const Rational& high) const {
    return high - low <= max(absolute, relative * min(abs(low), abs(high)));
  }
};

/// A short decimal strictly between low < high: near the middle, or halfway in magnitude if they differ much in that.
[[nodiscard]] Rational split(const Rational& low, const Rational& high);

}  // namespace basin
