// `correlated`, `contracts` and `sharp`, with constants around the best ones. All are tight at the optimum.
#pragma once

#include "differential/generators/separable.hpp"

namespace basin::generators {

/// On an axis d = g (z - zs), so either condition says that alpha <= g - beta g^2, which is concave in g.
inline Problem gradient_descent(Dice& dice) {
  const Separable f(dice);
  const Offset excess(dice);
  const std::string head =
      f.definitions + f.variable("z") +
      dice.fill("let d = grad(f, z)\nlet beta = {0|.125|.5}\nlet g = [%0]\nlet alpha = min(g - beta * g^2) + %1\n",
                {f.secants, excess.text});
  const std::string meaning = head + "claim c: dot(d, z - zs) >= alpha * sqnorm(z - zs) + beta * sqnorm(d)\n";
  // A step of length zero contracts whatever alpha is.
  const bool is_step = head.find("beta = 0") == std::string::npos && dice.one_in(2);
  const std::string text = head + (is_step ? "claim c: contracts(d, z, zs, 2 * beta, alpha, 0)\n"
                                           : "claim c: correlated(d, z, zs, alpha, beta, 0)\n");
  return constructed(dice.one_in(5) ? meaning : text, excess.sign <= 0, meaning);
}

/// The worst noise points at zs, and leaves (k - alpha) r^2 - sigma r + eps at the distance r.
inline Problem noisy_descent(Dice& dice) {
  const int size = dice.between(1, 4);
  const Offset excess(dice);
  const std::string head = dice.fill(
      "let zs = %0\nlet sigma = {.1|.5|1}\nlet k = {1|2}\nlet alpha = {0|.25|.5}\nlet eps = sigma^2 / (4 * (k - "
      "alpha)) - %1\n"
      "var z[%2]{| in ball(zs, {1|2})}\nvar e[%2] in ball(0, sigma)\nlet d = k * (z - zs) + e\n",
      {dice.array({size}), excess.text, std::to_string(size)});
  return constructed(head + "claim c: correlated(d, z, zs, alpha, 0, eps)\n", excess.sign <= 0,
                     head + "claim c: dot(d, z - zs) >= alpha * sqnorm(z - zs) - eps\n");
}

/// A subgradient d of a norm f has dot(d, z - zs) = f(z), and a dual norm of at most 1.
inline Problem sharp_descent(Dice& dice) {
  struct Norm {
    std::string name, dual, least;
  };
  const int size = dice.between(1, 3);
  const Norm norm = dice.pick<Norm>(
      {{"norm1", "norminf", "min(k)"}, {"norm", "norm", "min(k)"}, {"norminf", "norm1", "1 / norm(1 / k)"}});
  Offset excess(dice);
  while (excess.sign == 0 && norm.name == "norminf")
    excess = Offset(dice);  // tight along irrational rays, which is slow
  const std::string head = dice.fill(
      "let zs = %0\nlet R = {%1|eye(%2)}\nlet k = %3\ndef f(z) = %4(k * (R @ (z - zs)))\nlet gamma = %5 + %6\n"
      "var z[%2] in {ball(zs, 1)|[zs - 1, zs + 1]}\n",
      {dice.array({size}), dice.orthogonal(size), std::to_string(size), dice.array({size}, "{1|2|.75}"), norm.name,
       norm.least, excess.text});
  return constructed(head + "var d in clarke(f, z)\nclaim c: sharp(d, z, zs, gamma)\n", excess.sign <= 0,
                     head + dice.fill("var d\nassume dot(d, z - zs) == f(z) and %0((R @ d) / k) <= 1\n"
                                      "claim c: dot(d, z - zs) >= gamma * norm(z - zs)\n",
                                      {norm.dual}));
}

inline Problem descent(Dice& dice) {
  return dice.pick<Problem (*)(Dice&)>({gradient_descent, gradient_descent, noisy_descent, sharp_descent})(dice);
}

}  // namespace basin::generators
