// What evaluation shows about a formula, on a box or at a point.
#pragma once

#include <algorithm>

#include "expr/evaluate.hpp"
#include "expr/formula.hpp"

namespace basin {

enum class Truth {
  no,      ///< holds nowhere
  unsure,  ///< may even be undefined
  open,    ///< defined everywhere, but not decided
  yes,     ///< defined and true everywhere
};

template <class T>
[[nodiscard]] Truth truth_of(const T& value, Relation relation) {
  const bool may_be[] = {!certainly_nonnegative(value), !certainly_positive(value) && !certainly_negative(value),
                         !certainly_nonpositive(value)};
  bool may_hold = false, may_fail = false;
  for (const int sign : {-1, 0, 1}) (satisfies(sign, relation) ? may_hold : may_fail) |= may_be[sign + 1];
  return !may_hold ? Truth::no : !value.defined() ? Truth::unsure : may_fail ? Truth::open : Truth::yes;
}

/// Of a comparison, from enclosures of its entries.
template <class T>
[[nodiscard]] Truth truth_of(const std::vector<T>& values, const Formula& comparison) {
  const bool of_every = comparison.kind() == Formula::Kind::every_entry;
  Truth result = of_every ? Truth::yes : Truth::no;
  bool defined = true;
  for (const T& value : values) {
    const Truth truth = truth_of(value, comparison.relation());
    result = of_every ? std::min(result, truth) : std::max(result, truth);
    defined = defined && value.defined();
  }
  return result == Truth::open && !defined ? Truth::unsure : result;
}

/// Decides comparisons at one exact point: on intervals, then exactly, then with up to `max_bits` of precision.
class PointJudge {
 public:
  static constexpr int max_bits = 8192;

  /// The point gives a value to each of the variables.
  PointJudge(std::span<const Expr> variables, const Point& point, Precision first);

  [[nodiscard]] Truth operator()(const Formula& comparison);
  [[nodiscard]] const Substitution& values() const { return values_; }

 private:
  Substitution values_;
  Precision first_;
  Evaluator<Interval> quick_;
  Evaluator<BigInterval> precise_;
};

}  // namespace basin
