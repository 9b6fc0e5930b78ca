// A function near a point, as a smooth function of the coordinates and of the kinks that are active there.
//
// Near the point, f(x) = F(x, r), where r_j = |T_j(x, r_0, ..., r_{j-1})| is an absolute value or a norm that vanishes
// at the point, and F and every T_j are continuously differentiable. An active max(a, b) is (a + b + |a - b|) / 2.
// Kinks that are not active are replaced by their branch, and kinks with proportional arguments are one kink.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "clarke/convex_set.hpp"
#include "clarke/real.hpp"

namespace basin::clarke {

/// Partial derivatives at the point, by ascending index, without zeros.
using SparseVector = std::vector<std::pair<std::size_t, Real>>;
struct Slope {
  SparseVector coordinates;  ///< in x
  SparseVector kinks;        ///< in r
};

struct Kink {
  Expr symbol;                  ///< the variable r_j
  std::vector<Expr> arguments;  ///< T_j, as terms in the coordinates and earlier symbols; one for an absolute value
  std::vector<Slope> slopes;    ///< of each argument
  Rational p = 2;               ///< r_j is the l_p norm of several arguments
  bool is_affine = false;       ///< an absolute value whose argument is exactly affine once earlier signs are fixed
};

struct LocalModel {
  std::vector<Expr> coordinates;  ///< the entries of the function's parameter
  Vector point;
  Real value;
  Expr smooth;  ///< F. It is smooth to all orders, but for fractional powers of symbols, as is each T_j.
  Slope slope;  ///< of F
  std::vector<Kink> kinks;

  [[nodiscard]] Graph& graph() const { return smooth.graph(); }
  [[nodiscard]] std::size_t dimension() const { return coordinates.size(); }
  /// The gradient in x of something with that slope, on a piece where each r_j has the gradient `of_kinks[j]`.
  [[nodiscard]] Vector gradient(const Slope& partials, std::span<const Vector> of_kinks) const;
  [[nodiscard]] Vector dense(const SparseVector& entries) const;
};

/// For a constant point, and a body with no variable but the parameter. Nothing unless this shows the function to be
/// defined and Lipschitz near the point. Throws TooLarge if it cannot tell whether a kink is active.
[[nodiscard]] std::optional<LocalModel> local_model(const ScalarFunction& function, Expr point);

/// The value of a smooth elementwise node and its derivatives in its operands, when these have the values a and b.
struct Linearised {
  Real value, in_first, in_second;
};
/// Nothing unless the operation is smooth around (a, b). Not for abs, max or sign.
[[nodiscard]] std::optional<Linearised> linearise(Expr node, const Real& a, const Real& b);

/// a + factor * b.
[[nodiscard]] SparseVector sparse_sum(const SparseVector& a, const SparseVector& b, const Real& factor);

}  // namespace basin::clarke
