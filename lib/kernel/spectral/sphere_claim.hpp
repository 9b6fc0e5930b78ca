// Recognises sharpness of f(q) = sum(abs(A @ q)) at a unit vector e, on part of the unit sphere.
#pragma once

#include <optional>
#include <span>

#include "kernel/spectral/absolute_sum.hpp"
#include "kernel/spectral/combination.hpp"

namespace basin::spectral {

/// Write q = cos(t) e + sin(t) w, with w a unit vector orthogonal to e, and let D be the inner product of a subgradient
/// of f at q with dq/dt. The goal's last literal denies that
///   slope sin(t) D + growth (f(q) - f(e)) >= chord |q - e| + sine sin(t).
/// The four coefficients are constants, none of them negative.
struct SphereClaim {
  Expr point;        ///< q
  Expr subgradient;  ///< the variable, if there is one
  Expr matrix, atom;
  Expr slope, growth, chord, sine;
  /// For some literals, a term in `cosine` alone that is not negative at a solution.
  std::vector<Expr> limits;
  Expr cosine;

  [[nodiscard]] Frame frame() const;
};

/// The variable of a unit sphere among the goal's literals.
[[nodiscard]] Expr sphere_variable(const Goal& goal);

/// The arrays in `point` alone that the literals before the last require not to be negative.
[[nodiscard]] std::vector<Expr> assumptions_on(const Goal& goal, Expr point);

/// Throws Rejected unless the goal has that form.
[[nodiscard]] SphereClaim sphere_claim_of(const Goal& goal, std::span<const Rational> atom);

/// A statement that implies the claim on the cap to which `limits` confine q. Throws Rejected if they do not.
template <class T>
[[nodiscard]] AbsoluteSum<T> cap_condition(const SphereClaim& claim, Setting<T>& setting);

}  // namespace basin::spectral
