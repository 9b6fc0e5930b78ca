// A batch of intervals on the widest SIMD unit of the running machine, one box per lane.
// The operations and the inclusion rule are those of number/interval.hpp, lane by lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "number/interval.hpp"

namespace basin {

/// Like a double, `Lanes x;` is uninitialised and `Lanes x{};` is 0. Give every lane a value before computing.
struct alignas(64) Lanes {
  static constexpr int width = 32;

  [[nodiscard]] static Lanes broadcast(const Interval& x);

  void set(std::size_t lane, const Interval& x) {
    negated_lowers[lane] = -x.lower();
    uppers[lane] = x.upper();
    undefined[lane] = x.defined() ? 0 : 1;
  }
  [[nodiscard]] Interval get(std::size_t lane) const {
    return Interval::unchecked(lower(lane), upper(lane), defined(lane));
  }
  [[nodiscard]] double lower(std::size_t lane) const { return -negated_lowers[lane]; }
  [[nodiscard]] double upper(std::size_t lane) const { return uppers[lane]; }
  [[nodiscard]] bool defined(std::size_t lane) const { return undefined[lane] == 0; }
  /// Whether every lane is.
  [[nodiscard]] bool defined() const;

  // With the lower end negated, rounding upward moves both ends outward.
  double negated_lowers[width];
  double uppers[width];
  std::uint8_t undefined[width];
};

// All of these need an UpwardRounding in scope on this thread.

[[nodiscard]] Lanes operator-(const Lanes& x);
[[nodiscard]] Lanes operator+(const Lanes& x, const Lanes& y);
[[nodiscard]] Lanes operator-(const Lanes& x, const Lanes& y);
[[nodiscard]] Lanes operator*(const Lanes& x, const Lanes& y);
[[nodiscard]] Lanes operator/(const Lanes& x, const Lanes& y);
inline Lanes& operator+=(Lanes& x, const Lanes& y) { return x = x + y; }
inline Lanes& operator-=(Lanes& x, const Lanes& y) { return x = x - y; }
inline Lanes& operator*=(Lanes& x, const Lanes& y) { return x = x * y; }

[[nodiscard]] Lanes square(const Lanes& x);
[[nodiscard]] Lanes pow(const Lanes& x, int exponent);
template <std::floating_point Real>
Lanes pow(const Lanes&, Real) = delete;
[[nodiscard]] Lanes pow(const Lanes& x, const Lanes& y);
[[nodiscard]] Lanes sqrt(const Lanes& x);
[[nodiscard]] Lanes exp(const Lanes& x);
[[nodiscard]] Lanes log(const Lanes& x);
[[nodiscard]] Lanes sin(const Lanes& x);
[[nodiscard]] Lanes cos(const Lanes& x);
[[nodiscard]] Lanes tan(const Lanes& x);
[[nodiscard]] Lanes asin(const Lanes& x);
[[nodiscard]] Lanes acos(const Lanes& x);
[[nodiscard]] Lanes atan(const Lanes& x);
[[nodiscard]] Lanes sinh(const Lanes& x);
[[nodiscard]] Lanes cosh(const Lanes& x);
[[nodiscard]] Lanes tanh(const Lanes& x);
[[nodiscard]] Lanes abs(const Lanes& x);
[[nodiscard]] Lanes max(const Lanes& x, const Lanes& y);
[[nodiscard]] Lanes min(const Lanes& x, const Lanes& y);
[[nodiscard]] Lanes sign(const Lanes& t, const Lanes& at_zero);
[[nodiscard]] Lanes jump(const Lanes& t);
[[nodiscard]] Lanes hull(const Lanes& x, const Lanes& y);

}  // namespace basin
