// Lends a Rational to GMP and MPFR.
#pragma once

#include <gmp.h>

#include "number/rational.hpp"

namespace basin::detail {

static_assert(sizeof(long) == 8 && GMP_NUMB_BITS == 64, "basin needs a 64-bit long and 64-bit limbs");

/// Read-only, allocates nothing, and must not outlive its Rational.
class GmpView {
 public:
  explicit GmpView(const Rational& x);
  GmpView(const GmpView&) = delete;
  GmpView& operator=(const GmpView&) = delete;

  [[nodiscard]] mpq_srcptr get() const { return value_; }
  [[nodiscard]] mpz_srcptr numerator() const { return mpq_numref(value_); }
  [[nodiscard]] mpz_srcptr denominator() const { return mpq_denref(value_); }

 private:
  mpq_srcptr value_;
  mpq_t small_;
  mp_limb_t limbs_[2];
};

/// In decimal, after a minus sign if negative.
[[nodiscard]] std::string digits_of(mpz_srcptr value);
/// From decimal digits that the caller has validated.
[[nodiscard]] Rational integer_from_digits(const std::string& digits);
[[nodiscard]] Rational integer_from_gmp(mpz_srcptr value);

}  // namespace basin::detail
