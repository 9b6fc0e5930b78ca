// Elementary functions on one SIMD vector of intervals: a reduced argument, a Taylor polynomial and a proved error
// bound. Highway includes this once per instruction set, after simd_arithmetic.hpp, so it has no include guard.
//
// Rounding is upward, so an operation has relative error below u = 2^-52, as has each coefficient. Horner's rule then
// errs by at most the sum of (2j + 2) u |c_j x^j|. Nothing is fused: every instruction set gives the same bits.

namespace basin::HWY_NAMESPACE {

constexpr double u = 0x1p-52;

// ln 2 = high + low to within 2^-86. The high part has 32 bits, so its products with exponents are exact.
constexpr double ln2_high = 0x1.62e42feep-1;
constexpr double ln2_low = 0x1.a39ef35793c76p-33;

// pi/2 = high + middle + low to within 2^-109. The first two are multiples of 2^-52 with at most 33 bits.
constexpr double half_pi_high = 0x1.921fb544p+0;
constexpr double half_pi_middle = 0x1.0b46p-34;
constexpr double half_pi_low = 0x1.1a62633145c07p-54;

template <std::size_t count>
HWY_INLINE Vector horner(const std::array<double, count>& coefficients, Vector x) {
  Vector sum = all(coefficients[count - 1]);
#pragma GCC unroll 32
  for (std::size_t j = count - 1; j > 0; --j) sum = sum * x + all(coefficients[j - 1]);
  return sum;
}

HWY_INLINE Vector clamp(Vector x, double least, double most) { return Min(Max(x, all(least)), all(most)); }
HWY_INLINE Vector nearest_integer(Vector x) { return Floor(x + all(0.5)); }

// Encloses head + tail +- error. An error bound is 0 only where everything was exact. Elsewhere it grows by four of the
// smallest subnormal numbers, which covers the at most three products in a tail that can underflow.
HWY_INLINE Range around(Vector head, Vector tail, Vector error) {
  const Vector bound = error + IfThenElseZero(error > all(0), all(0x1p-1072));
  return {(bound - tail) - head, (bound + tail) + head};
}

// For an integer k with |k| < 1023: adding 2^52 leaves the biased exponent in the low bits.
HWY_INLINE Vector power_of_two(Vector k) {
  return BitCast(Tag(), hn::ShiftLeft<52>(BitCast(hn::RebindToUnsigned<Tag>(), k + all(0x1p52 + 1023))));
}

/// e^x lies in 2^exponent (1 + excess).
struct Exponential {
  Vector exponent;
  Range excess;
};

// For |x| <= 746, x = k ln 2 + r with |r| < 0.35. `head` is exact: if k is not 0, it is a multiple of 2^-54 below 1/2.
// e^r - 1 = head + low + r^2 P(r), with |P| < 0.57. In units of u r^2, Horner's rule errs by 1.27, the two products by
// 1.14, the rounding of r by 1.2 (as |e^r - 1| < 1.2 |r|), the sum by 0.57 and the series by 0.01: below 5 in all.
// The error of `low`, and its share of that sum's rounding, stay below 2^-82 |k|.
HWY_INLINE Exponential exponential(Vector x) {
  const Vector k = nearest_integer(x * all(0x1.71547652b82fep+0));
  const Vector head = x - k * all(ln2_high), low = k * all(-ln2_low);
  const Vector r = head + low, r2 = r * r;
  const Vector error = r2 * all(5 * u) + Abs(k) * all(0x1p-82);
  return {k, around(head, low + r2 * horner(detail::exp_series, r), error)};
}

// Encloses 2^shift e^x for shift 0 or -1. At the two limits the result already overflows or underflows, so the bounds
// hold beyond them. Two factors keep each in range, and rounding turns overflow and underflow outward.
HWY_INLINE Range scaled_exp_at(Vector x, double shift) {
  const Exponential parts = exponential(clamp(x, -746, 711));
  const Vector k = parts.exponent + all(shift), half = Floor(k * all(0.5));
  return scale(scale(add(point(all(1)), parts.excess), power_of_two(half)), power_of_two(k - half));
}

// Encloses e^x - 1 for x in [0, 40].
HWY_INLINE Range expm1_at(Vector x) {
  const Exponential parts = exponential(x);
  const Vector factor = power_of_two(parts.exponent);
  const Range result = add(scale(parts.excess, factor), subtract(point(factor), point(all(1))));
  return maximum(result, point(all(0)));
}

HWY_INLINE Range exp(Range x) { return {scaled_exp_at(lower(x), 0).negated_lower, scaled_exp_at(x.upper, 0).upper}; }

// m / (m + c), which increases with m >= 0.
HWY_INLINE Range saturate(Range m, double c) {
  return {m.negated_lower / (all(c) - m.negated_lower), m.upper / Neg(all(-c) - m.upper)};
}

// e^-x / 2 from e^x / 2.
HWY_INLINE Range opposite_half(Range half) { return {all(-0.25) / half.upper, all(0.25) / lower(half)}; }

// The next three are for x >= 0. From 20 on, the upper bound on tanh is 1.
HWY_INLINE Range tanh_at(Vector x) { return minimum(saturate(expm1_at(Min(x + x, all(40))), 2), point(all(1))); }

HWY_INLINE Range cosh_at(Vector x) {
  const Range half = scaled_exp_at(x, -1);
  return maximum(add(half, opposite_half(half)), point(all(1)));
}

HWY_INLINE Range sinh_at(Vector x) {
  const Range half = scaled_exp_at(x, -1), m = expm1_at(Min(x, all(1)));
  return select(x < all(1), scale(add(m, saturate(m, 1)), all(0.5)), subtract(half, opposite_half(half)));
}

template <Range (*at)(Vector)>
HWY_INLINE Range odd_increasing(Range x) {
  return {odd_upper(x.negated_lower, at(Abs(x.negated_lower))), odd_upper(x.upper, at(Abs(x.upper)))};
}

HWY_INLINE Range tanh(Range x) { return odd_increasing<tanh_at>(x); }
HWY_INLINE Range sinh(Range x) { return odd_increasing<sinh_at>(x); }

HWY_INLINE Range cosh(Range x) {
  const Range magnitude = absolute(x);
  return {cosh_at(lower(magnitude)).negated_lower, cosh_at(magnitude.upper).upper};
}

// For finite x > 0, x = 2^k (1 + f) exactly, with f in (-0.293, 0.415). With s = f / (2 + f), log(1 + f) = 2 atanh s =
// f + s (R - f), where R = s^2 Q(s^2). In relative terms s errs by 2 u and R by 9 u, series included; as
// |R| < 0.07 |R - f|, the product errs by 4.7 u. Adding k ln2_low costs one more u, and 2^-82 |k|.
HWY_INLINE Range log_at(Vector x) {
  const hn::RebindToUnsigned<Tag> bits_tag;
  const Mask subnormal = x < all(0x1p-1022);
  const auto bits = BitCast(bits_tag, x * IfThenElse(subnormal, all(0x1p54), all(1)));
  const Vector biased = Or(BitCast(Tag(), hn::ShiftRight<52>(bits)), all(0x1p52)) - all(0x1p52);
  const Vector significand = Or(BitCast(Tag(), And(bits, Set(bits_tag, (std::uint64_t{1} << 52) - 1))), all(1));
  const Mask halve = significand > all(0x1.6a09e667f3bcdp+0);
  const Vector k = biased - IfThenElse(subnormal, all(1023 + 54), all(1023)) + IfThenElseZero(halve, all(1));
  const Vector f = significand * IfThenElse(halve, all(0.5), all(1)) - all(1);
  const Vector s = f / (f + all(2)), s2 = s * s;
  const Vector tail = s * (s2 * horner(detail::atanh_series, s2) - f);
  const Vector error = Abs(tail) * all(6 * u) + Abs(k) * all(0x1p-82);
  return add(point(k * all(ln2_high)), around(f, tail + k * all(ln2_low), error));
}

HWY_INLINE Range log(Range x) {
  const Mask bounded_above = AndNot(nonpositive(x), x.upper < infinity());
  return {IfThenElse(positive(x), log_at(lower(x)).negated_lower, infinity()),
          IfThenElse(bounded_above, log_at(x.upper).upper, infinity())};
}

HWY_INLINE Mask has_real_power(Range x, Range y) { return Or(positive(x), And(nonnegative(x), positive(y))); }

// exp(y log x) covers the positive bases, and its lower end is 0 if a base of 0 has a positive exponent too.
HWY_INLINE Range real_power(Range x, Range y) {
  const Range without_positive_base = select(Or(negative(x), nonpositive(y)), whole(), point(all(0)));
  return select(nonpositive(x), without_positive_base, exp(multiply(y, log(x))));
}

/// The sine of an angle, and the multiples of pi/2 on either side of it.
struct Sine {
  Range value;
  Vector first_above;  // no smaller multiple is at or above the angle
  Vector last_below;   // no larger multiple is at or below it
};

HWY_INLINE Vector modulo_four(Vector n) { return n - Floor(n * all(0.25)) * all(4); }

// For the angle x + quarters pi/2 with |x| <= 2^20. x = n pi/2 + r with |r| < 0.786. `head` is exact: if n is not 0,
// both differences are multiples of 2^-53 below 1. `low` errs by less than 2^-105 |n|, and with its share of later
// roundings by less than `slack`; so r has the right sign if it exceeds `slack`.
// sin r = head + low + r^3 S(r^2). In units of u |r|^3, Horner's rule errs by 0.37, the three products by 0.5, the
// rounding of r by 0.5 (as 1 - cos r <= r^2 / 2), the sum by 0.17 and the series by 0.01: below 2.
// cos r = 1 + r^2 C(r^2). In units of u r^2, Horner's rule errs by 1.14, the two products by 1, the rounding of r by 1
// and the series by 0.01: below 3.25.
HWY_INLINE Sine sine_at(Vector x, double quarters) {
  const Vector n = nearest_integer(x * all(0x1.45f306dc9c883p-1));
  const Vector head = (x - n * all(half_pi_high)) - n * all(half_pi_middle), low = n * all(-half_pi_low);
  const Vector r = head + low, r2 = r * r, slack = Abs(n) * all(0x1p-104);
  const Vector sine_tail = low + r * r2 * horner(detail::sin_series, r2);
  const Range sine = around(head, sine_tail, Abs(r) * r2 * all(2 * u) + slack);
  const Range cosine = around(all(1), r2 * horner(detail::cos_series, r2), r2 * all(3.25 * u) + slack);
  const Vector multiple = n + all(quarters), quadrant = modulo_four(multiple);
  const Range unsigned_value = select(Or(quadrant == all(1), quadrant == all(3)), cosine, sine);
  return {select(quadrant < all(2), unsigned_value, negate(unsigned_value)),
          multiple + IfThenElseZero(r > slack, all(1)), multiple - IfThenElseZero(r < Neg(slack), all(1))};
}

/// The sines at the two ends of an angle, and the multiples k pi/2 that may lie in it: `span` + 1 of them from `first`.
struct Arc {
  Range left;
  Range right;
  Vector first;
  Vector span;
};

// An angle beyond `max_reduced_angle` counts as a whole turn.
HWY_INLINE Arc arc(Range x, double quarters) {
  const Mask reducible = Max(x.negated_lower, x.upper) <= all(detail::max_reduced_angle);
  const Sine left = sine_at(IfThenElseZero(reducible, lower(x)), quarters);
  const Sine right = sine_at(IfThenElseZero(reducible, x.upper), quarters);
  return {left.value, right.value, left.first_above,
          IfThenElse(reducible, right.last_below - left.first_above, all(4))};
}

HWY_INLINE Mask may_contain(const Arc& angle, double k_modulo_four) {
  return modulo_four(all(k_modulo_four) - angle.first) <= angle.span;
}

// The extremes of a sine are at the ends, or at the multiples k pi/2 with k = 1 or 3 mod 4.
HWY_INLINE Range wave(const Arc& angle) {
  const Range at_ends = hull(angle.left, angle.right);
  return {IfThenElse(may_contain(angle, 3), all(1), Min(at_ends.negated_lower, all(1))),
          IfThenElse(may_contain(angle, 1), all(1), Min(at_ends.upper, all(1)))};
}

HWY_INLINE Range sin(Range x) { return wave(arc(x, 0)); }
HWY_INLINE Range cos(Range x) { return wave(arc(x, 1)); }

HWY_INLINE Mask has_tangent(Range x) {
  const Arc angle = arc(x, 0);
  return Not(Or(may_contain(angle, 1), may_contain(angle, 3)));
}

// It increases between its poles.
HWY_INLINE Range tan(Range x) {
  const Arc sine = arc(x, 0), cosine = arc(x, 1);
  const Range ends = {divide(sine.left, cosine.left).negated_lower, divide(sine.right, cosine.right).upper};
  return select(has_tangent(x), ends, whole());
}

// For x in [0, inf], atan x = q pi/2 + atan t with |t| < 0.4143, where t is x, (x - 1) / (x + 1) or -1 / x as q is 0,
// 1/2 or 1. The last two err by at most 3.01 u |t|, which atan does not magnify; 2^-104 covers the error of q pi/2 and
// an underflow of t. atan t = t + t^3 A(t^2). In units of u |t|^3, Horner's rule errs by 0.9, the three products by 1,
// the sum by 0.34 and the series by 0.01: below 2.5.
HWY_INLINE Range atan_at(Vector x) {
  const Mask small = x<all(0.4142), large = x> all(2.4142);
  const Vector q = IfThenZeroElse(small, IfThenElse(large, all(1), all(0.5)));
  const Vector reduced = IfThenElse(large, all(-1), x - all(1)) / IfThenElse(large, x, x + all(1));
  const Vector t = IfThenElse(small, x, reduced), t2 = t * t;
  const Vector tail = q * all(half_pi_low) + t * t2 * horner(detail::atan_series, t2);
  const Vector error = Abs(t) * t2 * all(2.5 * u) + IfThenZeroElse(small, Abs(t) * all(3.125 * u) + all(0x1p-104));
  const Range result = add(point(q * all(half_pi_high + half_pi_middle)), around(t, tail, error));
  return maximum(result, point(all(0)));
}

HWY_INLINE Range twice_atan(Range nonnegative_x) {
  return scale({atan_at(lower(nonnegative_x)).negated_lower, atan_at(nonnegative_x.upper).upper}, all(2));
}

// asin x = 2 atan(x / (1 + sqrt(1 - x^2))), for x in [0, 1].
HWY_INLINE Range asin_at(Vector x) {
  const Range one = point(all(1));
  return twice_atan(divide(point(x), add(one, square_root(multiply(subtract(one, point(x)), add(one, point(x)))))));
}

// acos x = 2 atan sqrt((1 - x) / (1 + x)), for x in [-1, 1]. At -1 the quotient is taken as very large or infinite.
HWY_INLINE Range acos_at(Vector x) {
  const Range one = point(all(1)), pole = {all(-0x1p1000), infinity()};
  return twice_atan(square_root(select(x == all(-1), pole, divide(subtract(one, point(x)), add(one, point(x))))));
}

HWY_INLINE Mask within_unit_range(Range x) { return Max(x.negated_lower, x.upper) <= all(1); }
HWY_INLINE Mask outside_unit_range(Range x) { return Min(x.negated_lower, x.upper) < all(-1); }

HWY_INLINE Range atan(Range x) { return odd_increasing<atan_at>(x); }

HWY_INLINE Range asin(Range x) {
  const Range part = {clamp(x.negated_lower, -1, 1), clamp(x.upper, -1, 1)};
  return select(outside_unit_range(x), whole(), odd_increasing<asin_at>(part));
}

HWY_INLINE Range acos(Range x) {
  const Range ends = {acos_at(clamp(x.upper, -1, 1)).negated_lower, acos_at(clamp(lower(x), -1, 1)).upper};
  return select(outside_unit_range(x), whole(), ends);
}

}  // namespace basin::HWY_NAMESPACE
