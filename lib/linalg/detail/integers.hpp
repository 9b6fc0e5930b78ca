// Between rationals and GMP's integers, on which the inner loops run without a greatest common divisor per step.
#pragma once

#include <gmpxx.h>

#include <span>
#include <vector>

#include "number/detail/gmp_view.hpp"
#include "number/detail/mpfr_end.hpp"

namespace basin::detail {

inline mpz_class numerator_of(const Rational& x) { return mpz_class(GmpView(x).numerator()); }

inline Rational to_rational(const mpz_class& x) { return integer_from_gmp(x.get_mpz_t()); }

/// x / 2^exponent, rounded to an integer.
inline mpz_class on_grid(const BigFloat& x, long exponent, bool upward) {
  mpz_class digits;
  if (sign_of(x) == 0) return digits;
  const long shift = mpfr_get_z_2exp(digits.get_mpz_t(), MpfrView(x)) - exponent;
  if (shift >= 0) return digits << shift;
  (upward ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(digits.get_mpz_t(), digits.get_mpz_t(), -shift);
  return digits;
}

inline void add_product(mpz_class& sum, const mpz_class& x, const mpz_class& y) {
  mpz_addmul(sum.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t());
}

inline void subtract_product(mpz_class& sum, const mpz_class& x, const mpz_class& y) {
  mpz_submul(sum.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t());
}

/// Rationals over their least common denominator.
struct CommonFractions {
  std::vector<mpz_class> numerators;
  mpz_class denominator = 1;

  explicit CommonFractions(std::span<const Rational> values) {
    for (const Rational& x : values) {
      mpz_lcm(denominator.get_mpz_t(), denominator.get_mpz_t(), GmpView(x).denominator());
    }
    numerators.reserve(values.size());
    for (const Rational& x : values) {
      const GmpView view(x);
      mpz_ptr numerator = numerators.emplace_back().get_mpz_t();
      mpz_divexact(numerator, denominator.get_mpz_t(), view.denominator());
      mpz_mul(numerator, numerator, view.numerator());
    }
  }
};

}  // namespace basin::detail
