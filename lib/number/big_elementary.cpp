// The elementary functions of BigInterval: MPFR's correctly rounded values at the ends, and the turning points between.
#include <array>

#include "number/big_interval.hpp"
#include "number/detail/mpfr_end.hpp"

namespace basin {
namespace {

using detail::MpfrEnd;
using detail::MpfrFunction;
using detail::MpfrView;

// Reducing an angle takes as many bits of pi as its exponent. Past this, the function's whole range is returned.
constexpr long max_angle_exponent = 1L << 17;
constexpr int guard_bits = 64;

bool is_point(const BigInterval& x) { return detail::compare(x.lower(), x.upper()) == 0; }

// One evaluation gives both ends: MPFR says whether the value that it rounded down was exact.
template <class RoundDown>
BigInterval around_value(int bits, bool defined, RoundDown round_down) {
  bool exact = false;
  MpfrEnd lower(bits, [&](mpfr_ptr result) { exact = round_down(result) == 0; });
  MpfrEnd upper(bits, [&](mpfr_ptr result) {
    (mpfr_set)(result, MpfrView(lower), MPFR_RNDU);
    if (!exact) mpfr_nextabove(result);
  });
  return BigInterval::unchecked(std::move(lower), std::move(upper), defined);
}

// The image of x, for a function that is least at `least` and greatest at `greatest`.
BigInterval image(MpfrFunction function, const BigInterval& x, const BigFloat& least, const BigFloat& greatest) {
  if (detail::compare(least, greatest) == 0) {
    return around_value(x.bits(), x.defined(),
                        [&](mpfr_ptr result) { return function(result, MpfrView(least), MPFR_RNDD); });
  }
  return BigInterval::unchecked(detail::apply(function, least, MPFR_RNDD, x.bits()),
                                detail::apply(function, greatest, MPFR_RNDU, x.bits()), x.defined());
}

BigInterval increasing(MpfrFunction function, const BigInterval& x) { return image(function, x, x.lower(), x.upper()); }
BigInterval decreasing(MpfrFunction function, const BigInterval& x) { return image(function, x, x.upper(), x.lower()); }

BigInterval unit_range(const BigInterval& x) { return BigInterval::between(-1, 1, x.bits()).with_defined(x.defined()); }

// The part of x in [-1, 1], defined only if that is all of it.
std::optional<BigInterval> within_unit_range(const BigInterval& x) {
  const BigInterval range = unit_range(x);
  const auto part = intersect(x, range);
  if (!part) return {};
  return part->with_defined(x.defined() && is_subset(x, range));
}

// Where an angle lies among the multiples k pi/2.
struct QuarterTurns {
  std::array<bool, 4> may_contain{};  // by k mod 4
  std::size_t next = 0;               // k mod 4 for the first multiple that may be at or above the lower end
};

// Nothing if the angle is unbounded or too large to reduce.
std::optional<QuarterTurns> quarter_turns(const BigInterval& x) {
  const long exponent = std::max({detail::exponent_of(x.lower()), detail::exponent_of(x.upper()), 0L});
  if (!x.is_finite() || exponent > max_angle_exponent) return {};
  QuarterTurns turns;
  if (is_point(x)) return turns;  // nothing lies between its ends
  const int bits = std::min(x.bits() + static_cast<int>(exponent) + guard_bits, BigInterval::max_bits);
  const BigInterval quarters = x * BigInterval::exactly(2) / BigInterval::pi(bits);
  mpz_t multiple;
  mpz_init(multiple);
  mpfr_get_z(multiple, MpfrView(quarters.lower()), MPFR_RNDU);
  turns.next = mpz_fdiv_ui(multiple, 4);
  for (std::size_t step = 0; step < 4 && mpfr_cmp_z(MpfrView(quarters.upper()), multiple) >= 0; ++step) {
    turns.may_contain[(turns.next + step) % 4] = true;
    mpz_add_ui(multiple, multiple, 1);
  }
  mpz_clear(multiple);
  return turns;
}

// A function that is 1 at the multiples k pi/2 with k = crest mod 4, -1 two further on, and monotone between them.
BigInterval wave(MpfrFunction function, const BigInterval& x, std::size_t crest) {
  const auto turns = quarter_turns(x);
  if (!turns) return unit_range(x);
  const bool has_crest = turns->may_contain[crest], has_trough = turns->may_contain[crest + 2];
  if (has_crest && has_trough) return unit_range(x);
  if (has_crest || has_trough) {
    const BigInterval at_ends = hull(increasing(function, lower_end(x)), increasing(function, upper_end(x)));
    return hull(at_ends, BigInterval::exactly(has_crest ? 1 : -1));
  }
  const bool crest_comes_first = turns->next == crest || (turns->next + 1) % 4 == crest;
  return crest_comes_first ? increasing(function, x) : decreasing(function, x);
}

}  // namespace

BigInterval exp(const BigInterval& x) { return increasing(mpfr_exp, x); }
BigInterval atan(const BigInterval& x) { return increasing(mpfr_atan, x); }
BigInterval sinh(const BigInterval& x) { return increasing(mpfr_sinh, x); }
BigInterval cosh(const BigInterval& x) { return increasing(mpfr_cosh, abs(x)); }
BigInterval tanh(const BigInterval& x) { return increasing(mpfr_tanh, x); }
BigInterval sin(const BigInterval& x) { return wave(mpfr_sin, x, 1); }
BigInterval cos(const BigInterval& x) { return wave(mpfr_cos, x, 0); }

BigInterval log(const BigInterval& x) {
  if (certainly_nonpositive(x)) return BigInterval::undefined(x.bits());
  if (certainly_positive(x)) return increasing(mpfr_log, x);
  return image(mpfr_log, x, BigFloat(), x.upper()).with_defined(false);
}

BigInterval tan(const BigInterval& x) {
  const auto turns = quarter_turns(x);
  if (!turns || turns->may_contain[1] || turns->may_contain[3]) return BigInterval::undefined(x.bits());
  return increasing(mpfr_tan, x);
}

BigInterval asin(const BigInterval& x) {
  const auto part = within_unit_range(x);
  return part ? increasing(mpfr_asin, *part) : BigInterval::undefined(x.bits());
}

BigInterval acos(const BigInterval& x) {
  const auto part = within_unit_range(x);
  return part ? decreasing(mpfr_acos, *part) : BigInterval::undefined(x.bits());
}

// x^y is monotone in each operand, so its extremes are at the corners, where MPFR gives the limits: 0^0 = inf^0 = 1.
BigInterval pow(const BigInterval& x, const BigInterval& y) {
  const int bits = std::max(x.bits(), y.bits());
  if (certainly_negative(x) || (certainly_nonpositive(x) && certainly_nonpositive(y))) {
    return BigInterval::undefined(bits);
  }
  const bool in_domain = certainly_positive(x) || (certainly_nonnegative(x) && certainly_positive(y));
  const bool defined = in_domain && x.defined() && y.defined();
  if (certainly_nonpositive(x)) return BigInterval::exactly(0, bits).with_defined(defined);
  const auto corner = [&](const BigFloat& base, const BigFloat& exponent) {
    return around_value(bits, defined, [&](mpfr_ptr result) {
      return mpfr_pow(result, MpfrView(base), MpfrView(exponent), MPFR_RNDD);
    });
  };
  const auto edge = [&](const BigFloat& base) {
    return is_point(y) ? corner(base, y.lower()) : hull(corner(base, y.lower()), corner(base, y.upper()));
  };
  // A corner may be infinite, but not all of them: they enclose the finite values inside.
  return is_point(x) ? edge(x.upper()) : hull(edge(certainly_positive(x) ? x.lower() : BigFloat()), edge(x.upper()));
}

}  // namespace basin
