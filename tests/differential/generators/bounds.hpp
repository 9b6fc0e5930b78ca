// "This term is at least c on the regions", where c is near the lowest value at some sample points.
#pragma once

#include "differential/generators/terms.hpp"

namespace basin::generators {

inline Problem lower_bound(Dice& dice) {
  Terms terms(dice, dice.one_in(6));
  const std::string term = terms.term({}, dice.between(2, 3)), guard = terms.term({}, 1);
  const std::string start =
      terms.head() +
      dice.fill("{claim c:|claim c:|claim c:|assume %0 >= 0\nclaim c:|claim c: %0 >= 0 implies} ", {guard});

  const Oracle is_unreached(start + "0 == 1");
  std::optional<Rational> lowest;
  std::vector<Values> telling;
  for (const Values& point : terms.points(12)) {
    if (is_unreached.judge(point) != Finding::fails) continue;
    const std::optional<Array> value = value_at(is_unreached, term, point);
    if (value && lowest && value->number().real().rational() >= *lowest) continue;
    if (value) lowest = value->number().real().rational();
    telling.push_back(point);
  }
  Rational bound = lowest.value_or(0);
  if (bound.bit_size() > 100) bound = round_to_bits(bound, 70, Round::down);
  return sampled(
      start + dice.fill("%0 {>=|>=|>=|>} %1{||| - 1/8| - 1| + 1/8| + 1e-13| + 1e-13}\n", {term, bound.to_string()}),
      telling);
}

}  // namespace basin::generators
