// Seeded inputs for the tests of numbers.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <random>

#include "number/interval.hpp"

namespace basin::testing {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// BASIN_TRIALS=100 makes every property test a hundred times as long.
inline int scaled_trials(int count) {
  const char* factor = std::getenv("BASIN_TRIALS");
  return factor == nullptr ? count : count * std::max(1, std::atoi(factor));
}

inline bool same(const Interval& x, const Interval& y) {
  return x.lower() == y.lower() && x.upper() == y.upper() && x.defined() == y.defined();
}

class Sampler {
 public:
  int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }

  /// Favours zeros, subnormal and huge values, and the places where the reduction of an argument changes.
  double number() {
    const NearestRounding rounding;
    double x = magnitude();
    for (int step = below(4) - 1; step > 0; --step) x = std::nextafter(x, below(2) == 0 ? 0 : 1e308);
    return below(2) == 0 ? x : -x;
  }

  Interval interval() {
    const double a = number(), b = below(2) == 0 ? number() : std::min(a + std::ldexp(unit(), 3 - below(8)), 1e308);
    return Interval::between(below(10) == 0 ? -infinity : std::min(a, b), below(10) == 0 ? infinity : std::max(a, b));
  }

  double member(const Interval& x) {
    const double lower = lower_end(x).upper(), upper = upper_end(x).lower(), share = unit();
    const std::array choices = {lower, upper, 0.0, number(), lower * share + upper * (1 - share), x.midpoint()};
    return std::clamp(choices[static_cast<std::size_t>(below(6))], lower, upper);
  }

  /// Favours parts near 2^63, where machine integers overflow.
  Rational rational() {
    const auto part = [&] {
      const Rational size = below(3) == 0 ? ldexp(Rational(1), 62 + below(3)) : Rational(engine_() >> below(64));
      return size + below(3) - 1;
    };
    const Rational top = below(2) == 0 ? part() : -part();
    return below(3) == 0 ? top : top / max(part(), 1);
  }

 private:
  double unit() { return std::ldexp(static_cast<double>(engine_() >> 11), -53); }

  double magnitude() {
    static constexpr std::array special = {
        0.4142,           2.4142, 0.0,    0.0,    1.0,    0.5,       2.0,       20.0,
        709.782712893384, 710.5,  745.13, 0x1p20, 1e-160, 0x1p-1074, 0x1p-1022, 0x1.fffffffffffffp1023};
    switch (below(9)) {
      case 0:
        return special[static_cast<std::size_t>(below(special.size()))];
      case 1:
        return std::ldexp(unit(), below(2098) - 1074);
      case 2:
        return below(1 << below(22)) * 0.7853981633974483;
      case 3:
        return below(1 << below(13)) * 0.17328679513998632;
      case 4:
        return std::ldexp(1.4142135623730951, below(9) - 4);
      case 5:
        return 1 + std::ldexp(unit() - 0.5, -below(53));
      case 6:
        return std::ldexp(unit(), below(60) - 36);
      default:
        return 4 * unit();
    }
  }

  std::mt19937_64 engine_{1788};
};

}  // namespace basin::testing
