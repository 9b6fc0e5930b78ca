#include "search/tactics/functions/segments.hpp"

#include "clarke/real.hpp"
#include "expr/second_order.hpp"

namespace basin::function_search {
namespace {

using clarke::plus;

Rational tenth_power(int exponent) { return pow(Rational(1, 10), exponent); }

}  // namespace

SegmentSearch::SegmentSearch(Solver& solver, const Formula& property, Effort effort)
    : solver_(solver), effort_(effort), goal_(property.expressions().front().graph(), property) {
  const auto& own = *property.predicate_as<RegionProperty>();
  x_ = goal_.fresh_variable("x", own.function.parameter.shape());
  y_ = goal_.fresh_variable("y", x_.shape());
  violation_ = function_rules::violation(own, x_, y_);
}

std::optional<Step> SegmentSearch::check(const Vector& from, const Vector& to) {
  for (const auto& [variable, values] : {std::pair(x_, &from), std::pair(y_, &to)}) {
    std::vector<BigInterval> enclosures;
    for (const Rational& value : *values) enclosures.push_back(BigInterval::enclosing(value, 256));
    evaluate_.bind(variable, std::move(enclosures));
  }
  if (exact_checks_left_ == 0 || holds_nowhere(violation_, evaluate_)) return std::nullopt;
  --exact_checks_left_;
  Step step("segment");
  step.set("from", from).set("to", to);
  if (!solver_.apply(goal_, Step(step).set("literal", 0), effort_).proof) return std::nullopt;
  return step;
}

std::optional<Step> SegmentSearch::along(const Vector& point, const Vector& direction, int most_digits) {
  for (int digits = -1; digits <= most_digits; digits += 1 + std::max(digits, 0) / 4) {
    const Vector ahead = plus(point, direction, tenth_power(digits));
    const Vector behind = plus(point, direction, -tenth_power(digits));
    if (auto step = check(behind, ahead)) return step;
    if (auto step = check(point, ahead)) return step;
    if (auto step = check(point, behind)) return step;
  }
  return std::nullopt;
}

std::optional<Step> SegmentSearch::near(const Vector& point, const Vector& direction, const Vector& inner) {
  const bool is_large = goal_.formula().expressions().front().size() > 20;
  for (const int digits : {1, 3, 6, 12, 0}) {
    if (is_large && digits != 3 && digits != 0) continue;
    const Rational tolerance = digits == 0 ? Rational() : tenth_power(digits) / 2;
    const Vector heading = shortened(direction, tolerance);
    const int most_digits = digits == 0 ? 24 : 2 * digits;
    if (auto step = along(shortened(point, tolerance), heading, most_digits)) return step;
    if (inner.empty()) continue;
    const Vector moved = plus(point, plus(inner, point, -1), tenth_power(digits == 0 ? 9 : (digits + 1) / 2));
    if (auto step = along(shortened(moved, tolerance / 10), heading, most_digits)) return step;
  }
  return std::nullopt;
}

}  // namespace basin::function_search
