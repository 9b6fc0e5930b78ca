// A random claim, with what is known about it without the prover.
#pragma once

#include <set>

#include "differential/generators/dice.hpp"
#include "differential/oracle/oracle.hpp"
#include "kernel/decision.hpp"

namespace basin::generators {

using oracle::Finding;
using oracle::Oracle;
using oracle::Values;

struct Problem {
  std::string text;
  /// Besides `undecided`.
  std::set<Verdict> possible;
  /// Of a witness: its variables, the ends `from` and `to` of its segment, and a tiny `move` along its curve.
  /// Empty if the construction alone shows that a claim without variables is false.
  std::function<Finding(const Values&)> judge = {};
  std::string file_name = "random.claim";
};

inline auto judge_by(const std::string& meaning) {
  return [meaning](const Values& witness) { return Oracle(meaning).judge(witness); };
}

/// `meaning` is a claim that the oracle can read, and that fails at each counterexample to `text`.
inline Problem constructed(const std::string& text, bool is_true, const std::string& meaning = "") {
  Problem problem{text, {is_true ? Verdict::proved : Verdict::refuted}};
  if (!meaning.empty()) problem.judge = judge_by(meaning);
  return problem;
}

/// For a condition without free variables. It is negated at times, so that the rules which refute it are on trial too.
inline Problem asserted_or_denied(Dice& dice, const std::string& head, const std::string& condition, bool is_true,
                                  const std::string& meaning = "") {
  if (dice.one_in(4)) return constructed(head + "claim c: not (" + condition + ")\n", !is_true);
  return constructed(head + "claim c: " + condition + "\n", is_true, meaning);
}

/// Rules out the verdicts that some points contradict.
inline Problem sampled(const std::string& text, const std::vector<Values>& points) {
  Problem problem{text, {Verdict::proved, Verdict::refuted, Verdict::undefined, Verdict::vacuous}, judge_by(text)};
  const Oracle oracle(text);
  for (const Values& point : points) {
    const Finding finding = oracle.judge(point);
    if (finding == Finding::outside || finding == Finding::unknown) continue;
    problem.possible.erase(Verdict::vacuous);
    if (finding != Finding::holds) problem.possible.erase(Verdict::proved);
  }
  return problem;
}

/// What a property of the function f says of the points `from` and `to`.
inline std::string on_a_segment(const std::string& property) {
  if (property == "convex") return "f((from + to) / 2) <= (f(from) + f(to)) / 2";
  if (property == "quasiconvex") return "f((from + to) / 2) <= max(f(from), f(to))";
  return "f(to) < f(from) implies f(from + 1e-60 * (to - from)) < f(from) - 1e-115";
}

/// A number just below a threshold, on it, or just above it.
struct Offset {
  explicit Offset(Dice& dice) : sign(dice.between(-1, 1)) {
    text = sign == 0 ? "0" : (sign < 0 ? "(-" : "(") + dice.hair() + ")";
  }

  int sign;
  std::string text;
};

}  // namespace basin::generators
