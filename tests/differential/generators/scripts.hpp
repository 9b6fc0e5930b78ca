// Random SMT-LIB scripts. Each term is also written in the claim language, for the oracle.
#pragma once

#include "differential/generators/problem.hpp"

namespace basin::generators {

class ScriptTerms {
 public:
  struct Term {
    std::string script, meaning;
  };

  explicit ScriptTerms(Dice& dice) : dice_(dice) {}

  Term term(bool is_real, int depth) {
    if (depth > 0 && dice_.one_in(8)) return bound(is_real, depth);
    if (depth <= 0 && !is_real) return dice_.one_in(4) ? Term{"p", "(p > 1/2)"} : apply(dice_.pick(comparisons), 0);
    if (depth > 0)
      return apply(dice_.pick(is_real ? arithmetic : dice_.one_in(2) ? comparisons : connectives), depth - 1);
    if (dice_.one_in(3))
      return dice_.pick<Term>({{"0", "0"}, {"1", "1"}, {"2.0", "2"}, {"0.5", ".5"}, {"(- 1)", "(-1)"}});
    const std::string name = dice_.fill("{x|y}");
    return {name, meanings_[name]};
  }

 private:
  /// `sorts` has a letter for each operand: real or Boolean.
  struct Operation {
    std::string name, sorts, meaning;
  };

  static inline const std::vector<Operation> arithmetic = {{"+", "rr", "%0 + %1"},
                                                           {"-", "r", "-%0"},
                                                           {"-", "rrr", "%0 - %1 - %2"},
                                                           {"*", "rr", "%0 * %1"},
                                                           {"/", "rr", "over(%0, %1)"},
                                                           {"/", "rr", "over(%0, %1)"},
                                                           {"/", "rrr", "over(over(%0, %1), %2)"},
                                                           {"ite", "brr", "%1 if %0 else %2"},
                                                           {"gap", "rr", "%0 - 2 * %1"}};
  static inline const std::vector<Operation> comparisons = {
      {"<", "rr", "%0 < %1"},         {"<=", "rr", "%0 <= %1"},
      {">", "rrr", "%0 > %1 > %2"},   {">=", "rr", "%0 >= %1"},
      {"=", "rr", "%0 == %1"},        {"=", "rrr", "%0 == %1 == %2"},
      {"distinct", "rr", "%0 != %1"}, {"distinct", "rrr", "%0 != %1 != %2 != %0"}};
  static inline const std::vector<Operation> connectives = {
      {"and", "bb", "%0 and %1"},        {"or", "bb", "%0 or %1"}, {"not", "b", "not %0"},
      {"xor", "bb", "%0 != %1"},         {"=", "bb", "%0 == %1"},  {"=>", "bbb", "%0 implies %1 implies %2"},
      {"ite", "bbb", "%1 if %0 else %2"}};

  Term apply(const Operation& operation, int depth) {
    std::string script = "(" + operation.name;
    std::vector<std::string> meanings;
    for (const char sort : operation.sorts) {
      const Term operand = term(sort == 'r', depth - dice_.below(2));
      script += " " + operand.script;
      meanings.push_back(operand.meaning);
    }
    return {script + ")", "(" + dice_.fill(operation.meaning, meanings) + ")"};
  }

  /// Binds both names at once, so each right side sees the outer ones.
  Term bound(bool is_real, int depth) {
    const Term x = term(true, 1), y = term(true, 0);
    auto outer = std::exchange(meanings_, {{"x", x.meaning}, {"y", y.meaning}});
    const Term body = term(is_real, depth - 1);
    meanings_ = std::move(outer);
    return {fmt::format("(let ((x {}) (y {})) {})", x.script, y.script, body.script), body.meaning};
  }

  Dice& dice_;
  std::map<std::string, std::string> meanings_ = {{"x", "x"}, {"y", "y"}};
};

inline Problem script(Dice& dice) {
  std::string text =
      "(set-logic QF_NRA)\n(declare-const x Real)\n(declare-fun y () Real)\n(declare-const p Bool)\n"
      "(define-fun gap ((y Real) (x Real)) Real (- y (* 2 x)))\n";
  std::string claim = "var x\nvar y\nvar p\nclaim c: not (0 == 0";
  ScriptTerms terms(dice);
  for (int count = dice.between(2, 3); count > 0; --count) {
    const ScriptTerms::Term assertion = terms.term(false, dice.between(1, 2));
    text += "(assert " + assertion.script + ")\n";
    claim += " and " + assertion.meaning;
  }
  // Any function of the numerator will do as a quotient by zero.
  const auto meaning = [claim](const std::string& by_zero) {
    return "def over(a, b) = a / b if b != 0 else " + by_zero + "\n" + claim + ")\n";
  };
  std::vector<Values> points(8);
  const Oracle numbers("");
  for (Values& point : points) {
    for (const char* name : {"x", "y", "p"}) point[name] = numbers.value(dice.fill("{0|0|1|1|-1|2|.5}"));
  }
  Problem problem = sampled(meaning(dice.fill("? * a + ?")), points);
  problem.possible.erase(Verdict::undefined);
  problem.possible.erase(Verdict::vacuous);
  // The witness lists its quotients by zero, but not which belongs to which numerator: so try them all.
  const auto judge = [meaning](const Values& witness) {
    const Finding finding = Oracle(meaning("a / b")).judge(witness);
    if (finding != Finding::no_value) return finding;
    for (const auto& [name, value] : witness) {
      if (Oracle(meaning(literal(value))).judge(witness) == Finding::fails) return Finding::fails;
    }
    return Finding::unknown;
  };
  return {text + "(check-sat)\n", problem.possible, judge, "random.smt2"};
}

}  // namespace basin::generators
