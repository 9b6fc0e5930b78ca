// Intervals of any precision, with the operations and the inclusion rule of number/interval.hpp.
// They do not depend on the hardware's rounding mode, and share no state between threads.
#pragma once

#include "number/big_float.hpp"
#include "number/interval.hpp"

namespace basin {

/// Carries its precision; a result has the larger of its operands'. Up to 128 bits nothing is allocated.
/// A request for fewer than `min_bits` gets `min_bits`; one for more than `max_bits` throws std::length_error.
class BigInterval {
 public:
  static constexpr int min_bits = BigFloat::min_bits;
  static constexpr int max_bits = 1 << 24;

  /// The point 0.
  BigInterval() = default;

  [[nodiscard]] static BigInterval exactly(double value, int bits = min_bits);
  [[nodiscard]] static BigInterval between(double lower, double upper, int bits = min_bits);
  [[nodiscard]] static BigInterval whole(int bits = min_bits);
  [[nodiscard]] static BigInterval undefined(int bits = min_bits);
  [[nodiscard]] static BigInterval enclosing(const Rational& value, int bits);
  [[nodiscard]] static BigInterval enclosing(const Rational& lower, const Rational& upper, int bits);
  [[nodiscard]] static BigInterval pi(int bits);
  [[nodiscard]] static BigInterval from(const Interval& x, int bits);
  /// For ends of equal precision with a real number between them.
  [[nodiscard]] static BigInterval unchecked(BigFloat lower, BigFloat upper, bool defined) {
    return {std::move(lower), std::move(upper), defined};
  }

  [[nodiscard]] int bits() const { return lower_.bits(); }
  [[nodiscard]] const BigFloat& lower() const { return lower_; }
  [[nodiscard]] const BigFloat& upper() const { return upper_; }
  [[nodiscard]] bool defined() const { return defined_; }
  [[nodiscard]] bool is_finite() const;
  /// The same bounds with another flag.
  [[nodiscard]] BigInterval with_defined(bool defined) const { return {lower_, upper_, defined}; }

  /// Both round outward.
  [[nodiscard]] BigInterval with_bits(int bits) const;
  [[nodiscard]] Interval to_interval() const;

  /// Nothing if that end is infinite. An end beyond 2^(+-2^18) is first rounded outward into that range.
  [[nodiscard]] std::optional<Rational> exact_lower() const;
  [[nodiscard]] std::optional<Rational> exact_upper() const;

  /// Builds results in place. Defined for the sources of this folder only.
  struct Access;

 private:
  BigInterval(BigFloat lower, BigFloat upper, bool defined)
      : lower_(std::move(lower)), upper_(std::move(upper)), defined_(defined) {}

  BigFloat lower_;
  BigFloat upper_;
  bool defined_ = true;
};

[[nodiscard]] BigInterval operator-(const BigInterval& x);
[[nodiscard]] BigInterval operator+(const BigInterval& x, const BigInterval& y);
[[nodiscard]] BigInterval operator-(const BigInterval& x, const BigInterval& y);
[[nodiscard]] BigInterval operator*(const BigInterval& x, const BigInterval& y);
[[nodiscard]] BigInterval operator/(const BigInterval& x, const BigInterval& y);
inline BigInterval& operator+=(BigInterval& x, const BigInterval& y) { return x = x + y; }
inline BigInterval& operator-=(BigInterval& x, const BigInterval& y) { return x = x - y; }
inline BigInterval& operator*=(BigInterval& x, const BigInterval& y) { return x = x * y; }

[[nodiscard]] BigInterval square(const BigInterval& x);
[[nodiscard]] BigInterval pow(const BigInterval& x, int exponent);
template <std::floating_point Real>
BigInterval pow(const BigInterval&, Real) = delete;
[[nodiscard]] BigInterval pow(const BigInterval& x, const BigInterval& y);
[[nodiscard]] BigInterval sqrt(const BigInterval& x);
[[nodiscard]] BigInterval exp(const BigInterval& x);
[[nodiscard]] BigInterval log(const BigInterval& x);
[[nodiscard]] BigInterval sin(const BigInterval& x);
[[nodiscard]] BigInterval cos(const BigInterval& x);
[[nodiscard]] BigInterval tan(const BigInterval& x);
[[nodiscard]] BigInterval asin(const BigInterval& x);
[[nodiscard]] BigInterval acos(const BigInterval& x);
[[nodiscard]] BigInterval atan(const BigInterval& x);
[[nodiscard]] BigInterval sinh(const BigInterval& x);
[[nodiscard]] BigInterval cosh(const BigInterval& x);
[[nodiscard]] BigInterval tanh(const BigInterval& x);
[[nodiscard]] BigInterval abs(const BigInterval& x);
[[nodiscard]] BigInterval max(const BigInterval& x, const BigInterval& y);
[[nodiscard]] BigInterval min(const BigInterval& x, const BigInterval& y);
[[nodiscard]] BigInterval sign(const BigInterval& t, const BigInterval& at_zero);
[[nodiscard]] BigInterval jump(const BigInterval& t);

[[nodiscard]] BigInterval lower_end(const BigInterval& x);
[[nodiscard]] BigInterval upper_end(const BigInterval& x);
[[nodiscard]] BigInterval centre(const BigInterval& x);
[[nodiscard]] BigInterval hull(const BigInterval& x, const BigInterval& y);
[[nodiscard]] std::optional<BigInterval> intersect(const BigInterval& x, const BigInterval& y);

[[nodiscard]] bool contains(const BigInterval& x, const Rational& value);
[[nodiscard]] bool is_subset(const BigInterval& inner, const BigInterval& outer);
[[nodiscard]] bool certainly_positive(const BigInterval& x);
[[nodiscard]] bool certainly_negative(const BigInterval& x);
[[nodiscard]] bool certainly_nonnegative(const BigInterval& x);
[[nodiscard]] bool certainly_nonpositive(const BigInterval& x);
[[nodiscard]] bool certainly_zero(const BigInterval& x);

[[nodiscard]] std::pair<std::string, std::string> to_strings(const BigInterval& x, int digits);
std::ostream& operator<<(std::ostream& stream, const BigInterval& x);

}  // namespace basin
