// The algebraic operations of Interval and BigInterval. Boost.Interval finds the bounds; these rules keep it away from
// the inputs where it would answer "empty", and track definedness, which it does not.
//
// `Kind` gives the types `Value` (ours) and `Bounds` (Boost's), and `close`, which makes a Value for given operands.
#pragma once

#include <boost/numeric/interval/arith.hpp>
#include <boost/numeric/interval/arith2.hpp>
#include <boost/numeric/interval/interval.hpp>
#include <boost/numeric/interval/policies.hpp>
#include <boost/numeric/interval/utility.hpp>
#include <limits>
#include <stdexcept>

namespace basin::detail {

/// Boost's checking policy for intervals that are never empty or NaN.
template <class End, End (*Infinity)(int)>
struct NeverEmpty {
  static End pos_inf() { return Infinity(1); }
  static End neg_inf() { return Infinity(-1); }
  static bool is_nan(const End&) { return false; }
  static bool is_empty(const End&, const End&) { return false; }
  [[noreturn]] static End empty_lower() { throw std::logic_error("an empty interval"); }
  [[noreturn]] static End empty_upper() { empty_lower(); }
};

template <class Kind>
struct IntervalRules {
  using Value = typename Kind::Value;
  using Bounds = typename Kind::Bounds;
  using End = typename Bounds::base_type;

  static Bounds open(const Value& x) { return Bounds(x.lower(), x.upper(), true); }
  static bool excludes_zero(const Value& x) { return certainly_positive(x) || certainly_negative(x); }

  static Value result(const Bounds& bounds, const Value& x, const Value& y, bool defined = true) {
    return Kind::close(bounds, defined && x.defined() && y.defined(), x, y);
  }
  static Value result(const Bounds& bounds, const Value& x, bool defined = true) {
    return result(bounds, x, x, defined);
  }

  static Value negate(const Value& x) { return result(-open(x), x); }
  static Value add(const Value& x, const Value& y) { return result(open(x) + open(y), x, y); }
  static Value subtract(const Value& x, const Value& y) { return result(open(x) - open(y), x, y); }
  static Value multiply(const Value& x, const Value& y) { return result(open(x) * open(y), x, y); }

  static Value divide(const Value& x, const Value& y) {
    if (certainly_zero(y)) return result(Bounds::whole(), x, y, false);
    if (excludes_zero(y)) return result(open(x) / open(y), x, y);
    // Boost gives the whole line for [-1, 0] / [0, 1], but is tight for [0, 1] / [0, 1].
    return result(certainly_nonpositive(x) ? -(-open(x) / open(y)) : open(x) / open(y), x, y, false);
  }

  static Value square(const Value& x) { return result(boost::numeric::square(open(x)), x); }

  // Inverting first keeps an underflow of x^n from looking like a pole.
  static Value power(const Value& x, int exponent) {
    if (exponent == 0) return result(Bounds(End(1), End(1), true), x);
    if (exponent > 0) return result(boost::numeric::pow(open(x), exponent), x);
    if (certainly_zero(x)) return result(Bounds::whole(), x, false);
    if (exponent == std::numeric_limits<int>::min()) return square(power(x, exponent / 2));
    return power(divide(power(x, 0), exponent % 2 == 0 ? abs(x) : x), -exponent);
  }

  static Value sqrt(const Value& x) {
    if (certainly_negative(x)) return result(Bounds::whole(), x, false);
    return result(boost::numeric::sqrt(open(x)), x, certainly_nonnegative(x));
  }

  static Value abs(const Value& x) { return result(boost::numeric::abs(open(x)), x); }
  static Value max(const Value& x, const Value& y) { return result(boost::numeric::max(open(x), open(y)), x, y); }
  static Value min(const Value& x, const Value& y) { return result(boost::numeric::min(open(x), open(y)), x, y); }

  static Value sign(const Value& t, const Value& at_zero) {
    const Bounds plus(End(1), End(1), true);
    if (excludes_zero(t)) return result(certainly_positive(t) ? plus : -plus, t, at_zero);
    Bounds values = open(at_zero);
    if (!certainly_nonpositive(t)) values = boost::numeric::hull(values, plus);
    if (!certainly_nonnegative(t)) values = boost::numeric::hull(values, -plus);
    return result(values, t, at_zero);
  }

  static Value jump(const Value& t) { return result(Bounds(End(0), End(0), true), t, excludes_zero(t)); }
};

}  // namespace basin::detail
