#include "kernel/truth.hpp"

#include "expr/identity.hpp"

namespace basin {
namespace {

bool is_decided(Truth truth) { return truth == Truth::no || truth == Truth::yes; }

}  // namespace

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
