// `critical_point` of separable functions in turned coordinates, against closed forms.
#pragma once

#include "differential/generators/problem.hpp"

namespace basin::generators {

inline Problem critical_point(Dice& dice) {
  struct Well {
    std::string formula, bottom, guess;
  };
  const std::vector<Well> wells = {{"%0^3 / 3 - 2 * %0", "sqrt(2)", "1.4"},
                                   {"%0^4 / 4 - 3 * %0", "3^(1/3)", "1.5"},
                                   {"exp(%0) - 3 * %0", "log(3)", "1"},
                                   {"%0 / 2 - sin(%0)", "pi / 3", "1.1"},
                                   {"(%0^2 - 1)^2", "-1", "-1.1"},
                                   {"(3 * %0 - 1)^2", "1/3", "0"},
                                   {"%0^2 - 3 * log(%0)", "sqrt(1.5)", "1.2"},
                                   {"(%0 - 1 - 1e-20)^2", "1 + 1e-20", "1"}};
  const int size = dice.between(1, 3);
  std::string sum, bottoms, guesses;
  bool is_minimum = true;
  for (int i = 0; i < size; ++i) {
    const Well well = dice.pick(wells);
    const bool is_upturned = dice.one_in(5);
    is_minimum = is_minimum && !is_upturned;
    sum += fmt::format(" {} ({})", is_upturned ? '-' : '+', dice.fill(well.formula, {fmt::format("(R @ z)[{}]", i)}));
    bottoms += (i == 0 ? "" : ", ") + well.bottom;
    guesses += (i == 0 ? "" : ", ") + well.guess;
  }
  const std::string head = dice.fill("let R = {%0|eye(%1)}\ndef f(z) = 0%2\nlet w = %3\n",
                                     {dice.orthogonal(size), std::to_string(size), sum, dice.array({size})});
  const std::string found = head + "let p = critical_point(f, R.T @ [" + guesses + "])\n";
  if (dice.one_in(6)) return asserted_or_denied(dice, found, "local_min(f, p)", is_minimum);
  if (dice.one_in(6)) return asserted_or_denied(dice, found, "strict_saddle(f, p) and grad(f, p) == 0", !is_minimum);
  const bool is_below = dice.one_in(2);
  const std::string value = literal(Oracle(head).value("dot(w, R.T @ [" + bottoms + "])"));
  return asserted_or_denied(
      dice, found, dice.fill("dot(w, p) {>|>=} %0 %1 %2", {value, is_below ? "-" : "+", dice.hair()}), is_below);
}

}  // namespace basin::generators
