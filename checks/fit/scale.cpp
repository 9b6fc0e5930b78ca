#include "checks/fit/scale.hpp"

#include <cmath>

namespace basin {

Rational split(const Rational& low, const Rational& high) {
  if (high.sign() <= 0) return -split(-high, -low);
  if (low.sign() < 0) return 0;
  if (low.is_zero() && high > 16) return 1;
  if (low.is_zero() && high < Rational(1, 64)) return shortest_decimal_between(high / 256, high / 32);
  const double geometric = std::sqrt(low.to_double()) * std::sqrt(high.to_double());
  if (high > 16 * low && std::isnormal(geometric))
    return shortest_decimal_between(Rational::from_double(geometric / 2), Rational::from_double(geometric * 2));
  return shortest_decimal_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5);
}

}  // namespace basin
