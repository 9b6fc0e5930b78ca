// The algebraic operations and the conversions of BigInterval.
#include "number/big_interval.hpp"

#include <cstring>
#include <ostream>

#include "number/detail/barrier.hpp"
#include "number/detail/decimal.hpp"
#include "number/detail/gmp_view.hpp"
#include "number/detail/interval_rules.hpp"
#include "number/detail/mpfr_end.hpp"

// Boost's own tests would construct a zero and compare with it.
namespace boost::numeric::interval_lib::user {
template <>
inline bool is_zero(const basin::detail::MpfrEnd& x) {
  return basin::detail::sign_of(x) == 0;
}
template <>
inline bool is_neg(const basin::detail::MpfrEnd& x) {
  return basin::detail::sign_of(x) < 0;
}
template <>
inline bool is_pos(const basin::detail::MpfrEnd& x) {
  return basin::detail::sign_of(x) > 0;
}
}  // namespace boost::numeric::interval_lib::user

namespace basin {

using detail::compare;
using detail::is_infinite;
using detail::MpfrEnd;
using detail::MpfrView;
using detail::rounded;
using detail::sign_of;

struct BigInterval::Access {
  // Boost's constants have the least precision, and an operand's end may be passed on as it is. Widening is exact.
  static BigInterval widened(const BigFloat& lower, const BigFloat& upper, bool defined, int bits) {
    if (lower.bits() == bits && upper.bits() == bits) return {lower, upper, defined};
    return {rounded(lower, MPFR_RNDD, bits), rounded(upper, MPFR_RNDU, bits), defined};
  }
};

namespace {

constexpr long max_exact_exponent = 1L << 18;

// Boost's rounding policy, on MPFR's correctly rounded operations.
struct DirectedRounding {
  using unprotected_rounding = DirectedRounding;
  using Operation = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  template <Operation operation, mpfr_rnd_t direction>
  static MpfrEnd apply(const BigFloat& x, const BigFloat& y) {
    return {std::max(x.bits(), y.bits()),
            [&](mpfr_ptr result) { operation(result, MpfrView(x), MpfrView(y), direction); }};
  }

  static constexpr auto add_down = apply<mpfr_add, MPFR_RNDD>, add_up = apply<mpfr_add, MPFR_RNDU>;
  static constexpr auto sub_down = apply<mpfr_sub, MPFR_RNDD>, sub_up = apply<mpfr_sub, MPFR_RNDU>;
  static constexpr auto mul_down = apply<mpfr_mul, MPFR_RNDD>, mul_up = apply<mpfr_mul, MPFR_RNDU>;
  static constexpr auto div_down = apply<mpfr_div, MPFR_RNDD>, div_up = apply<mpfr_div, MPFR_RNDU>;
  static MpfrEnd sqrt_down(const BigFloat& x) { return detail::apply(mpfr_sqrt, x, MPFR_RNDD, x.bits()); }
  static MpfrEnd sqrt_up(const BigFloat& x) { return detail::apply(mpfr_sqrt, x, MPFR_RNDU, x.bits()); }
};

struct OverMpfr {
  using Value = BigInterval;
  using Bounds = boost::numeric::interval<
      MpfrEnd,
      boost::numeric::interval_lib::policies<DirectedRounding, detail::NeverEmpty<MpfrEnd, detail::infinite_end>>>;

  static BigInterval close(const Bounds& bounds, bool defined, const BigInterval& x, const BigInterval& y) {
    return BigInterval::Access::widened(bounds.lower(), bounds.upper(), defined, std::max(x.bits(), y.bits()));
  }
};

using Rules = detail::IntervalRules<OverMpfr>;

int checked(int bits) {
  if (bits > BigInterval::max_bits) throw std::length_error("too many bits of precision");
  return std::max(bits, BigInterval::min_bits);
}

MpfrEnd from_rational(const Rational& value, mpfr_rnd_t direction, int bits) {
  const detail::GmpView view(value);
  return {bits, [&](mpfr_ptr result) {
            if (value.is_integer()) {
              mpfr_set_z(result, view.numerator(), direction);
            } else {
              mpfr_set_q(result, view.get(), direction);
            }
          }};
}

// Both conversions run on hardware doubles inside MPFR, so they must not flush subnormal numbers.
MpfrEnd from_double(double value, int bits) {
  const NearestRounding rounding;
  return {bits, [&](mpfr_ptr result) { mpfr_set_d(result, value, MPFR_RNDN); }};
}

double to_double(const BigFloat& x, mpfr_rnd_t direction) {
  const NearestRounding rounding;
  return mpfr_get_d(MpfrView(x), direction);
}

// A rational at or beyond `end` on the side given by the sign of `outward`.
std::optional<Rational> to_rational(const BigFloat& end, int outward) {
  const int sign = sign_of(end);
  if (sign == 0) return Rational();
  if (is_infinite(end)) return {};
  if (const long exponent = detail::exponent_of(end); exponent > max_exact_exponent) {
    if (sign == outward) return {};
    return ldexp(Rational(sign), max_exact_exponent);
  } else if (exponent < -max_exact_exponent) {
    return ldexp(Rational(sign == outward ? sign : 0), -max_exact_exponent);
  }
  mpz_t integer;
  mpz_init(integer);
  const long shift = mpfr_get_z_2exp(integer, MpfrView(end));
  const Rational significand = detail::integer_from_gmp(integer);
  mpz_clear(integer);
  return ldexp(significand, static_cast<int>(shift));
}

std::string to_text(const BigFloat& end, int digits, mpfr_rnd_t direction) {
  if (sign_of(end) == 0) return "0";
  if (is_infinite(end)) return sign_of(end) < 0 ? "-inf" : "inf";
  const NearestRounding rounding;
  const auto count = static_cast<std::size_t>(std::max(digits, 1));
  std::string text(count + 8, '\0');
  mpfr_exp_t exponent = 0;
  text.resize(std::strlen(mpfr_get_str(text.data(), &exponent, 10, count, MpfrView(end), direction)));
  return detail::format_decimal(text, exponent - 1);
}

const BigFloat& lesser(const BigFloat& x, const BigFloat& y) { return compare(x, y) < 0 ? x : y; }
const BigFloat& greater(const BigFloat& x, const BigFloat& y) { return compare(x, y) < 0 ? y : x; }

BigInterval joined(const BigFloat& lower, const BigFloat& upper, const BigInterval& x, const BigInterval& y) {
  return BigInterval::Access::widened(lower, upper, x.defined() && y.defined(), std::max(x.bits(), y.bits()));
}

}  // namespace

void BigFloat::duplicate_limbs() {
  const std::size_t size = mpfr_custom_get_size(fields_.bits);
  fields_.on_heap = std::memcpy(::operator new(size), fields_.on_heap, size);
}

void BigFloat::release_limbs() noexcept { ::operator delete(fields_.on_heap); }

double Rational::to_double() const {
  if (large_ || std::max(std::abs(numerator_), denominator_) > std::int64_t{1} << 53) {
    return basin::to_double(from_rational(*this, MPFR_RNDN, BigFloat::min_bits), MPFR_RNDN);
  }
  if (denominator_ == 1) return static_cast<double>(numerator_);
  const NearestRounding rounding;
  return detail::opaque(detail::opaque(static_cast<double>(numerator_)) / static_cast<double>(denominator_));
}

BigInterval BigInterval::exactly(double value, int bits) { return from(Interval::exactly(value), bits); }
BigInterval BigInterval::between(double lower, double upper, int bits) {
  return from(Interval::between(lower, upper), bits);
}
BigInterval BigInterval::whole(int bits) { return from(Interval::whole(), bits); }
BigInterval BigInterval::undefined(int bits) { return from(Interval::undefined(), bits); }
BigInterval BigInterval::enclosing(const Rational& value, int bits) { return enclosing(value, value, bits); }

BigInterval BigInterval::enclosing(const Rational& lower, const Rational& upper, int bits) {
  if (lower > upper) throw std::domain_error("the lower end is above the upper end");
  return {from_rational(lower, MPFR_RNDD, checked(bits)), from_rational(upper, MPFR_RNDU, checked(bits)), true};
}

BigInterval BigInterval::pi(int bits) {
  return {MpfrEnd(checked(bits), [](mpfr_ptr x) { mpfr_const_pi(x, MPFR_RNDD); }),
          MpfrEnd(checked(bits), [](mpfr_ptr x) { mpfr_const_pi(x, MPFR_RNDU); }), true};
}

BigInterval BigInterval::from(const Interval& x, int bits) {
  return {from_double(x.lower(), checked(bits)), from_double(x.upper(), checked(bits)), x.defined()};
}

bool BigInterval::is_finite() const { return !is_infinite(lower_) && !is_infinite(upper_); }
BigInterval BigInterval::with_bits(int bits) const { return Access::widened(lower_, upper_, defined_, checked(bits)); }

Interval BigInterval::to_interval() const {
  return Interval::unchecked(to_double(lower_, MPFR_RNDD), to_double(upper_, MPFR_RNDU), defined_);
}

std::optional<Rational> BigInterval::exact_lower() const { return to_rational(lower_, -1); }
std::optional<Rational> BigInterval::exact_upper() const { return to_rational(upper_, 1); }

BigInterval operator-(const BigInterval& x) { return Rules::negate(x); }
[[gnu::flatten]] BigInterval operator+(const BigInterval& x, const BigInterval& y) { return Rules::add(x, y); }
[[gnu::flatten]] BigInterval operator-(const BigInterval& x, const BigInterval& y) { return Rules::subtract(x, y); }
[[gnu::flatten]] BigInterval operator*(const BigInterval& x, const BigInterval& y) { return Rules::multiply(x, y); }
BigInterval operator/(const BigInterval& x, const BigInterval& y) { return Rules::divide(x, y); }
BigInterval square(const BigInterval& x) { return Rules::square(x); }
BigInterval pow(const BigInterval& x, int exponent) { return Rules::power(x, exponent); }
BigInterval sqrt(const BigInterval& x) { return Rules::sqrt(x); }
BigInterval abs(const BigInterval& x) { return Rules::abs(x); }
BigInterval max(const BigInterval& x, const BigInterval& y) { return Rules::max(x, y); }
BigInterval min(const BigInterval& x, const BigInterval& y) { return Rules::min(x, y); }
BigInterval sign(const BigInterval& t, const BigInterval& at_zero) { return Rules::sign(t, at_zero); }
BigInterval jump(const BigInterval& t) { return Rules::jump(t); }

BigInterval lower_end(const BigInterval& x) {
  if (!is_infinite(x.lower())) return joined(x.lower(), x.lower(), x, x);
  return joined(x.lower(), lesser(x.upper(), from_double(std::numeric_limits<double>::lowest(), x.bits())), x, x);
}

BigInterval upper_end(const BigInterval& x) { return -lower_end(-x); }

BigInterval centre(const BigInterval& x) {
  const MpfrEnd guess(x.bits(), [&](mpfr_ptr middle) {
    if (!x.is_finite()) return;
    mpfr_add(middle, MpfrView(x.lower()), MpfrView(x.upper()), MPFR_RNDZ);  // toward 0, so it stays finite
    mpfr_div_2ui(middle, middle, 1, MPFR_RNDZ);
  });
  const BigFloat& member = lesser(greater(guess, x.lower()), x.upper());
  return joined(member, member, x, x);
}

BigInterval hull(const BigInterval& x, const BigInterval& y) {
  return joined(lesser(x.lower(), y.lower()), greater(x.upper(), y.upper()), x, y);
}

std::optional<BigInterval> intersect(const BigInterval& x, const BigInterval& y) {
  const BigFloat &lower = greater(x.lower(), y.lower()), &upper = lesser(x.upper(), y.upper());
  if (compare(lower, upper) > 0) return {};
  return joined(lower, upper, x, y);
}

bool contains(const BigInterval& x, const Rational& value) {
  const detail::GmpView view(value);
  return mpfr_cmp_q(MpfrView(x.lower()), view.get()) <= 0 && mpfr_cmp_q(MpfrView(x.upper()), view.get()) >= 0;
}

bool is_subset(const BigInterval& inner, const BigInterval& outer) {
  return compare(outer.lower(), inner.lower()) <= 0 && compare(inner.upper(), outer.upper()) <= 0;
}

bool certainly_positive(const BigInterval& x) { return sign_of(x.lower()) > 0; }
bool certainly_negative(const BigInterval& x) { return sign_of(x.upper()) < 0; }
bool certainly_nonnegative(const BigInterval& x) { return sign_of(x.lower()) >= 0; }
bool certainly_nonpositive(const BigInterval& x) { return sign_of(x.upper()) <= 0; }
bool certainly_zero(const BigInterval& x) { return sign_of(x.lower()) == 0 && sign_of(x.upper()) == 0; }

std::pair<std::string, std::string> to_strings(const BigInterval& x, int digits) {
  return {to_text(x.lower(), digits, MPFR_RNDD), to_text(x.upper(), digits, MPFR_RNDU)};
}

std::ostream& operator<<(std::ostream& stream, const BigInterval& x) {
  const auto [lower, upper] = to_strings(x, x.bits() * 3 / 10 + 2);
  return stream << '[' << lower << ", " << upper << ']' << (x.defined() ? "" : " (perhaps undefined)");
}

}  // namespace basin
