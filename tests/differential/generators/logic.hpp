// Connectives, chains and assumptions over a few shared terms, and partial operations behind guards that may fall
// short.
#pragma once

#include "differential/generators/terms.hpp"

namespace basin::generators {

inline Problem connectives(Dice& dice) {
  Terms terms(dice, dice.one_in(4));
  const std::vector<std::string> shared = {terms.term({}, 1), terms.term({}, dice.below(2)),
                                           terms.term({2}, dice.below(2))};
  const std::string relation = "{<|<=|<=|==|!=|>=|>=|>}";
  const std::vector<std::string> atoms = {"%{0|1|2} " + relation + " ?", "%{0|2} " + relation + " %1",
                                          "{-1|0} {<|<=} %{0|1|2} " + relation + " {1|%1}",
                                          "%{0|2} in {[-1, 1]|[0, inf]|ball(0, 1)|ball(%1, .5)}",
                                          "{all|any}(%2[i] " + relation + " {i|%1} for i in range(2))"};
  // Three atoms recur, so that many of the claims are tautologies or contradictions.
  const std::vector<std::string> three = {dice.fill(dice.pick(atoms), shared), dice.fill(dice.pick(atoms), shared),
                                          dice.fill(dice.pick(atoms), shared)};
  const auto part = [&] {
    return dice.fill("{||not }{%{0|1|2}|({|not }%{0|1} {and|or|implies} {|not }%{1|2})}", three);
  };
  const std::vector<std::string> parts = {part(), part(), part(), part()};
  return sampled(terms.head() + dice.fill("{|assume %0\n|assume %0\nassume %1\n}claim c: {%2|%2 {or|implies} %3|"
                                          "%1 {and|or|implies} %2 {or|implies} %3}\n",
                                          parts),
                 terms.points(8));
}

inline Problem guarded_operation(Dice& dice) {
  Terms terms(dice, false);
  const std::string argument = terms.term(dice.one_in(4) ? Axes{2} : Axes{}, dice.below(3));
  const std::string guard =
      dice.fill("{t {>|>|>=|!=} {0|0|0|1e-9|-1e-9}|not t {<|<=|==} 0|{0|-1} {<|<=} t {<|<=} {1|1 + 1e-9}}");
  const std::string fact = dice.fill(
      "{t / t == 1|0 * log(t) == 0|sqrt(t) >= 0|t^{-2|1.5|-.5|y} >= 0|{asin|acos}(t) < 4|(1 / t)^0 == 1|[t, 1 / t][0] "
      "== t|"
      "tan(t * pi / 2)^2 >= 0|abs(grad(kinked, sum(t))) >= 0|first(1, sqrt(t)) == 1|hess(kinked, [sum(t)])^2 >= 0}");
  return sampled(
      terms.head() +
          dice.fill("let t = %0\nlet unused = 1 / t\ndef first(a, b) = a\n"
                    "def kinked(w) = sum({abs(w)|relu(w)^2|w * abs(w)|abs(w)^3|relu(w) - relu(-w)})\n"
                    "{claim c: %1 implies %2|claim c: %1 implies %2|assume %1\nclaim c: %2|claim c: not (%1) or %2|"
                    "assume %1\nassume %2\nclaim c: t {>|<} 0|assume %2\nassume %1\nclaim c: x < 5|"
                    "claim c: (%1 implies %2) {and|or} x < 5|claim c: x < 1 implies %1 implies %2}\n",
                    {argument, guard, fact}),
      terms.points(8));
}

}  // namespace basin::generators
