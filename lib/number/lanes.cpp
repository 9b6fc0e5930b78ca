// Runs the SIMD kernels over Lanes, and over a single Interval for its elementary functions.
// Highway compiles this file once per instruction set.
#include "number/lanes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "number/big_interval.hpp"
#include "number/detail/barrier.hpp"
#include "number/detail/series.hpp"
#include "number/instruction_set.hpp"

// Vectors of unknown size cannot be members of a struct. The x86 sets older than AVX2 fall back to scalar code, and
// those newer than AVX-512, which have the lower bits, add nothing for doubles.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_SSE4 | (HWY_AVX3 - 1))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "number/lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();

#include "number/detail/simd_arithmetic.hpp"
#include "number/detail/simd_elementary.hpp"

namespace basin::HWY_NAMESPACE {

HWY_INLINE Range load(const Lanes& x, std::size_t lane) {
  return {Load(Tag(), x.negated_lowers + lane), Load(Tag(), x.uppers + lane)};
}
HWY_INLINE Range load(const Interval& x) { return {all(-x.lower()), all(x.upper())}; }
HWY_INLINE unsigned load(unsigned exponent, std::size_t) { return exponent; }

HWY_INLINE std::uint8_t undefined_in(const Lanes& x, std::size_t lane) { return x.undefined[lane]; }
HWY_INLINE std::uint8_t undefined_in(unsigned, std::size_t) { return 0; }

HWY_NOINLINE void mark_undefined(std::uint8_t* undefined, Mask in_domain) {
  HWY_ALIGN double outside[Lanes::width];
  Store(IfThenZeroElse(in_domain, all(1)), Tag(), outside);
  for (std::size_t lane = 0; lane < hn::Lanes(Tag()); ++lane) undefined[lane] |= outside[lane] != 0 ? 1 : 0;
}

/// Hides the alignment of a result: for `a = b + c`, g++ 12 can pass a return slot that ignores alignas.
template <class T>
HWY_INLINE T* unaligned(T* pointer) {
  asm("" : "+r"(pointer));
  return pointer;
}

/// `domain` gives the lanes where the operation is certainly defined, or is nullptr if it always is.
template <auto bounds, auto domain, class... Operands>
HWY_INLINE Lanes on_lanes(const Operands&... operands) {
  detail::require_upward_rounding();
  std::uint8_t undefined[Lanes::width];
  for (std::size_t lane = 0; lane < Lanes::width; ++lane) undefined[lane] = (undefined_in(operands, lane) | ...);
  Lanes result;
  std::memcpy(unaligned(result.undefined), undefined, sizeof undefined);
  double *const negated_lowers = unaligned(result.negated_lowers), *const uppers = unaligned(result.uppers);
  for (std::size_t lane = 0; lane < Lanes::width; lane += hn::Lanes(Tag())) {
    const Range range = bounds(load(operands, lane)...);
    StoreU(range.negated_lower, Tag(), negated_lowers + lane);
    StoreU(range.upper, Tag(), uppers + lane);
    if constexpr (!std::is_null_pointer_v<decltype(domain)>) {
      const Mask in_domain = domain(load(operands, lane)...);
      if (HWY_UNLIKELY(!AllTrue(Tag(), in_domain))) mark_undefined(result.undefined + lane, in_domain);
    }
  }
  return result;
}

template <auto bounds, auto domain, class... Operands>
HWY_INLINE Interval on_interval(const Operands&... operands) {
  detail::require_upward_rounding();
  const Range range = bounds(load(operands)...);
  bool defined = (operands.defined() && ...);
  if constexpr (!std::is_null_pointer_v<decltype(domain)>) defined &= AllTrue(Tag(), domain(load(operands)...));
  return Interval::unchecked(-GetLane(range.negated_lower), GetLane(range.upper), defined);
}

Lanes lanes_negate(const Lanes& x) { return on_lanes<negate, nullptr>(x); }
Lanes lanes_add(const Lanes& x, const Lanes& y) { return on_lanes<add, nullptr>(x, y); }
Lanes lanes_subtract(const Lanes& x, const Lanes& y) { return on_lanes<subtract, nullptr>(x, y); }
Lanes lanes_multiply(const Lanes& x, const Lanes& y) { return on_lanes<multiply, nullptr>(x, y); }
Lanes lanes_divide(const Lanes& x, const Lanes& y) { return on_lanes<divide, divisible>(x, y); }
Lanes lanes_square(const Lanes& x) { return on_lanes<square, nullptr>(x); }
Lanes lanes_power(const Lanes& x, unsigned exponent) { return on_lanes<power, nullptr>(x, exponent); }
Lanes lanes_real_power(const Lanes& x, const Lanes& y) { return on_lanes<real_power, has_real_power>(x, y); }
Lanes lanes_sqrt(const Lanes& x) { return on_lanes<square_root, nonnegative>(x); }
Lanes lanes_exp(const Lanes& x) { return on_lanes<exp, nullptr>(x); }
Lanes lanes_log(const Lanes& x) { return on_lanes<log, positive>(x); }
Lanes lanes_sin(const Lanes& x) { return on_lanes<sin, nullptr>(x); }
Lanes lanes_cos(const Lanes& x) { return on_lanes<cos, nullptr>(x); }
Lanes lanes_tan(const Lanes& x) { return on_lanes<tan, has_tangent>(x); }
Lanes lanes_asin(const Lanes& x) { return on_lanes<asin, within_unit_range>(x); }
Lanes lanes_acos(const Lanes& x) { return on_lanes<acos, within_unit_range>(x); }
Lanes lanes_atan(const Lanes& x) { return on_lanes<atan, nullptr>(x); }
Lanes lanes_sinh(const Lanes& x) { return on_lanes<sinh, nullptr>(x); }
Lanes lanes_cosh(const Lanes& x) { return on_lanes<cosh, nullptr>(x); }
Lanes lanes_tanh(const Lanes& x) { return on_lanes<tanh, nullptr>(x); }
Lanes lanes_abs(const Lanes& x) { return on_lanes<absolute, nullptr>(x); }
Lanes lanes_max(const Lanes& x, const Lanes& y) { return on_lanes<maximum, nullptr>(x, y); }
Lanes lanes_min(const Lanes& x, const Lanes& y) { return on_lanes<minimum, nullptr>(x, y); }
Lanes lanes_hull(const Lanes& x, const Lanes& y) { return on_lanes<hull, nullptr>(x, y); }
Lanes lanes_sign(const Lanes& t, const Lanes& at_zero) { return on_lanes<sign, nullptr>(t, at_zero); }
Lanes lanes_jump(const Lanes& t) { return on_lanes<jump, nonzero>(t); }

Interval one_real_power(const Interval& x, const Interval& y) { return on_interval<real_power, has_real_power>(x, y); }
Interval one_exp(const Interval& x) { return on_interval<exp, nullptr>(x); }
Interval one_log(const Interval& x) { return on_interval<log, positive>(x); }
Interval one_sin(const Interval& x) { return on_interval<sin, nullptr>(x); }
Interval one_cos(const Interval& x) { return on_interval<cos, nullptr>(x); }
Interval one_tan(const Interval& x) { return on_interval<tan, has_tangent>(x); }
Interval one_asin(const Interval& x) { return on_interval<asin, within_unit_range>(x); }
Interval one_acos(const Interval& x) { return on_interval<acos, within_unit_range>(x); }
Interval one_atan(const Interval& x) { return on_interval<atan, nullptr>(x); }
Interval one_sinh(const Interval& x) { return on_interval<sinh, nullptr>(x); }
Interval one_cosh(const Interval& x) { return on_interval<cosh, nullptr>(x); }
Interval one_tanh(const Interval& x) { return on_interval<tanh, nullptr>(x); }

}  // namespace basin::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace basin {
namespace {

/// Highway gives null for a set that it did not compile, as when the baseline already includes it.
template <class Function>
Function* choose(Function* baseline, std::type_identity_t<Function*> avx2, std::type_identity_t<Function*> avx512) {
  const InstructionSet set = chosen_instruction_set.load(std::memory_order_relaxed);
  if (set == InstructionSet::avx512 && avx512 != nullptr) return avx512;
  return set != InstructionSet::baseline && avx2 != nullptr ? avx2 : baseline;
}
#define BASIN_CHOSEN(kernel) choose(&HWY_STATIC_DISPATCH(kernel), HWY_CHOOSE_AVX2(kernel), HWY_CHOOSE_AVX3(kernel))

Interval through_mpfr(BigInterval (*function)(const BigInterval&), const Interval& x) {
  return function(BigInterval::from(x, BigInterval::min_bits)).to_interval();
}

// The kernels take a large angle for a whole turn. That is sound, and loose only if it spans less than a period.
bool needs_long_reduction(const Interval& angle) {
  return std::max(-angle.lower(), angle.upper()) > detail::max_reduced_angle && angle.upper() - angle.lower() < 7;
}

void refine_large_angles(BigInterval (*function)(const BigInterval&), const Lanes& angles, Lanes& result) {
  for (std::size_t lane = 0; lane < Lanes::width; ++lane) {
    if (needs_long_reduction(angles.get(lane))) result.set(lane, through_mpfr(function, angles.get(lane)));
  }
}

}  // namespace

Lanes Lanes::broadcast(const Interval& x) {
  Lanes result;
  std::fill_n(result.negated_lowers, width, -x.lower());
  std::fill_n(result.uppers, width, x.upper());
  std::fill_n(result.undefined, width, x.defined() ? 0 : 1);
  return result;
}

bool Lanes::defined() const { return std::count(undefined, undefined + width, 0) == width; }

Lanes operator-(const Lanes& x) { return BASIN_CHOSEN(lanes_negate)(x); }
Lanes operator+(const Lanes& x, const Lanes& y) { return BASIN_CHOSEN(lanes_add)(x, y); }
Lanes operator-(const Lanes& x, const Lanes& y) { return BASIN_CHOSEN(lanes_subtract)(x, y); }
Lanes operator*(const Lanes& x, const Lanes& y) { return BASIN_CHOSEN(lanes_multiply)(x, y); }
Lanes operator/(const Lanes& x, const Lanes& y) { return BASIN_CHOSEN(lanes_divide)(x, y); }
Lanes square(const Lanes& x) { return BASIN_CHOSEN(lanes_square)(x); }
Lanes pow(const Lanes& x, const Lanes& y) { return BASIN_CHOSEN(lanes_real_power)(x, y); }
Lanes sqrt(const Lanes& x) { return BASIN_CHOSEN(lanes_sqrt)(x); }
Lanes exp(const Lanes& x) { return BASIN_CHOSEN(lanes_exp)(x); }
Lanes log(const Lanes& x) { return BASIN_CHOSEN(lanes_log)(x); }
Lanes sinh(const Lanes& x) { return BASIN_CHOSEN(lanes_sinh)(x); }
Lanes cosh(const Lanes& x) { return BASIN_CHOSEN(lanes_cosh)(x); }
Lanes tanh(const Lanes& x) { return BASIN_CHOSEN(lanes_tanh)(x); }
Lanes abs(const Lanes& x) { return BASIN_CHOSEN(lanes_abs)(x); }
Lanes max(const Lanes& x, const Lanes& y) { return BASIN_CHOSEN(lanes_max)(x, y); }
Lanes min(const Lanes& x, const Lanes& y) { return BASIN_CHOSEN(lanes_min)(x, y); }
Lanes hull(const Lanes& x, const Lanes& y) { return BASIN_CHOSEN(lanes_hull)(x, y); }
Lanes sign(const Lanes& t, const Lanes& at_zero) { return BASIN_CHOSEN(lanes_sign)(t, at_zero); }
Lanes jump(const Lanes& t) { return BASIN_CHOSEN(lanes_jump)(t); }
Lanes asin(const Lanes& x) { return BASIN_CHOSEN(lanes_asin)(x); }
Lanes acos(const Lanes& x) { return BASIN_CHOSEN(lanes_acos)(x); }
Lanes atan(const Lanes& x) { return BASIN_CHOSEN(lanes_atan)(x); }

// Inverting first keeps an underflow of x^n from looking like a pole.
Lanes pow(const Lanes& x, int exponent) {
  const auto count = static_cast<unsigned>(std::abs(std::int64_t{exponent}));
  if (exponent >= 0) return BASIN_CHOSEN(lanes_power)(x, count);
  const Lanes inverse = Lanes::broadcast(Interval::exactly(1)) / (count % 2 == 0 ? abs(x) : x);
  Lanes result = BASIN_CHOSEN(lanes_power)(inverse, count);
  for (std::size_t lane = 0; lane < Lanes::width; ++lane) {
    if (x.lower(lane) == 0 && x.upper(lane) == 0) result.set(lane, Interval::undefined());
  }
  return result;
}

Lanes sin(const Lanes& x) {
  Lanes result = BASIN_CHOSEN(lanes_sin)(x);
  refine_large_angles(sin, x, result);
  return result;
}

Lanes cos(const Lanes& x) {
  Lanes result = BASIN_CHOSEN(lanes_cos)(x);
  refine_large_angles(cos, x, result);
  return result;
}

Lanes tan(const Lanes& x) {
  Lanes result = BASIN_CHOSEN(lanes_tan)(x);
  refine_large_angles(tan, x, result);
  return result;
}

Interval pow(const Interval& x, const Interval& y) { return BASIN_CHOSEN(one_real_power)(x, y); }
Interval exp(const Interval& x) { return BASIN_CHOSEN(one_exp)(x); }
Interval log(const Interval& x) { return BASIN_CHOSEN(one_log)(x); }
Interval sinh(const Interval& x) { return BASIN_CHOSEN(one_sinh)(x); }
Interval cosh(const Interval& x) { return BASIN_CHOSEN(one_cosh)(x); }
Interval tanh(const Interval& x) { return BASIN_CHOSEN(one_tanh)(x); }
Interval asin(const Interval& x) { return BASIN_CHOSEN(one_asin)(x); }
Interval acos(const Interval& x) { return BASIN_CHOSEN(one_acos)(x); }
Interval atan(const Interval& x) { return BASIN_CHOSEN(one_atan)(x); }

Interval sin(const Interval& x) { return needs_long_reduction(x) ? through_mpfr(sin, x) : BASIN_CHOSEN(one_sin)(x); }

Interval cos(const Interval& x) { return needs_long_reduction(x) ? through_mpfr(cos, x) : BASIN_CHOSEN(one_cos)(x); }

Interval tan(const Interval& x) { return needs_long_reduction(x) ? through_mpfr(tan, x) : BASIN_CHOSEN(one_tan)(x); }

}  // namespace basin

#endif
