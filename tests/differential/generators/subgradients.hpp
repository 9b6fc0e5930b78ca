// Claims on every subgradient at every point of a ball. Each is convex in the subgradient, so Goldstein's set decides
// it.
#pragma once

#include "differential/generators/kinked.hpp"

namespace basin::generators {

inline Problem subgradients(Dice& dice) {
  const Kinked f(dice, dice.between(1, 3));
  const Pair centre = small_pair(dice) * Rational(1, 2), w = small_pair(dice);
  const Rational radius = dice.pick<Rational>({0, {1, 2}, 1, 2});
  const Polygon all = subdifferential(f.pieces, centre, radius);
  const Offset slack(dice);
  // On a single point the set itself is convex, so a lower bound on a distance is known too.
  const int form = dice.below(radius == 0 ? 3 : 2);
  const Rational extreme = form == 0   ? all.support(w)
                           : form == 1 ? Polygon({w}).squared_excess(all)
                                       : -all.squared_distance(w);
  const bool is_strict = dice.one_in(4);
  const std::string claim =
      fmt::format("claim c: {}(v{}{}) {} {} + {}\n",
                  form == 0   ? "dot"
                  : form == 1 ? "sqnorm"
                              : "-sqnorm",
                  form == 0 ? ", " : " - ", literal(w), is_strict ? "<" : "<=", extreme.to_string(), slack.text);
  const std::string head = fmt::format("def g(s, t) = {}\ndef f(z) = g(z[0], z[1])\nvar z[2] in ball({}, {})\n", f.text,
                                       literal(centre), radius.to_string());

  Problem problem = constructed(head + "var v in clarke(f, z)\n" + claim, slack.sign >= (is_strict ? 1 : 0));
  problem.judge = [=](const Values& witness) {
    const auto pair = [&](const char* name) {
      const std::vector<oracle::Dual>& entries = witness.at(name).entries;
      return entries[0].real().is_exact() && entries[1].real().is_exact()
                 ? std::optional(Pair{entries[0].real().rational(), entries[1].real().rational()})
                 : std::nullopt;
    };
    const std::optional<Pair> z = pair("z"), v = pair("v");
    if (!z || !v) return Finding::unknown;
    return subdifferential(f.pieces, *z).squared_distance(*v) > 0 ? Finding::outside
                                                                  : Oracle(head + "var v[2]\n" + claim).judge(witness);
  };
  return problem;
}

}  // namespace basin::generators
