// Exact rational numbers. Nothing here depends on the floating-point rounding mode.
#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace basin {

enum class Round { down, up, nearest };

/// A fraction in lowest terms. Small ones need no allocation; large ones are immutable and shared, so copies are cheap.
class Rational {
 public:
  /// The most characters, and the largest decimal exponent, that `parse` accepts.
  static constexpr std::size_t max_text_length = 1'000'000;
  static constexpr int max_decimal_exponent = 100'000;

  Rational() = default;

  template <std::integral Integer>
  requires(sizeof(Integer) <= sizeof(std::int64_t)) Rational(Integer value)
      : numerator_(static_cast<std::int64_t>(value)) {
    if constexpr (std::is_signed_v<Integer>) {
      if (numerator_ == std::numeric_limits<std::int64_t>::min()) *this = Rational(numerator_, 1);
    } else {
      if (numerator_ < 0) *this = from_unsigned(static_cast<std::uint64_t>(value));
    }
  }

  /// Throws std::domain_error if the denominator is 0.
  Rational(std::int64_t numerator, std::int64_t denominator);

  /// 0.1 is not 1/10: say `from_double` or `parse`.
  template <std::floating_point Real>
  Rational(Real) = delete;
  template <class Top, class Bottom>
  requires(std::floating_point<Top> || std::floating_point<Bottom>) Rational(Top, Bottom)
  = delete;

  /// The exact value. Throws std::domain_error unless it is finite.
  [[nodiscard]] static Rational from_double(double value);

  /// Reads "0.1", "1e-3", ".5", "2.", "010" (ten) or "-1/3" exactly. Nothing for any other text, spaces included.
  [[nodiscard]] static std::optional<Rational> parse(std::string_view text);

  [[nodiscard]] int sign() const { return large_ ? sign_of_large() : (numerator_ > 0) - (numerator_ < 0); }
  [[nodiscard]] bool is_zero() const { return !large_ && numerator_ == 0; }
  [[nodiscard]] bool is_integer() const;
  [[nodiscard]] Rational numerator() const;
  /// Positive.
  [[nodiscard]] Rational denominator() const;
  /// The bits of the numerator plus those of the denominator.
  [[nodiscard]] std::size_t bit_size() const;
  [[nodiscard]] std::size_t hash() const;

  /// The nearest double, which may be infinite. For heuristics only.
  [[nodiscard]] double to_double() const;
  /// Nothing unless this is an integer that fits.
  [[nodiscard]] std::optional<std::int64_t> to_integer() const;
  /// Exact: "0.25", "1e-30" or "1/3". Python's Fraction reads it too.
  [[nodiscard]] std::string to_string() const;

  Rational& operator+=(const Rational& other);
  Rational& operator-=(const Rational& other);
  Rational& operator*=(const Rational& other);
  Rational& operator/=(const Rational& other);

  /// Reaches the representation. Defined for the sources of this folder only.
  struct Access;

 private:
  struct Large;

  static Rational from_unsigned(std::uint64_t value);
  [[nodiscard]] int sign_of_large() const;

  // The value is *large_ exactly when one of its two parts exceeds 2^63 - 1 in magnitude.
  std::int64_t numerator_ = 0;
  std::int64_t denominator_ = 1;
  std::shared_ptr<const Large> large_;
};

[[nodiscard]] Rational operator-(const Rational& x);
[[nodiscard]] Rational operator+(const Rational& x, const Rational& y);
[[nodiscard]] Rational operator-(const Rational& x, const Rational& y);
[[nodiscard]] Rational operator*(const Rational& x, const Rational& y);
/// Throws std::domain_error if y is 0.
[[nodiscard]] Rational operator/(const Rational& x, const Rational& y);
[[nodiscard]] bool operator==(const Rational& x, const Rational& y);
[[nodiscard]] std::strong_ordering operator<=>(const Rational& x, const Rational& y);
std::ostream& operator<<(std::ostream& stream, const Rational& x);

[[nodiscard]] Rational abs(const Rational& x);
[[nodiscard]] Rational square(const Rational& x);
[[nodiscard]] Rational min(const Rational& x, const Rational& y);
[[nodiscard]] Rational max(const Rational& x, const Rational& y);
/// x^0 is 1. Throws std::domain_error for a negative power of 0, std::length_error past 2^28 bits.
[[nodiscard]] Rational pow(const Rational& x, int exponent);
template <std::floating_point Real>
Rational pow(const Rational&, Real) = delete;
[[nodiscard]] Rational floor(const Rational& x);
[[nodiscard]] Rational ceil(const Rational& x);
/// x * 2^exponent.
[[nodiscard]] Rational ldexp(const Rational& x, int exponent);

/// Nonnegative. Both throw std::domain_error unless x and y are integers.
[[nodiscard]] Rational gcd(const Rational& x, const Rational& y);
[[nodiscard]] Rational lcm(const Rational& x, const Rational& y);

/// The real root of positive `degree`, if it is rational. An even root is the nonnegative one.
[[nodiscard]] std::optional<Rational> exact_root(const Rational& x, int degree);

/// The member of [lower, upper] with the smallest denominator, and among those the nearest to 0.
/// This and the next throw std::domain_error if lower > upper.
[[nodiscard]] Rational simplest_between(const Rational& lower, const Rational& upper);
/// A member of [lower, upper] that is a multiple of the largest possible power of ten. If the ends are equal, that end.
[[nodiscard]] Rational shortest_decimal_between(const Rational& lower, const Rational& upper);

/// x rounded to `bits` significant binary digits.
[[nodiscard]] Rational round_to_bits(const Rational& x, int bits, Round direction = Round::nearest);
/// x rounded to `digits` significant decimal digits, without trailing zeros: "0.334", "2.5e-458".
[[nodiscard]] std::string to_decimal(const Rational& x, int digits, Round direction = Round::nearest);

}  // namespace basin

template <>
struct std::hash<basin::Rational> {
  std::size_t operator()(const basin::Rational& x) const { return x.hash(); }
};
