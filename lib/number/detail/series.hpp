// The Taylor coefficients of the SIMD kernels, lowest order first. Each is one division of exact integers.
#pragma once

#include <array>
#include <cstddef>

namespace basin::detail {

/// Up to here the kernels reduce an angle themselves.
inline constexpr double max_reduced_angle = 0x1p20;

// sign^(j + 1) / (first + j step)!. Factorials up to 22! are doubles.
template <std::size_t count>
consteval std::array<double, count> factorial_series(int first, int step, double sign) {
  std::array<double, count> coefficients{};
  double numerator = 1, factorial = 1;
  int factor = 1, order = first;
  for (double& coefficient : coefficients) {
    while (factor < order) factorial *= ++factor;
    numerator *= sign;
    coefficient = numerator / factorial;
    order += step;
  }
  return coefficients;
}

// numerator sign^(j + 1) / (2 j + 3).
template <std::size_t count>
consteval std::array<double, count> odd_series(double numerator, double sign) {
  std::array<double, count> coefficients{};
  double odd = 1;
  for (double& coefficient : coefficients) coefficient = (numerator *= sign) / (odd += 2);
  return coefficients;
}

/// (e^r - 1 - r) / r^2, in powers of r.
inline constexpr auto exp_series = factorial_series<13>(2, 1, 1);
/// (sin r - r) / r^3, in powers of r^2.
inline constexpr auto sin_series = factorial_series<8>(3, 2, -1);
/// (cos r - 1) / r^2, in powers of r^2.
inline constexpr auto cos_series = factorial_series<9>(2, 2, -1);
/// (2 atanh s - 2 s) / s^3, in powers of s^2.
inline constexpr auto atanh_series = odd_series<11>(2, 1);
/// (atan t - t) / t^3, in powers of t^2.
inline constexpr auto atan_series = odd_series<21>(1, -1);

}  // namespace basin::detail
