// The algebraic operations and the conversions of Interval. Its elementary functions are in lanes.cpp.
#include "number/interval.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ostream>

#include "number/big_interval.hpp"
#include "number/detail/barrier.hpp"
#include "number/detail/interval_rules.hpp"

namespace basin {
namespace {

using detail::opaque;

constexpr double largest = std::numeric_limits<double>::max();

// Boost's rounding policy for a thread that rounds upward: down(a op b) is -up(-(a op b)). Its own policies let the
// optimiser fold constants and reuse results rounded to nearest, so here every input and output passes a barrier.
struct BarrierRounding {
  using unprotected_rounding = BarrierRounding;

  BarrierRounding() { detail::require_upward_rounding(); }

  static double add_up(double x, double y) { return opaque(opaque(x) + opaque(y)); }
  static double mul_up(double x, double y) { return opaque(opaque(x) * opaque(y)); }
  static double div_up(double x, double y) { return opaque(opaque(x) / opaque(y)); }
  static double sub_up(double x, double y) { return add_up(x, -y); }
  static double sqrt_up(double x) { return opaque(std::sqrt(opaque(x))); }
  static double add_down(double x, double y) { return -add_up(-x, -y); }
  static double sub_down(double x, double y) { return -add_up(-x, y); }
  static double mul_down(double x, double y) { return -mul_up(-x, y); }
  static double div_down(double x, double y) { return -div_up(-x, y); }
  static double sqrt_down(double x) {
    const double root = sqrt_up(x);
    return mul_up(root, root) == x ? root : mul_down(root, 1 - 0x1p-53);  // the double just below
  }
};

double infinite_end(int sign) { return sign * std::numeric_limits<double>::infinity(); }

struct OverDouble {
  using Value = Interval;
  using Bounds = boost::numeric::interval<
      double, boost::numeric::interval_lib::policies<BarrierRounding, detail::NeverEmpty<double, infinite_end>>>;

  static Interval close(const Bounds& bounds, bool defined, const Interval&, const Interval&) {
    return Interval::unchecked(bounds.lower(), bounds.upper(), defined);
  }
};

using Rules = detail::IntervalRules<OverDouble>;

// An integer that orders doubles as their values do, even under denormals-are-zero, which comparisons obey.
std::int64_t rank(double x) {
  const auto bits = std::bit_cast<std::int64_t>(x);
  return bits < 0 ? std::numeric_limits<std::int64_t>::min() - bits : bits;
}

double lesser(double x, double y) { return rank(x) < rank(y) ? x : y; }
double greater(double x, double y) { return rank(x) < rank(y) ? y : x; }

// For sums of the ends and their halves. A guard costs more than they do, and is needless on a thread that already
// rounds upward, unless an end is so small that flushing to zero could matter.
template <class Sums>
double rounded_upward(const Interval& x, const Sums& sums) {
  const auto is_tiny = [](double end) { return rank(end) != 0 && std::abs(end) < 0x1p-900; };
  if (detail::rounds_upward() && !is_tiny(x.lower()) && !is_tiny(x.upper())) return sums();
  const UpwardRounding rounding;
  return sums();
}

std::optional<Rational> exact(double end) {
  if (std::isinf(end)) return {};
  return Rational::from_double(end);
}

// Numerator and denominator, if both are doubles.
std::optional<std::pair<double, double>> as_quotient(const Rational& x) {
  constexpr std::int64_t limit = std::int64_t{1} << 53;
  if (x.bit_size() > 108) return {};
  const auto top = x.numerator().to_integer(), bottom = x.denominator().to_integer();
  if (!top || !bottom || *top < -limit || *top > limit || *bottom > limit) return {};
  return std::pair(static_cast<double>(*top), static_cast<double>(*bottom));
}

}  // namespace

void Interval::reject_ends() { throw std::domain_error("no real number lies between the ends of an interval"); }

Interval Interval::enclosing(const Rational& value) {
  const auto quotient = as_quotient(value);
  if (!quotient) return BigInterval::enclosing(value, BigInterval::min_bits).to_interval();
  const auto [top, bottom] = *quotient;
  if (bottom == 1) return exactly(top);
  const UpwardRounding rounding;
  return exactly(top) / exactly(bottom);
}

Interval Interval::enclosing(const Rational& lower, const Rational& upper) {
  if (lower > upper) reject_ends();
  return {enclosing(lower).lower(), enclosing(upper).upper(), true};
}

Interval Interval::pi() { return {0x1.921fb54442d18p+1, 0x1.921fb54442d19p+1, true}; }

double Interval::midpoint() const {
  if (!is_finite()) return lesser(greater(0, lower_), upper_);
  return rounded_upward(*this, [this] {
    return lesser(BarrierRounding::add_up(BarrierRounding::mul_up(lower_, 0.5), BarrierRounding::mul_up(upper_, 0.5)),
                  upper_);
  });
}

double Interval::radius() const {
  return rounded_upward(*this, [this] {
    const double middle = midpoint();
    return greater(BarrierRounding::sub_up(middle, lower_), BarrierRounding::sub_up(upper_, middle));
  });
}

double Interval::magnitude() const { return greater(std::abs(lower_), std::abs(upper_)); }
std::optional<Rational> Interval::exact_lower() const { return exact(lower_); }
std::optional<Rational> Interval::exact_upper() const { return exact(upper_); }

Interval operator-(const Interval& x) { return Rules::negate(x); }
Interval operator+(const Interval& x, const Interval& y) { return Rules::add(x, y); }
Interval operator-(const Interval& x, const Interval& y) { return Rules::subtract(x, y); }
Interval operator*(const Interval& x, const Interval& y) { return Rules::multiply(x, y); }
Interval operator/(const Interval& x, const Interval& y) { return Rules::divide(x, y); }
Interval square(const Interval& x) { return Rules::square(x); }
Interval pow(const Interval& x, int exponent) { return Rules::power(x, exponent); }
Interval sqrt(const Interval& x) { return Rules::sqrt(x); }
Interval abs(const Interval& x) { return Rules::abs(x); }
Interval max(const Interval& x, const Interval& y) { return Rules::max(x, y); }
Interval min(const Interval& x, const Interval& y) { return Rules::min(x, y); }
Interval sign(const Interval& t, const Interval& at_zero) { return Rules::sign(t, at_zero); }
Interval jump(const Interval& t) { return Rules::jump(t); }

Interval lower_end(const Interval& x) {
  return Interval::unchecked(x.lower(), greater(x.lower(), -largest), x.defined());
}
Interval upper_end(const Interval& x) { return -lower_end(-x); }
Interval centre(const Interval& x) { return Interval::exactly(x.midpoint()).with_defined(x.defined()); }

Interval hull(const Interval& x, const Interval& y) {
  return Interval::unchecked(lesser(x.lower(), y.lower()), greater(x.upper(), y.upper()), x.defined() && y.defined());
}

std::optional<Interval> intersect(const Interval& x, const Interval& y) {
  const double lower = greater(x.lower(), y.lower()), upper = lesser(x.upper(), y.upper());
  if (rank(lower) > rank(upper)) return {};
  return Interval::unchecked(lower, upper, x.defined() && y.defined());
}

bool contains(const Interval& x, const Rational& value) { return is_subset(Interval::enclosing(value), x); }

bool is_subset(const Interval& inner, const Interval& outer) {
  return rank(outer.lower()) <= rank(inner.lower()) && rank(inner.upper()) <= rank(outer.upper());
}

bool certainly_positive(const Interval& x) { return rank(x.lower()) > 0; }
bool certainly_negative(const Interval& x) { return rank(x.upper()) < 0; }
bool certainly_nonnegative(const Interval& x) { return rank(x.lower()) >= 0; }
bool certainly_nonpositive(const Interval& x) { return rank(x.upper()) <= 0; }
bool certainly_zero(const Interval& x) { return certainly_nonnegative(x) && certainly_nonpositive(x); }

std::pair<std::string, std::string> to_strings(const Interval& x, int digits) {
  return to_strings(BigInterval::from(x, BigInterval::min_bits), digits);
}

std::ostream& operator<<(std::ostream& stream, const Interval& x) {
  return stream << BigInterval::from(x, BigInterval::min_bits);
}

}  // namespace basin
