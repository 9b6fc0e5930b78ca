// `local_min` and `strict_saddle`, for functions whose shape at a point changes as a parameter e passes 0.
#pragma once

#include "differential/generators/problem.hpp"

namespace basin::generators {

inline Problem local_shape(Dice& dice) {
  /// At s = t = 0. Each property has a letter for e < 0, e = 0 and e > 0: it holds (y) or not (n).
  /// Those with a kink say nothing of saddles.
  struct Germ {
    std::string formula, minimum, saddle;
  };
  const Germ germ = dice.pick<Germ>({
      {"s^2 + e * t^2", "nyy", "ynn"},
      {"s^2 + e * t^4", "nyy", "nnn"},
      {"s^2 + e * t^2 + t^3", "nny", "ynn"},
      {"s^2 + t^4 + e * t^3", "nyn", "nnn"},
      {"s^2 + t^2 + e * s", "nyn", "nnn"},
      {"s^2 - t^2 + e * s", "nnn", "nyn"},
      {"s^2 + (2 - e) * s * t + t^2", "nyy", "ynn"},
      {"(t - s^2)^2 + e * s^4", "nyy", "nnn"},
      {"s^4 + t^4 - (2 - e) * s^2 * t^2", "nyy", "nnn"},
      {"-cos(s) - (1 - e) * s^2 / 2 + t^2", "nny", "ynn"},
      {"exp(s) - s + e * sin(t)^2", "nyy", "ynn"},
      {"abs(s) + (1 - e) * s + t^2", "nyy", ""},
      {"abs(s) + e * t^2", "nyy", ""},
      {"abs(t - s^2) + e * t", "nyy", ""},
      {"abs(s) + abs(t) - (1 - e) * abs(s + t)", "nyy", ""},
      {"norm([s, t]) - (1 - e) * s", "nyy", ""},
      {"max(s, t, -s - t) + e * s^2 - t^2", "yyy", ""},
      {"s^2 + t^2 + e * relu(s)", "nyy", ""},
  });
  const Offset e(dice);
  // Neither property changes under a smooth change of coordinates.
  const std::string head = dice.fill(
      "let e = %0\nlet point = {[?, ?]|[?, ?]|[?, ?]|[sqrt(2), ?]}\ndef g(s, t) = %1\n"
      "def bent(u) = g(u[0]{||| + u[1]^2| - u[0] * u[1]}, u[1])\n"
      "def f(z) = {1|3|.5} * bent({[[1, 0], [0, 1]]|[[0, -1], [2, 0]]|[[1, ?], [0, 1]]|[[1, 1], [1, -2]]} @ (z - "
      "point)) + ?\n",
      {e.text, germ.formula});
  if (!germ.saddle.empty() && dice.one_in(3))
    return asserted_or_denied(dice, head, "strict_saddle(f, point)", germ.saddle[e.sign + 1] == 'y');
  return asserted_or_denied(dice, head, "local_min(f, point)", germ.minimum[e.sign + 1] == 'y',
                            head + "var move[2]\nclaim c: f(point + move) >= f(point)\n");
}

}  // namespace basin::generators
