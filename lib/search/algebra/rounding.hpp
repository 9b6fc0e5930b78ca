// Guesses the rational number that a double stands for.
#pragma once

#include <cmath>
#include <optional>

#include "number/rational.hpp"

namespace basin {

/// The simplest fraction within `tolerance` of a finite value.
[[nodiscard]] inline Rational simplest_near(double value, double tolerance) {
  return simplest_between(Rational::from_double(value - tolerance), Rational::from_double(value + tolerance));
}

/// A fraction that is much closer to the value than its denominator would explain by chance.
[[nodiscard]] inline std::optional<Rational> recognise_rational(double value) {
  if (!std::isfinite(value)) return std::nullopt;
  for (const double tolerance : {1e-6, 1e-8, 1e-10, 1e-4}) {
    const Rational fraction = simplest_near(value, tolerance);
    if (square(fraction.denominator()).to_double() * tolerance < 0.01) return fraction;
  }
  return std::nullopt;
}

/// Simple fractions a and b with value = a + b sqrt(radicand). A radicand of 0 allows only b = 0.
[[nodiscard]] inline std::optional<std::pair<Rational, Rational>> recognise_surd(double value, double radicand) {
  for (int denominator = 1; denominator <= 24 && radicand > 0; ++denominator) {
    for (int multiple = -3 * denominator; multiple <= 3 * denominator; ++multiple) {
      const double rest = value * denominator - multiple * std::sqrt(radicand);
      if (!(std::abs(rest - std::round(rest)) < 1e-6)) continue;
      return std::pair(Rational::from_double(std::round(rest)) / denominator, Rational(multiple, denominator));
    }
  }
  const std::optional<Rational> fraction = recognise_rational(value);
  return fraction ? std::optional(std::pair(*fraction, Rational())) : std::nullopt;
}

}  // namespace basin
