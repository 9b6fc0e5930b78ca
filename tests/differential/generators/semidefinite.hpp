// `psd` of B' D B plus a skew part, for an invertible B and a diagonal D whose least entry comes close to 0.
#pragma once

#include "differential/generators/problem.hpp"

namespace basin::generators {

inline Problem semidefinite(Dice& dice) {
  const Offset least(dice);
  // Each is at least 0 on the region, and each of the first kind reaches 0.
  const bool is_constant = dice.one_in(2);
  const int size = dice.between(1, is_constant ? 5 : 3);
  const std::string touching = dice.fill(is_constant ? "0" : "{x^2|(x - 1/3)^2|1 - x^2|x + 1|abs(x)|1 - cos(x)}");
  const std::string others = dice.array({size}, is_constant ? "{0|1|2|.1|sqrt(2)}" : "{0|1|2|x + 2|x^2}");
  const std::string head = dice.fill(
      "var x in [-1, 1]\nlet D = concat(%0 + %1, %2[1:] if %3 > 1 else 1)[:%3]\nlet K = %4\n"
      "let B = {%5|eye(%3) + K * [[1 if i < j else 0 for j in range(%3)] for i in range(%3)]}\n"
      "let M = B.T @ diag(D) @ B{| + K - K.T}\n",
      {touching, least.text, others, std::to_string(size), dice.array({size, size}), dice.orthogonal(size)});
  if (is_constant) return asserted_or_denied(dice, head, "psd(M)", least.sign >= 0);
  return constructed(head + "claim c: psd(M)\n", least.sign >= 0, head + "claim c: D >= 0\n");
}

}  // namespace basin::generators
