// "At this point, this array has these entries", with one entry off by a hair at times.
#pragma once

#include "differential/generators/terms.hpp"

namespace basin::generators {

/// The point is fixed by `let`, by regions or by assumptions, since each takes another path through the prover.
inline Problem value_at_a_point(Dice& dice, const Terms& terms, const std::string& term, const Axes& shape) {
  const std::string x = dice.number(), y = dice.number(), z = dice.array({terms.size()});
  const std::string head =
      dice.fill(
          "{let x = %0\nlet y = %1\nlet z = %2|var x in [%0, %0]\nvar y in [%1, %1]\nvar z[%3] in [%2, %2]|"
          "var x\nvar y in ball(%1, 0)\nvar z[%3]\nassume x == %0 and z == %2}\n",
          {x, y, z, std::to_string(terms.size())}) +
      terms.definitions();
  const Oracle oracle(head);
  const Values point = {{"x", oracle.value(x)}, {"y", oracle.value(y)}, {"z", oracle.value(z)}};
  const std::optional<Array> value = value_at(oracle, term, point);
  if (!value) return sampled(head + "claim c: " + term + " >= 0\n", {point});
  if (value->shape != shape) throw std::logic_error("the grammar and the oracle disagree on the shape of " + term);

  const bool is_true = dice.one_in(2);
  const auto is_exact = [](oracle::Number entry) { return entry.real().is_exact(); };
  const bool is_rational = std::all_of(value->entries.begin(), value->entries.end(), is_exact);
  Array stated = *value;
  oracle::Dual& entry = stated.entries[dice.below(stated.entries.size())];
  if (!is_true) entry = entry + oracle.value(dice.fill("{|-}{1e-3|1e-15}")).number();
  const std::string text = head + dice.fill(is_rational ? "claim c: %0 == %1\n" : "claim c: abs(%0 - %1) <= 1e-18\n",
                                            {term, literal(stated)});
  // Huge values are not written to 18 places.
  const Finding finding = Oracle(text).judge(point);
  return finding == Finding::unknown ? sampled(text, {}) : constructed(text, finding == Finding::holds, text);
}

inline Problem array_value(Dice& dice) {
  Terms terms(dice, dice.one_in(4));
  const Axes shape = dice.pick<Axes>({{}, {}, {1}, {2}, {3}, {3}, {2, 2}, {2, 3}, {3, 1}, {2, 1, 2}});
  const std::string term = terms.term(shape, dice.between(2, 3));
  return value_at_a_point(dice, terms, term, shape);
}

inline Problem derivative_value(Dice& dice) {
  Terms terms(dice, dice.one_in(4));
  const Axes shape = dice.pick<Axes>({{}, {2}, {3}, {1, 1}, {2, 2}, {2, 2}, {2, 3}});
  const std::string term = terms.derivative(shape, dice.between(2, 3));
  return value_at_a_point(dice, terms, term, shape);
}

}  // namespace basin::generators
