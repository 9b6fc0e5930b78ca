// Dual numbers, nested for higher derivatives, and the language's functions of one number.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>

#include "differential/oracle/real.hpp"

namespace basin::oracle {

/// A derivative was asked for where a formula changes, or at the end of a domain.
struct Kink : Unknown {};

/// `value + slope * e` for the infinitesimal e of `level`. Both parts have lower levels, and level 0 is a plain number.
class Dual {
 public:
  Dual(Real real = {}) : real_(std::move(real)) {}
  Dual(int number) : real_(Rational(number)) {}
  Dual(int level, const Dual& value, const Dual& slope)
      : real_(value.real_), level_(level), parts_(std::make_shared<std::pair<Dual, Dual>>(value, slope)) {}

  [[nodiscard]] const Real& real() const { return real_; }
  [[nodiscard]] int sign() const { return real_.sign(); }
  [[nodiscard]] int level() const { return level_; }
  [[nodiscard]] Dual value(int level) const { return level == level_ ? parts_->first : *this; }
  [[nodiscard]] Dual slope(int level) const { return level == level_ ? parts_->second : 0; }

 private:
  Real real_;
  int level_ = 0;
  std::shared_ptr<const std::pair<Dual, Dual>> parts_;
};

using Number = const Dual&;

inline Dual operator+(Number a, Number b) {
  const int e = std::max(a.level(), b.level());
  if (e == 0) return combine(a.real(), b.real(), std::plus());
  return {e, a.value(e) + b.value(e), a.slope(e) + b.slope(e)};
}

inline Dual operator*(Number a, Number b) {
  const int e = std::max(a.level(), b.level());
  if (e == 0) return combine(a.real(), b.real(), std::multiplies());
  return {e, a.value(e) * b.value(e), a.slope(e) * b.value(e) + a.value(e) * b.slope(e)};
}

inline Dual operator-(Number a) { return -1 * a; }
inline Dual operator-(Number a, Number b) { return a + -b; }

inline Dual operator/(Number a, Number b) {
  if (b.sign() == 0) throw NoValue();
  const int e = std::max(a.level(), b.level());
  if (e == 0) return combine(a.real(), b.real(), std::divides());
  const Dual quotient = a.value(e) / b.value(e);
  return {e, quotient, (a.slope(e) - quotient * b.slope(e)) / b.value(e)};
}

inline Dual maximum(Number a, Number b) {
  if (a.level() + b.level() == 0) return combine(a.real(), b.real(), [](auto s, auto t) { return max(s, t); });
  const int side = (a - b).sign();
  if (side == 0) throw Kink();
  return side > 0 ? a : b;
}

inline Dual minimum(Number a, Number b) { return -maximum(-a, -b); }

/// The chain rule.
inline Dual lift(Number x, BigInterval (*function)(const BigInterval&), Dual (*derivative)(Number)) {
  const int e = x.level();
  if (e == 0) return Real(function(x.real().range()));
  return {e, lift(x.value(e), function, derivative), derivative(x.value(e)) * x.slope(e)};
}

/// Gives `x` back if `room`, its distance from the end of a closed domain, admits it.
inline Dual within(Number x, Number room) {
  if (room.sign() < 0) throw NoValue();
  if (room.sign() == 0 && x.level() > 0) throw Kink();
  return x;
}

inline Dual exponential(Number x) { return lift(x, exp, exponential); }
inline Dual cosine(Number x);
inline Dual sine(Number x) { return lift(x, sin, cosine); }
inline Dual cosine(Number x) {
  return lift(x, cos, [](Number t) { return -sine(t); });
}

inline Dual logarithm(Number x) {
  if (x.sign() <= 0) throw NoValue();
  return lift(x, log, [](Number t) { return 1 / t; });
}

inline Dual root(Number x) {
  const int e = within(x, x).level();
  if (e > 0) return {e, root(x.value(e)), x.slope(e) / (2 * root(x.value(e)))};
  const auto exact = x.real().is_exact() ? exact_root(x.real().rational(), 2) : std::nullopt;
  return exact ? Real(*exact) : Real(sqrt(x.real().range()));
}

inline Dual whole_power(Number x, int exponent) {
  return exponent < 0 ? 1 / whole_power(x, -exponent) : exponent == 0 ? 1 : x * whole_power(x, exponent - 1);
}

inline Dual real_power(Number x, Number exponent) {
  if (within(x, x).sign() > 0) return exponential(exponent * logarithm(x));
  if (exponent.sign() <= 0) throw NoValue();
  if (exponent.level() > 0) throw Kink();
  return 0;
}

// clang-format off
inline const std::map<std::string, Dual (*)(Number)> elementwise_functions = {
    {"negative", [](Number x) { return -x; }},
    {"abs", [](Number x) { return maximum(x, -x); }},
    {"relu", [](Number x) { return maximum(x, 0); }},
    {"sqrt", root}, {"exp", exponential}, {"log", logarithm}, {"sin", sine}, {"cos", cosine},
    {"log2", [](Number x) { return logarithm(x) / logarithm(2); }},
    {"log10", [](Number x) { return logarithm(x) / logarithm(10); }},
    {"tan", [](Number x) { return sine(x) / cosine(x); }},
    {"asin", [](Number x) { return lift(within(x, 1 - x * x), asin, [](Number t) { return 1 / root(1 - t * t); }); }},
    {"acos", [](Number x) { return lift(within(x, 1 - x * x), acos, [](Number t) { return -1 / root(1 - t * t); }); }},
    {"atan", [](Number x) { return lift(x, atan, [](Number t) { return 1 / (1 + t * t); }); }},
    {"sinh", [](Number x) { return (exponential(x) - exponential(-x)) / 2; }},
    {"cosh", [](Number x) { return (exponential(x) + exponential(-x)) / 2; }},
    {"tanh", [](Number x) { return 1 - 2 / (1 + exponential(2 * x)); }},
    {"sigmoid", [](Number x) { return 1 / (1 + exponential(-x)); }},
    {"softplus", [](Number x) { return logarithm(1 + exponential(x)); }},
};
// clang-format on

}  // namespace basin::oracle
