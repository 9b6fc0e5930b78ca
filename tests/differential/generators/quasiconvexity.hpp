// `quasiconvex`, `pseudoconvex` and `convex`, for functions that lose the property as a parameter e passes 0.
#pragma once

#include "differential/generators/problem.hpp"

namespace basin::generators {

inline Problem quasiconvexity(Dice& dice) {
  /// Of s and t in [-1, 1]. Each property has a letter for e < 0, e = 0 and e > 0: it holds (y) or not (n).
  struct Family {
    std::string formula, quasiconvex, pseudoconvex, convex;
  };
  const Family family = dice.pick<Family>({
      {"s^3 + e * s", "nyy", "nny", "nnn"},
      {"s^4 + e * s^2", "nyy", "nyy", "nyy"},
      {"(1 + e) * 4 * s + sin(4 * s)", "nyy", "nny", "nnn"},
      {"s + (1 - e) * abs(s)", "yyy", "yyy", "yyy"},
      {"s - (1 - e) * abs(s)", "nyy", "nny", "nnn"},
      {"min(abs(s), 1/2) + e * abs(s)", "nyy", "nny", "nnn"},
      {"s^2 + e * t^2", "nyy", "nyy", "nyy"},
      {"log(1 + 4 * s^2 + e * t^2)", "nyy", "nyy", "nnn"},
      {"-exp(-s^2 - e * t^2)", "nyy", "nyy", "nnn"},
      {"(s + t / 2)^3 + e * (s + t / 2)", "nyy", "nny", "nnn"},
      {"max(abs(s), e * t^2) + e * abs(t)", "nyy", "nyy", "nyy"},
      {"-(s + 1 + e) * (t + 1 + e)", "nyy", "nny", "nnn"},
      {"(s + e * t^2) / (s + 2)", "nyy", "nyy", "nnn"},
  });
  const Offset e(dice);
  const int size = family.formula.find('t') == std::string::npos && !dice.one_in(8) ? 1 : 2;
  // An affine change of coordinates and a positive factor keep all three properties.
  const std::string head = dice.fill(
      "let e = %0\nlet centre = %1\nlet scale = %2\ndef g(s, t) = %3\n"
      "def f(z) = {1|3|.5} * g((z[0] - centre[0]) / scale[0], (z[-1] - centre[-1]) / scale[-1]) + ?\n",
      {e.text, dice.array({size}), dice.array({size}, "{1|1|-1|2|-.5}"), family.formula});
  const auto variable = [&](const char* name) {
    return fmt::format("var {}[{}] in [centre - abs(scale), centre + abs(scale)]\n", name, size);
  };
  const auto [property, holds] = dice.pick<std::pair<std::string, std::string>>(
      {{"quasiconvex", family.quasiconvex}, {"pseudoconvex", family.pseudoconvex}, {"convex", family.convex}});
  return asserted_or_denied(dice, head + variable("z"), property + "(f, z)", holds[e.sign + 1] == 'y',
                            head + variable("from") + variable("to") + "claim c: " + on_a_segment(property) + "\n");
}

}  // namespace basin::generators
