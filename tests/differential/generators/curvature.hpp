// `convex`, `strongly_convex`, `weakly_convex` and `smooth`, with constants around the best ones.
#pragma once

#include "differential/generators/separable.hpp"

namespace basin::generators {

inline Problem curvature(Dice& dice) {
  const Separable f(dice);
  const Offset excess(dice);
  // A kink across the region spoils smoothness, and convexity if it points up. Else it changes no best constant.
  const Offset kink(dice);
  const bool is_kinked = kink.sign != 0 && dice.one_in(3), is_smoothness = dice.one_in(3);
  std::string head =
      f.definitions +
      dice.fill("let curvatures = [%0]\nlet mu = min(curvatures) + %1\nlet L = max(abs(curvatures)) - %1\n",
                {f.curvatures, excess.text});
  head += is_kinked ? dice.fill("def g(z) = f(z) + %0 * {abs|relu}(z[0] - zs[0] - {0|1/3})\n", {kink.text})
                    : "def g(z) = f(z)\n";
  head += "def h(z) = g(z) - mu / 2 * sqnorm(z)\n";
  const std::string ends = head + f.variable("from") + f.variable("to");
  if (is_smoothness) {
    return asserted_or_denied(dice, head + f.variable("z"), "smooth(g, z, L)", excess.sign <= 0 && !is_kinked,
                              ends + "claim c: sqnorm(grad(g, from) - grad(g, to)) <= L^2 * sqnorm(from - to)\n");
  }
  return asserted_or_denied(dice, head + f.variable("z"),
                            dice.fill("{convex(h, z)|strongly_convex(g, z, mu)|weakly_convex(g, z, -mu)}"),
                            excess.sign <= 0 && !(is_kinked && kink.sign < 0),
                            ends + "claim c: h((from + to) / 2) <= (h(from) + h(to)) / 2\n");
}

}  // namespace basin::generators
