// BigFloat as a number: the type of the ends in Boost.Interval's intervals over MPFR.
#pragma once

#include <mpfr.h>

#include <algorithm>
#include <compare>

#include "number/big_float.hpp"

namespace basin {

// MPFR's manual documents these four fields. It never reallocates a significand unless asked to change a precision.
struct BigFloat::Access {
  static_assert(exponent_of_zero == __MPFR_EXP_ZERO);

  static __mpfr_struct view(const BigFloat& x) {
    const void* limbs = x.allocated() ? x.fields_.on_heap : x.fields_.in_place;
    return {x.fields_.bits, x.fields_.sign, x.fields_.exponent, static_cast<mp_limb_t*>(const_cast<void*>(limbs))};
  }

  /// Gives a default-constructed number its precision, and the value that `compute` stores.
  template <class Compute>
  static void initialise(BigFloat& x, int bits, Compute compute) {
    if (bits > bits_in_place) x.fields_.on_heap = ::operator new(mpfr_custom_get_size(bits));
    x.fields_.bits = bits;
    __mpfr_struct result = view(x);
    compute(&result);
    x.fields_.sign = result._mpfr_sign;
    x.fields_.exponent = result._mpfr_exp;
  }

  static int sign(const BigFloat& x) { return x.fields_.exponent == exponent_of_zero ? 0 : x.fields_.sign; }
  static void negate(BigFloat& x) { x.fields_.sign = -x.fields_.sign; }
};

namespace detail {

/// Converts to a read-only MPFR argument, valid while the number lives.
class MpfrView {
 public:
  explicit MpfrView(const BigFloat& x) : value_(BigFloat::Access::view(x)) {}
  operator mpfr_srcptr() const { return &value_; }

 private:
  __mpfr_struct value_;
};

struct MpfrEnd : BigFloat {
  MpfrEnd() = default;
  MpfrEnd(const BigFloat& x) : BigFloat(x) {}
  explicit MpfrEnd(int value) {
    if (value != 0) Access::initialise(*this, min_bits, [&](mpfr_ptr x) { mpfr_set_si(x, value, MPFR_RNDN); });
  }
  template <class Compute>
  MpfrEnd(int precision, Compute compute) {
    Access::initialise(*this, precision, compute);
  }
};

inline int sign_of(const BigFloat& x) { return BigFloat::Access::sign(x); }
inline bool is_infinite(const BigFloat& x) { return (mpfr_inf_p)(MpfrView(x)) != 0; }
inline int compare(const BigFloat& x, const BigFloat& y) { return mpfr_cmp3(MpfrView(x), MpfrView(y), 1); }

/// The e with 2^(e - 1) <= |x| < 2^e, or 0 if there is none.
inline long exponent_of(const BigFloat& x) {
  return sign_of(x) == 0 || is_infinite(x) ? 0 : (mpfr_get_exp)(MpfrView(x));
}

inline bool operator==(const MpfrEnd& x, const MpfrEnd& y) { return compare(x, y) == 0; }
inline std::strong_ordering operator<=>(const MpfrEnd& x, const MpfrEnd& y) { return compare(x, y) <=> 0; }

inline MpfrEnd operator-(MpfrEnd x) {
  BigFloat::Access::negate(x);
  return x;
}

inline MpfrEnd infinite_end(int sign) {
  return {BigFloat::min_bits, [&](mpfr_ptr x) { mpfr_set_inf(x, sign); }};
}

using MpfrFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

inline MpfrEnd apply(MpfrFunction function, const BigFloat& x, mpfr_rnd_t direction, int bits) {
  return {bits, [&](mpfr_ptr result) { function(result, MpfrView(x), direction); }};
}

inline MpfrEnd rounded(const BigFloat& x, mpfr_rnd_t direction, int bits) {
  return apply(mpfr_set, x, direction, bits);
}

}  // namespace detail
}  // namespace basin
