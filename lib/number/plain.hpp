// The operations of number/interval.hpp on plain doubles, for the untrusted search. NaN stands for "undefined".
// Division is the built-in one, so x / 0 may be infinite instead: test results with std::isfinite.
#pragma once

#include <cmath>
#include <limits>

namespace basin {

using std::abs;
using std::acos;
using std::asin;
using std::atan;
using std::cos;
using std::cosh;
using std::exp;
using std::sin;
using std::sinh;
using std::sqrt;
using std::tan;
using std::tanh;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

[[nodiscard]] inline double square(double x) { return x * x; }

[[nodiscard]] inline double pow(double x, int exponent) {
  if (std::isnan(x) || (x == 0 && exponent < 0)) return not_a_number;
  double result = 1;
  for (int rest = exponent; rest != 0; rest /= 2, x *= x) {
    if (rest % 2 != 0) result *= x;
  }
  return exponent < 0 ? 1 / result : result;
}

[[nodiscard]] inline double pow(double x, double y) {
  return (x > 0 && !std::isnan(y)) || (x == 0 && y > 0) ? std::pow(x, y) : not_a_number;
}

[[nodiscard]] inline double log(double x) { return x > 0 ? std::log(x) : not_a_number; }
[[nodiscard]] inline double max(double x, double y) { return x > y || std::isnan(x) ? x : y; }
[[nodiscard]] inline double min(double x, double y) { return x < y || std::isnan(x) ? x : y; }

[[nodiscard]] inline double sign(double t, double at_zero) {
  if (std::isnan(t) || std::isnan(at_zero)) return not_a_number;
  return t == 0 ? at_zero : std::copysign(1.0, t);
}

[[nodiscard]] inline double jump(double t) { return t > 0 || t < 0 ? 0 : not_a_number; }

}  // namespace basin
