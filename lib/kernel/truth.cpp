#include "kernel/truth.hpp"

#include <unordered_map>

#include "expr/identity.hpp"

namespace basin {
namespace {

bool is_decided(Truth truth) { return truth == Truth::no || truth == Truth::yes; }

struct FormulaHash {
  std::size_t operator()(const Formula& formula) const { return formula.hash(); }
};

Formula map_leaves(const Formula& formula, const std::function<Formula(const Formula&)>& change,
                   std::unordered_map<Formula, Formula, FormulaHash>& done) {
  if (const auto known = done.find(formula); known != done.end()) return known->second;
  if (formula.is_comparison() || formula.is_predicate()) return done[formula] = change(formula);
  const bool is_all = formula.kind() == Formula::Kind::all;
  std::vector<Formula> parts;
  for (const Formula& part : formula.parts()) {
    parts.push_back(map_leaves(part, change, done));
    if (is_all ? parts.back().is_false() : parts.back().is_true()) break;
  }
  return done[formula] = is_all ? Formula::all(std::move(parts)) : Formula::any(std::move(parts));
}

}  // namespace

Formula map_leaves(const Formula& formula, const std::function<Formula(const Formula&)>& change) {
  std::unordered_map<Formula, Formula, FormulaHash> done;
  return map_leaves(formula, change, done);
}

PointJudge::PointJudge(std::span<const Expr> variables, const Point& point, Precision first)
    : values_(assign(variables, point)), first_(first), precise_({first.bits}) {
  if (first.bits == 0) {
    quick_.bind(variables, point);
  } else {
    precise_.bind(variables, point);
  }
}

Truth PointJudge::operator()(const Formula& comparison) {
  const Expr term = comparison.term();
  Truth truth = first_.bits == 0 ? truth_of(quick_(term), comparison) : truth_of(precise_(term), comparison);
  if (is_decided(truth)) return truth;

  const Expr constant = substitute(term, values_);
  if (const auto exact = exact_values(constant)) {
    std::vector<Interval> signs;
    for (const Rational& value : *exact) signs.push_back(Interval::exactly(value.sign()));
    return truth_of(signs, comparison);
  }
  // Terms fold the rational parts exactly, but only small expressions can afford them, or high precision.
  const bool is_small = scalar_cost({&term, 1}) <= 100'000;
  for (int bits = 128; bits <= (is_small ? max_bits : 128) && !is_decided(truth); bits *= 8) {
    Evaluator<BigInterval> evaluate({bits});
    std::vector<BigInterval> values;
    if (is_small) {
      for (const Expr entry : entries(constant)) {
        values.push_back(evaluate(entry).front());
        if (values.back().defined() && contains(values.back(), 0) && is_identically_zero(entry, 20'000))
          values.back() = {};
      }
    }
    truth = truth_of(is_small ? values : evaluate(constant), comparison);
  }
  return truth;
}

}  // namespace basin
