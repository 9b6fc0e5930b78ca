// Splits a function, on its whole domain, into the branches of its absolute values and maxima.
#pragma once

#include <optional>
#include <vector>

#include "clarke/convex_set.hpp"

namespace basin::clarke {

/// In terms of the function's parameter.
struct Branch {
  Expr body;
  /// Where the branch is taken, edges included; and the same without those edges that are shown to be null sets.
  Formula closure, interior;
  /// Without any edges: the function equals the branch around each such point.
  Formula core;
};

/// Almost every point lies in the `interior` of a branch that equals the function around it. So every limit of
/// gradients is a limit of one branch's, at a point of its `closure`. Nothing if there are over `max_count`.
[[nodiscard]] std::optional<std::vector<Branch>> branches_of(const ScalarFunction& function, std::size_t max_count);

/// Whether the term is a polynomial in the parameter's entries other than 0, and so is almost nowhere 0.
[[nodiscard]] bool vanishes_rarely(Expr term, Expr parameter);

/// An expression that may be a member of a set `where` one condition holds, and is one where `surely` holds.
struct Extreme {
  Expr member;
  Formula where = {}, surely = {};
};

/// The set, which may have variables, lies in the hull of those whose conditions hold. Nothing if there are over
/// `max_count`, or if a function has a root or a jump.
[[nodiscard]] std::optional<std::vector<Extreme>> extremes_of(const ConvexSet& set, std::size_t max_count);

}  // namespace basin::clarke
