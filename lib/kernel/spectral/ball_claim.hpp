// Recognises sharpness, on a ball or a box, of a sum over rows of w |r(a'z)| + s(a'z) with smooth r and s.
#pragma once

#include "kernel/spectral/absolute_sum.hpp"

namespace basin::spectral {

/// With h = z - p, the goal's last literal denies that
///   constant + (f(z) - f(p), or <v, h> for a subgradient v at z) + curvature |h|^2 >= steepness |h|.
struct BallClaim {
  Frame frame;
  bool is_of_subgradients = false;
  Ridge smooth;  ///< s
  Expr values;   ///< f(z) as written, or 0 for subgradients
  Expr residual, weights;
  Expr constant, curvature, steepness;
};

/// Throws Rejected unless the goal has that form.
[[nodiscard]] BallClaim ball_claim_of(const Goal& goal);

/// Encloses r(a'p) for each row.
template <class T>
[[nodiscard]] std::vector<T> residuals_of(const BallClaim& claim, Setting<T>& setting);

/// A statement that implies the claim. Rows whose residual is within `threshold` of 0 count as kinks, and the constant
/// pays for the difference. Throws Rejected if it cannot.
template <class T>
[[nodiscard]] AbsoluteSum<T> ball_condition(const BallClaim& claim, const Rational& threshold, Setting<T>& setting);

}  // namespace basin::spectral
