// Arithmetic on machine integers while nothing overflows, and on Boost.Multiprecision's rationals past that.
#include "number/rational.hpp"

#include <bit>
#include <boost/container_hash/hash.hpp>
#include <boost/multiprecision/gmp.hpp>
#include <numeric>
#include <stdexcept>

#include "number/detail/gmp_view.hpp"

namespace basin {

using boost::multiprecision::mpq_rational;
using boost::multiprecision::mpz_int;
using detail::GmpView;

struct Rational::Large {
  mpq_rational value;
};

struct Rational::Access {
  static constexpr std::int64_t excluded = std::numeric_limits<std::int64_t>::min();  // it has no negative

  static const mpq_rational* large(const Rational& x) { return x.large_ ? &x.large_->value : nullptr; }
  static std::int64_t top(const Rational& x) { return x.numerator_; }
  static std::int64_t bottom(const Rational& x) { return x.denominator_; }

  static Rational from_lowest_terms(std::int64_t numerator, std::int64_t denominator) {
    Rational result;
    result.numerator_ = numerator;
    result.denominator_ = denominator;
    return result;
  }

  /// The value that `compute` leaves, in lowest terms, in a GMP rational that starts as 0.
  template <class Compute>
  static Rational build(Compute compute) {
    auto storage = std::make_shared<Large>();
    mpq_ptr value = storage->value.backend().data();
    compute(value);
    if (mpz_sizeinbase(mpq_numref(value), 2) < 64 && mpz_sizeinbase(mpq_denref(value), 2) < 64) {
      return from_lowest_terms(mpz_get_si(mpq_numref(value)), mpz_get_si(mpq_denref(value)));
    }
    Rational result;
    result.large_ = std::move(storage);
    return result;
  }
};

namespace {

using Access = Rational::Access;

constexpr std::size_t max_power_bits = std::size_t{1} << 28;

bool both_small(const Rational& x, const Rational& y) { return !Access::large(x) && !Access::large(y); }

Rational through_gmp(void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr), const Rational& x, const Rational& y) {
  return Access::build([&](mpq_ptr result) { operation(result, GmpView(x).get(), GmpView(y).get()); });
}

Rational on_integers(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), const Rational& x, const Rational& y) {
  if (!x.is_integer() || !y.is_integer()) throw std::domain_error("gcd and lcm need integers");
  return Access::build(
      [&](mpq_ptr result) { operation(mpq_numref(result), GmpView(x).numerator(), GmpView(y).numerator()); });
}

// Divides both by their greatest common divisor, and returns it.
std::int64_t cancel(std::int64_t& any, std::int64_t& positive) {
  if (positive == 1 || any == 1) return 1;
  const std::int64_t common = std::gcd(any, positive);
  if (common != 1) {
    any /= common;
    positive /= common;
  }
  return common;
}

// x + y_sign * y, as in Knuth's 4.5.1: only the factor shared by the denominators can cancel.
Rational add(const Rational& x, const Rational& y, int y_sign) {
  if (both_small(x, y)) {
    std::int64_t x_rest = Access::bottom(x), y_rest = Access::bottom(y), left, right, top, bottom;
    std::int64_t shared = cancel(x_rest, y_rest);
    if (!__builtin_mul_overflow(Access::top(x), y_rest, &left) &&
        !__builtin_mul_overflow(y_sign * Access::top(y), x_rest, &right) &&
        !__builtin_add_overflow(left, right, &top) && top != Access::excluded) {
      cancel(top, shared);
      if (!__builtin_mul_overflow(x_rest * shared, y_rest, &bottom)) return Access::from_lowest_terms(top, bottom);
    }
  }
  if (y.is_zero()) return x;
  if (x.is_zero() && y_sign > 0) return y;
  return through_gmp(y_sign > 0 ? mpq_add : mpq_sub, x, y);
}

// (a / b) * (c / d) for fractions in lowest terms, unless it overflows.
std::optional<Rational> small_product(std::int64_t a, std::int64_t b, std::int64_t c, std::int64_t d) {
  cancel(a, d);
  cancel(c, b);
  std::int64_t top, bottom;
  if (__builtin_mul_overflow(a, c, &top) || top == Access::excluded || __builtin_mul_overflow(b, d, &bottom)) return {};
  return Access::from_lowest_terms(top, bottom);
}

}  // namespace

GmpView::GmpView(const Rational& x) : value_(small_) {
  if (const mpq_rational* large = Access::large(x)) {
    value_ = large->backend().data();
    return;
  }
  limbs_[0] = static_cast<mp_limb_t>(std::abs(Access::top(x)));
  limbs_[1] = static_cast<mp_limb_t>(Access::bottom(x));
  mpz_roinit_n(mpq_numref(small_), &limbs_[0], x.sign());
  mpz_roinit_n(mpq_denref(small_), &limbs_[1], 1);
}

Rational detail::integer_from_gmp(mpz_srcptr value) {
  return Access::build([&](mpq_ptr result) { mpq_set_z(result, value); });
}

// The base is explicit: Boost's own constructor reads "010" as octal.
Rational detail::integer_from_digits(const std::string& digits) {
  return Access::build([&](mpq_ptr result) { mpz_set_str(mpq_numref(result), digits.c_str(), 10); });
}

Rational::Rational(std::int64_t numerator, std::int64_t denominator) {
  if (denominator == 0) throw std::domain_error("division by zero");
  if (numerator == Access::excluded || denominator == Access::excluded) {
    *this = Access::build([&](mpq_ptr result) {
      mpz_set_si(mpq_numref(result), numerator);
      mpz_set_si(mpq_denref(result), denominator);
      mpq_canonicalize(result);
    });
    return;
  }
  numerator_ = denominator < 0 ? -numerator : numerator;
  denominator_ = std::abs(denominator);
  cancel(numerator_, denominator_);
}

Rational Rational::from_unsigned(std::uint64_t value) {
  return Access::build([&](mpq_ptr result) { mpq_set_ui(result, value, 1); });
}

// Reads the bits, since arithmetic would lose a subnormal number under denormals-are-zero.
Rational Rational::from_double(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto biased_exponent = static_cast<int>((bits >> 52) & 0x7FF);
  if (biased_exponent == 0x7FF) throw std::domain_error("not a finite number");
  const std::uint64_t leading_bit = std::uint64_t{1} << 52;
  const std::uint64_t significand = (bits & (leading_bit - 1)) | (biased_exponent > 0 ? leading_bit : 0);
  if (significand == 0) return {};
  const int zeros = std::countr_zero(significand);
  const auto odd = static_cast<std::int64_t>(significand >> zeros);
  return ldexp(Rational(bits >> 63 ? -odd : odd), std::max(biased_exponent, 1) - 1075 + zeros);
}

int Rational::sign_of_large() const { return large_->value.sign(); }

bool Rational::is_integer() const {
  return large_ ? mpz_cmp_ui(mpq_denref(large_->value.backend().data()), 1) == 0 : denominator_ == 1;
}

Rational Rational::numerator() const {
  return large_ ? detail::integer_from_gmp(GmpView(*this).numerator()) : Rational(numerator_);
}

Rational Rational::denominator() const {
  return large_ ? detail::integer_from_gmp(GmpView(*this).denominator()) : Rational(denominator_);
}

std::size_t Rational::bit_size() const {
  const GmpView view(*this);
  return mpz_sizeinbase(view.numerator(), 2) + mpz_sizeinbase(view.denominator(), 2);
}

std::size_t Rational::hash() const {
  std::size_t seed = large_ ? hash_value(large_->value) : 0;
  boost::hash_combine(seed, numerator_);
  boost::hash_combine(seed, denominator_);
  return seed;
}

std::optional<std::int64_t> Rational::to_integer() const {
  if (!is_integer()) return {};
  if (!large_) return numerator_;
  if (large_->value == Access::excluded) return Access::excluded;
  return {};
}

Rational& Rational::operator+=(const Rational& other) { return *this = *this + other; }
Rational& Rational::operator-=(const Rational& other) { return *this = *this - other; }
Rational& Rational::operator*=(const Rational& other) { return *this = *this * other; }
Rational& Rational::operator/=(const Rational& other) { return *this = *this / other; }

Rational operator-(const Rational& x) {
  if (!Access::large(x)) return Access::from_lowest_terms(-Access::top(x), Access::bottom(x));
  return Access::build([&](mpq_ptr result) { mpq_neg(result, GmpView(x).get()); });
}

Rational operator+(const Rational& x, const Rational& y) { return add(x, y, 1); }
Rational operator-(const Rational& x, const Rational& y) { return add(x, y, -1); }

Rational operator*(const Rational& x, const Rational& y) {
  if (x.is_zero() || y.is_zero()) return {};
  if (both_small(x, y)) {
    auto product = small_product(Access::top(x), Access::bottom(x), Access::top(y), Access::bottom(y));
    if (product) return std::move(*product);
  }
  if (x == 1) return y;
  if (y == 1) return x;
  return through_gmp(mpq_mul, x, y);
}

Rational operator/(const Rational& x, const Rational& y) {
  if (y.is_zero()) throw std::domain_error("division by zero");
  if (both_small(x, y)) {
    auto quotient =
        small_product(Access::top(x), Access::bottom(x), y.sign() * Access::bottom(y), std::abs(Access::top(y)));
    if (quotient) return std::move(*quotient);
  }
  return through_gmp(mpq_div, x, y);
}

bool operator==(const Rational& x, const Rational& y) {
  if (both_small(x, y)) return Access::top(x) == Access::top(y) && Access::bottom(x) == Access::bottom(y);
  return Access::large(x) && Access::large(y) && mpq_equal(GmpView(x).get(), GmpView(y).get()) != 0;
}

std::strong_ordering operator<=>(const Rational& x, const Rational& y) {
  if (!both_small(x, y)) return mpq_cmp(GmpView(x).get(), GmpView(y).get()) <=> 0;
  using Wide = __int128;
  return Wide{Access::top(x)} * Access::bottom(y) <=> Wide{Access::top(y)} * Access::bottom(x);
}

Rational abs(const Rational& x) { return x.sign() < 0 ? -x : x; }
Rational square(const Rational& x) { return x * x; }
Rational min(const Rational& x, const Rational& y) { return y < x ? y : x; }
Rational max(const Rational& x, const Rational& y) { return x < y ? y : x; }

Rational pow(const Rational& x, int exponent) {
  Rational base = exponent < 0 ? 1 / x : x;
  auto count = static_cast<std::size_t>(std::abs(std::int64_t{exponent}));
  const std::size_t size = base.bit_size();
  if (count > 1 && size > 2 && size > max_power_bits / count) throw std::length_error("an exact power is too large");
  if (size * count > 128) {
    const GmpView view(base);
    return Access::build([&](mpq_ptr result) {
      mpz_pow_ui(mpq_numref(result), view.numerator(), count);
      mpz_pow_ui(mpq_denref(result), view.denominator(), count);
    });
  }
  Rational result = count % 2 != 0 ? base : 1;
  while ((count /= 2) > 0) {
    base *= base;
    if (count % 2 != 0) result *= base;
  }
  return result;
}

Rational floor(const Rational& x) {
  if (!Access::large(x)) return Access::top(x) / Access::bottom(x) - (Access::top(x) % Access::bottom(x) < 0 ? 1 : 0);
  const GmpView view(x);
  return Access::build([&](mpq_ptr result) { mpz_fdiv_q(mpq_numref(result), view.numerator(), view.denominator()); });
}

Rational ceil(const Rational& x) { return -floor(-x); }

Rational ldexp(const Rational& x, int exponent) {
  const auto shift = static_cast<mp_bitcnt_t>(std::abs(std::int64_t{exponent}));
  if (shift < 63) {
    const Rational factor = std::int64_t{1} << shift;
    return exponent < 0 ? x / factor : x * factor;
  }
  return Access::build(
      [&](mpq_ptr result) { (exponent < 0 ? mpq_div_2exp : mpq_mul_2exp)(result, GmpView(x).get(), shift); });
}

Rational gcd(const Rational& x, const Rational& y) {
  if (both_small(x, y) && x.is_integer() && y.is_integer()) return std::gcd(Access::top(x), Access::top(y));
  return on_integers(mpz_gcd, x, y);
}

Rational lcm(const Rational& x, const Rational& y) { return on_integers(mpz_lcm, x, y); }

std::optional<Rational> exact_root(const Rational& x, int degree) {
  if (degree <= 0) throw std::domain_error("the degree of a root must be positive");
  if (x.sign() < 0 && degree % 2 == 0) return {};
  const GmpView view(x);
  mpz_int top, bottom;
  const auto order = static_cast<unsigned long>(degree);
  if (mpz_root(top.backend().data(), view.numerator(), order) == 0) return {};
  if (mpz_root(bottom.backend().data(), view.denominator(), order) == 0) return {};
  return detail::integer_from_gmp(top.backend().data()) / detail::integer_from_gmp(bottom.backend().data());
}

}  // namespace basin
