// The rule `kink`: cases on the sign of the argument of an abs, a max or a sign, which is then replaced by its branch.
#pragma once

#include <vector>

#include "kernel/rule.hpp"

namespace basin {

/// A term on whose sign some operations switch.
struct Kink {
  Expr argument;
  /// The abs, max, sign and jump nodes whose own argument is this multiple of it.
  std::vector<std::pair<Expr, Rational>> nodes;

  /// Whether some node is not continuous, so that the argument's zero is a case of its own.
  [[nodiscard]] bool jumps() const;
};

/// Those of the atoms, inner ones first. Kinks of constants count too.
[[nodiscard]] std::vector<Kink> kinks_of(const Goal& goal);

/// The field `kink` indexes `kinks_of`. With t for its argument, the subgoals are t >= 0 and t <= 0, or, if it jumps,
/// t > 0, t < 0 and t = 0. The case's condition is the first literal of each.
[[nodiscard]] std::vector<Goal> kink_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
