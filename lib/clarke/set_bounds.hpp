// What is known of a constant set: a body within it and a body around it, which are one body wherever possible.
#pragma once

#include <functional>

#include "clarke/body.hpp"
#include "clarke/convex_set.hpp"
#include "clarke/locate.hpp"

namespace basin::clarke {

/// At least the support of a set in some direction, and hints toward the members that reach farthest.
struct SupportBound {
  Real value;
  std::vector<Vector> hints = {};
};

/// A summand that is not known exactly, or has too many vertices to list. A *hint* is any vector: a direction into a
/// piece of a function, or a point to take gradients at.
struct Estimate {
  Body inner;
  std::optional<Body> outer;
  /// More of the set, if the hint leads to any.
  std::function<std::optional<Body>(const Vector& hint)> part_at;
  /// Guesses hints that lead far in a direction.
  std::function<std::vector<Vector>(const Vector& direction)> propose;
  /// Slower and tighter than `outer`. May be missing, or give up.
  std::function<std::optional<SupportBound>(const Vector& direction)> bound = {};
};

/// The set is `known` plus each of `open`.
struct SetBounds {
  Graph* graph;
  Body known;
  std::vector<Estimate> open = {};

  [[nodiscard]] bool is_exact() const { return open.empty(); }
  /// Within the set, whatever the hints are.
  [[nodiscard]] Body inner(std::span<const Vector> hints = {}) const;
  /// Contains the set. This and the next throw TooLarge if no bound is known.
  [[nodiscard]] Body outer() const;
  [[nodiscard]] SupportBound support_bound(const Vector& direction) const;
  [[nodiscard]] std::vector<Vector> propose(const Vector& direction) const;
  /// Proposals along each of the first few axes, both ways.
  [[nodiscard]] std::vector<Vector> axis_hints() const;

  void add(SetBounds other);
  /// For a linear map that is its own adjoint.
  void transform(const LinearMap& map);
};

/// How many sign patterns to try before leaving a summand open.
inline constexpr std::size_t few_pieces = 400, many_pieces = 12'000;

/// The points of a set that is a hull. They may have variables.
[[nodiscard]] std::vector<Vector> rows_of(const ConvexSet& set);

/// Throws TooLarge if the set has variables, or if a function is not shown to be Lipschitz.
[[nodiscard]] SetBounds bounds_of(const ConvexSet& set, std::size_t max_pieces = few_pieces);

/// Where a vector lies. Weights refer to `inner(hints)`; a direction shows it to be beyond `support_bound`.
struct Placement : Location {
  std::vector<Vector> hints = {};
  /// If neither is found: a direction in which the vector is beyond the members found.
  std::optional<Vector> beyond_inner = {};
};

/// Adds members to the inner body, starting from `hints`, until it holds the vector or the set is shown not to.
[[nodiscard]] Placement place(const SetBounds& bounds, const Vector& v, std::vector<Vector> hints = {});

}  // namespace basin::clarke
