// Writes the members of a set, which may depend on variables, as expressions and conditions.
#pragma once

#include <functional>

#include "clarke/body.hpp"
#include "clarke/convex_set.hpp"

namespace basin::clarke {

/// Makes a new variable at each call.
using NewVariable = std::function<Expr(const Shape&)>;

/// Unless `singular` holds, each member of the set is a convex combination of values of `member` at new variables that
/// satisfy the `constraints`, and its product with any one vector is that of such a value.
struct GeneralMember {
  Expr member;
  std::vector<Formula> constraints = {};
  std::vector<Formula> singular = {};
  /// The values form a convex set, so every member is one of them.
  bool is_convex = true;
  /// The arrays whose norms got a multiplier.
  std::vector<Expr> norms = {};
};

/// A kink contributes sign(t, s) for a new s in [-1, 1], and a norm a new vector in the unit ball.
/// With `divides_norms`, norms keep their gradient instead, which is right only where none of them vanishes.
[[nodiscard]] GeneralMember general_member(const ConvexSet& set, const NewVariable& make, bool divides_norms = false);

/// Comparisons that hold exactly where the element lies in the body: for a polytope with few facets, or one ball.
[[nodiscard]] std::optional<Formula> inequalities_of(const Body& body, Expr element);

}  // namespace basin::clarke
