// Intervals of doubles, and the inclusion rule that BigInterval and Lanes share with them.
//
// A value is never empty and never NaN; its ends may be infinite, its members are real numbers. The result of an
// operation contains its value at every member of the operands where it is defined: sqrt [-1, 4] is [0, 2],
// 1 / [0, 2] is [1/2, inf], 0 * [-inf, inf] is 0. If it is defined nowhere, the result is the whole line.
// `defined()` holds only if every operation so far was defined at every member. Overflow does not clear it.
#pragma once

#include <concepts>
#include <iosfwd>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "number/rational.hpp"
#include "number/rounding.hpp"

namespace basin {

class Interval {
 public:
  /// The point 0.
  constexpr Interval() = default;

  /// Throws std::domain_error unless the value is finite.
  [[nodiscard]] static Interval exactly(double value) { return between(value, value); }
  /// Throws std::domain_error unless some real number lies between the ends.
  [[nodiscard]] static Interval between(double lower, double upper) {
    if (!(lower <= upper && lower < infinity && upper > -infinity)) reject_ends();
    return {lower, upper, true};
  }
  [[nodiscard]] static constexpr Interval whole() { return {-infinity, infinity, true}; }
  /// The result of an operation that is defined nowhere.
  [[nodiscard]] static constexpr Interval undefined() { return {-infinity, infinity, false}; }
  /// The tightest enclosure.
  [[nodiscard]] static Interval enclosing(const Rational& value);
  /// Throws std::domain_error if lower > upper.
  [[nodiscard]] static Interval enclosing(const Rational& lower, const Rational& upper);
  [[nodiscard]] static Interval pi();
  /// For ends already known to satisfy `between`.
  [[nodiscard]] static constexpr Interval unchecked(double lower, double upper, bool defined) {
    return {lower, upper, defined};
  }

  [[nodiscard]] constexpr double lower() const { return lower_; }
  [[nodiscard]] constexpr double upper() const { return upper_; }
  [[nodiscard]] constexpr bool defined() const { return defined_; }
  [[nodiscard]] constexpr bool is_finite() const { return lower_ > -infinity && upper_ < infinity; }
  /// The same bounds with another flag.
  [[nodiscard]] constexpr Interval with_defined(bool defined) const { return {lower_, upper_, defined}; }

  /// A finite member, near the middle if the ends are finite.
  [[nodiscard]] double midpoint() const;
  /// No member is farther than this from `midpoint()`.
  [[nodiscard]] double radius() const;
  /// The largest absolute value.
  [[nodiscard]] double magnitude() const;
  /// Nothing if that end is infinite.
  [[nodiscard]] std::optional<Rational> exact_lower() const;
  [[nodiscard]] std::optional<Rational> exact_upper() const;

 private:
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  constexpr Interval(double lower, double upper, bool defined) : lower_(lower), upper_(upper), defined_(defined) {}
  [[noreturn]] static void reject_ends();

  double lower_ = 0;
  double upper_ = 0;
  bool defined_ = true;
};

// Arithmetic. It needs an UpwardRounding in scope on this thread.

[[nodiscard]] Interval operator-(const Interval& x);
[[nodiscard]] Interval operator+(const Interval& x, const Interval& y);
[[nodiscard]] Interval operator-(const Interval& x, const Interval& y);
[[nodiscard]] Interval operator*(const Interval& x, const Interval& y);
[[nodiscard]] Interval operator/(const Interval& x, const Interval& y);
inline Interval& operator+=(Interval& x, const Interval& y) { return x = x + y; }
inline Interval& operator-=(Interval& x, const Interval& y) { return x = x - y; }
inline Interval& operator*=(Interval& x, const Interval& y) { return x = x * y; }

[[nodiscard]] Interval square(const Interval& x);
/// x^0 is 1 for every x.
[[nodiscard]] Interval pow(const Interval& x, int exponent);
template <std::floating_point Real>
Interval pow(const Interval&, Real) = delete;
/// The real power: defined where x > 0, and where x = 0 and y > 0.
[[nodiscard]] Interval pow(const Interval& x, const Interval& y);
[[nodiscard]] Interval sqrt(const Interval& x);
[[nodiscard]] Interval exp(const Interval& x);
[[nodiscard]] Interval log(const Interval& x);
[[nodiscard]] Interval sin(const Interval& x);
[[nodiscard]] Interval cos(const Interval& x);
[[nodiscard]] Interval tan(const Interval& x);
[[nodiscard]] Interval asin(const Interval& x);
[[nodiscard]] Interval acos(const Interval& x);
[[nodiscard]] Interval atan(const Interval& x);
[[nodiscard]] Interval sinh(const Interval& x);
[[nodiscard]] Interval cosh(const Interval& x);
[[nodiscard]] Interval tanh(const Interval& x);
[[nodiscard]] Interval abs(const Interval& x);
[[nodiscard]] Interval max(const Interval& x, const Interval& y);
[[nodiscard]] Interval min(const Interval& x, const Interval& y);
/// 1 where t > 0, -1 where t < 0, and `at_zero` where t = 0.
[[nodiscard]] Interval sign(const Interval& t, const Interval& at_zero);
/// The derivative of `sign`: 0, defined only if t excludes 0.
[[nodiscard]] Interval jump(const Interval& t);

// The rest, like the members of Interval, works in any rounding mode.

/// An end as a point. For an infinite end, the part of x from there to the last finite double.
[[nodiscard]] Interval lower_end(const Interval& x);
[[nodiscard]] Interval upper_end(const Interval& x);
/// A finite member of x, as a point: near the middle if x is bounded.
[[nodiscard]] Interval centre(const Interval& x);
[[nodiscard]] Interval hull(const Interval& x, const Interval& y);
/// Nothing if x and y are disjoint. Like `hull`, defined only if both are.
[[nodiscard]] std::optional<Interval> intersect(const Interval& x, const Interval& y);

// These look at the bounds only. A proof must ask `defined()` too.
[[nodiscard]] bool contains(const Interval& x, const Rational& value);
[[nodiscard]] bool is_subset(const Interval& inner, const Interval& outer);
[[nodiscard]] bool certainly_positive(const Interval& x);
[[nodiscard]] bool certainly_negative(const Interval& x);
[[nodiscard]] bool certainly_nonnegative(const Interval& x);
[[nodiscard]] bool certainly_nonpositive(const Interval& x);
[[nodiscard]] bool certainly_zero(const Interval& x);

/// The ends, rounded outward to `digits` significant digits: "2.5e-458", "inf".
[[nodiscard]] std::pair<std::string, std::string> to_strings(const Interval& x, int digits);
std::ostream& operator<<(std::ostream& stream, const Interval& x);

}  // namespace basin
