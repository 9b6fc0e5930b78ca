// Statements about random compositions of convex and concave functions, which the rules of composition almost fit.
#pragma once

#include "differential/generators/problem.hpp"

namespace basin::generators {

inline std::string composition(Dice& dice, int depth) {
  if (depth <= 0) return dice.fill("{w[0]|w[0]|w[-1]|w[-1]|(w[0] {+|-} w[-1])|(? {+|-} w[0])|?}");
  const std::vector<std::string> parts = {composition(dice, depth - 1), composition(dice, dice.below(depth))};
  return dice.fill(
      "{(%0 {+|+|-} %1)|(-%0)|(-%0)|(%0^{2|2|3|4|1.5|.5|-1|-2|-.5})|{abs|relu}(%0)|{max|min}(%0, "
      "%1)|{exp|log|sqrt}(%0)|"
      "{softplus|cosh|tanh|atan|sinh}(%0)|(%0 {*|/} %1)|{(%0^2 / %1)|(%0 * log(%0))|sqrt(%0 * %1)|sqrt(%0^2 {+|-} %1)}|"
      "{norm([%0, %1])|log(sum(exp([%0, %1])))|((abs(%0)^3 {+|-} %1^{3|2})^(1/3))|((sqrt(%0) + sqrt(%1))^2)}}",
      parts);
}

/// A lower value a tiny step away is taken to rule out a minimum, since the numbers in the function are small.
inline Problem minimum_of_composition(Dice& dice, const std::string& definition, int size) {
  const std::string head = definition + "let point = " + dice.array({size}, "{0|0|1}") + "\n";
  const std::string meaning = head + "var move\nclaim c: f(point + move) >= f(point)\n";
  Problem problem{head + "claim c: local_min(f, point)\n", {Verdict::proved, Verdict::refuted}, judge_by(meaning)};
  const Oracle oracle(meaning);
  const Finding at_point = oracle.judge({});
  if (at_point == Finding::no_value) problem.possible = {Verdict::undefined};
  if (at_point == Finding::unknown) problem.possible.insert(Verdict::undefined);
  for (int sample = 0; sample < 6; ++sample) {
    const Array move = oracle.value("1e-20 * " + dice.array({size}, "{0|1|-1|2|-2}"));
    if (oracle.judge({{"move", move}}) == Finding::fails) problem.possible.erase(Verdict::proved);
  }
  problem.judge = [judge = problem.judge, at_point](const Values& witness) {
    return witness.contains("move") || at_point == Finding::no_value ? judge(witness) : Finding::unknown;
  };
  return problem;
}

inline Problem property_of_composition(Dice& dice) {
  const int size = dice.between(1, 2);
  const std::string definition = "def f(w) = " + composition(dice, dice.pick<int>({1, 2, 2, 2, 3})) + "\n";
  if (dice.one_in(5)) return minimum_of_composition(dice, definition, size);

  const auto [lower, upper] = dice.pick<std::pair<int, int>>({{1, 2}, {1, 2}, {0, 1}, {-1, 1}, {-2, -1}});
  const auto variable = [size, region = fmt::format("[{}, {}]", lower, upper)](const char* name) {
    return fmt::format("var {}[{}] in {}\n", name, size, region);
  };
  const std::string property = dice.fill("{convex|convex|convex|quasiconvex|pseudoconvex}");
  const std::string meaning =
      definition + variable("from") + variable("to") + "claim c: " + on_a_segment(property) + "\n";
  const Oracle numbers("");
  std::vector<Values> segments(10);
  for (Values& segment : segments) {
    for (const char* end : {"from", "to"})
      segment[end] =
          numbers.value(fmt::format("{} + {} * {}", lower, upper - lower, dice.array({size}, "{0|0|1|1|.5|.1|.9}")));
  }
  Problem problem = sampled(meaning, segments);
  problem.text = definition + variable("z") + "claim c: " + property + "(f, z)\n";
  problem.judge = [meaning](Values witness) {
    // Where the function has no value, the witness is one point.
    if (!witness.contains("from")) witness["from"] = witness["to"] = witness.begin()->second;
    const Finding finding = Oracle(meaning).judge(witness);
    // A tiny drop may come from a power such as 1.5, with no slope.
    const std::size_t drop = meaning.find("1e-115");
    if (finding != Finding::holds || drop == std::string::npos) return finding;
    return Oracle(std::string(meaning).replace(drop, 6, "1e-66")).judge(witness) == finding ? finding
                                                                                            : Finding::unknown;
  };
  return problem;
}

}  // namespace basin::generators
