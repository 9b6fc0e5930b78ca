// Short rationals near a given one.
#include <stdexcept>

#include "number/detail/decimal.hpp"
#include "number/detail/gmp_view.hpp"
#include "number/rational.hpp"

namespace basin {
namespace {

// Ties go away from 0.
Rational round_to_integer(const Rational& x, Round direction) {
  if (direction == Round::nearest) return x.sign() * floor(abs(x) + Rational(1, 2));
  return direction == Round::down ? floor(x) : ceil(x);
}

// The e with base^e <= |x| < base^(e + 1), for nonzero x.
int exponent_of(const Rational& x, int base) {
  const detail::GmpView view(x);
  // Each length is exact or one too large, so this starts at most three above e.
  int exponent = static_cast<int>(mpz_sizeinbase(view.numerator(), base)) -
                 static_cast<int>(mpz_sizeinbase(view.denominator(), base)) + 1;
  const Rational magnitude = abs(x);
  for (Rational power = pow(Rational(base), exponent); power > magnitude; power /= base) --exponent;
  return exponent;
}

Rational nearest_multiple(const Rational& x, int power_of_ten) {
  const Rational unit = pow(Rational(10), power_of_ten);
  return round_to_integer(x / unit, Round::nearest) * unit;
}

void require_ordered(const Rational& lower, const Rational& upper) {
  if (lower > upper) throw std::domain_error("the lower end is above the upper end");
}

// Follows the continued fractions of the two positive ends until they part.
Rational simplest_positive(Rational lower, Rational upper) {
  Rational top = 1, bottom = 0, previous_top = 0, previous_bottom = 1;
  while (ceil(lower) > upper) {
    const Rational term = floor(lower);
    previous_top = std::exchange(top, term * top + previous_top);
    previous_bottom = std::exchange(bottom, term * bottom + previous_bottom);
    upper = 1 / (std::exchange(lower, 1 / (upper - term)) - term);
  }
  const Rational last = ceil(lower);
  return (last * top + previous_top) / (last * bottom + previous_bottom);
}

}  // namespace

Rational simplest_between(const Rational& lower, const Rational& upper) {
  require_ordered(lower, upper);
  if (lower == upper) return lower;
  if (lower.sign() > 0) return simplest_positive(lower, upper);
  if (upper.sign() < 0) return -simplest_positive(-upper, -lower);
  return 0;
}

Rational shortest_decimal_between(const Rational& lower, const Rational& upper) {
  require_ordered(lower, upper);
  if (lower == upper) return lower;
  if (lower.sign() <= 0 && upper.sign() >= 0) return 0;
  // If any multiple of a unit is a member, the one nearest to the middle is.
  const Rational middle = (lower + upper) / 2;
  int fits = exponent_of(upper - lower, 10);
  int too_coarse = exponent_of(max(abs(lower), abs(upper)), 10) + 1;
  while (too_coarse - fits > 1) {
    const int trial = fits + (too_coarse - fits) / 2;
    const Rational candidate = nearest_multiple(middle, trial);
    (lower <= candidate && candidate <= upper ? fits : too_coarse) = trial;
  }
  return nearest_multiple(middle, fits);
}

Rational round_to_bits(const Rational& x, int bits, Round direction) {
  if (bits < 1) throw std::domain_error("at least one bit is needed");
  if (x.is_zero()) return x;
  const int shift = bits - 1 - exponent_of(x, 2);
  return ldexp(round_to_integer(ldexp(x, shift), direction), -shift);
}

std::string to_decimal(const Rational& x, int digits, Round direction) {
  if (digits < 1) throw std::domain_error("at least one digit is needed");
  if (x.is_zero()) return "0";
  const int shift = digits - 1 - exponent_of(x, 10);
  const Rational scaled = round_to_integer(x * pow(Rational(10), shift), direction);
  const std::string text = detail::digits_of(detail::GmpView(scaled).numerator());
  return detail::format_decimal(text, static_cast<long>(text.size()) - (x.sign() < 0 ? 2 : 1) - shift);
}

}  // namespace basin
