// Subdifferentials of any Lipschitz term, against its gradients a tiny step from the point.
#pragma once

#include "differential/generators/terms.hpp"

namespace basin::generators {

/// In one variable the two sides give the whole set. In two, the sampled directions give part of it.
inline Problem gradient_limits(Dice& dice) {
  Terms terms(dice, false);
  const int size = dice.between(1, 2);
  const std::string inner = terms.function({}, {{size}}, 2), other = terms.function({}, {{size}}, 1);
  const std::string head = dice.fill(
      "let x = {0|1}\nlet y = {0|1}\nlet z = %0\n%1let point = %2\nlet way = %3\n"
      "def f(u) = {%4(u) {+|-} %5(u)|{abs|relu|-abs}(%4(u) - %4(point)) {+|-} %5(u)|"
      "{max|min}(%4(u) - %4(point), abs(%5(u) - %5(point)))}\n",
      {dice.array({terms.size()}), terms.definitions(), dice.array({size}, "{0|0|0|1|-1}"),
       dice.array({size}, "{1|-1|2}"), inner, other});
  const Oracle oracle(head);
  std::optional<Rational> most;
  bool is_complete = size == 1;
  for (const char* step : {"[7, 3]", "[-7, -3]", "[-2, 9]", "[2, -9]"}) {
    const std::optional<Array> slope =
        value_at(oracle, fmt::format("dot(way, grad(f, point + 1e-30 * {}[:{}]))", step, size), {});
    if (slope) most = max(slope->number().real().rational(), most.value_or(slope->number().real().rational()));
    is_complete = is_complete && slope;
  }
  const bool is_above = dice.one_in(2);
  const Rational margin = (1 + abs(most.value_or(0))) / (is_above ? 1000 : -1000);
  const std::string bound = to_decimal(most.value_or(0) + margin, 9);
  Problem problem{
      head + dice.fill("{claim c: support(clarke(f, point), way)|var v in clarke(f, point)\nclaim c: dot(v, way)|"
                       "var u[%1] in [point, point]\nvar v in clarke(f, u)\nclaim c: dot(v, way)} <= %0\n",
                       {bound, std::to_string(size)}),
      {Verdict::proved, Verdict::refuted}};
  if (most && !is_above) problem.possible.erase(Verdict::proved);
  if (is_complete && is_above) problem.possible.erase(Verdict::refuted);
  // Where the set is known, a witness must not lie beyond it.
  if (!is_complete) return problem;
  const std::string meaning = dice.fill("%0var v[1]\nassume dot(v, way) <= %1 + 1e-9\nclaim c: dot(v, way) <= %2\n",
                                        {head, to_decimal(*most, 40), bound});
  if (problem.text.find("var v") != std::string::npos) problem.judge = judge_by(meaning);
  return problem;
}

}  // namespace basin::generators
