// Makes the constants of each number type, so that a rule is written once for all of them.
#pragma once

#include <vector>

#include "expr/implicit.hpp"
#include "number/big_interval.hpp"
#include "number/interval.hpp"

namespace basin {

template <class T>
struct Arithmetic;

/// For the search only.
template <>
struct Arithmetic<double> {
  using Number = double;
  [[nodiscard]] static double from(const Rational& value) { return value.to_double(); }
  [[nodiscard]] static double exactly(double value) { return value; }
  [[nodiscard]] static double pi() { return Interval::pi().midpoint(); }
  [[nodiscard]] static std::vector<double> from(const Implicit& implicit) {
    std::vector<double> values;
    for (const Interval& value : implicit.enclose()) values.push_back(value.midpoint());
    return values;
  }
};

template <>
struct Arithmetic<Interval> {
  using Number = Interval;
  [[nodiscard]] static Interval from(const Rational& value) { return Interval::enclosing(value); }
  [[nodiscard]] static Interval from(const Interval& value) { return value; }
  [[nodiscard]] static Interval exactly(double value) { return Interval::exactly(value); }
  [[nodiscard]] static Interval pi() { return Interval::pi(); }
  [[nodiscard]] static std::vector<Interval> from(const Implicit& implicit) { return implicit.enclose(); }
};

template <>
struct Arithmetic<BigInterval> {
  using Number = BigInterval;
  int bits = 128;
  [[nodiscard]] BigInterval from(const Rational& value) const { return BigInterval::enclosing(value, bits); }
  [[nodiscard]] BigInterval from(const Interval& value) const { return BigInterval::from(value, bits); }
  [[nodiscard]] BigInterval exactly(double value) const { return BigInterval::exactly(value, bits); }
  [[nodiscard]] BigInterval pi() const { return BigInterval::pi(bits); }
  [[nodiscard]] std::vector<BigInterval> from(const Implicit& implicit) const { return implicit.enclose(bits); }
};

/// Which intervals to use: doubles if `bits` is 0, otherwise multiprecision.
struct Precision {
  static constexpr int max_bits = 1 << 16;
  int bits = 0;
};

/// Calls `function(Arithmetic<T>)` for the interval type that `precision` names, with the rounding that it needs.
template <class Function>
auto with_arithmetic(Precision precision, Function function) {
  if (precision.bits != 0) return function(Arithmetic<BigInterval>{precision.bits});
  const UpwardRounding rounding;
  return function(Arithmetic<Interval>{});
}

}  // namespace basin
