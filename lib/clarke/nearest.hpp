// Extreme and nearest members of convex sets, for T = double (a proposal) or Real (exact).
#pragma once

#include <functional>

#include "clarke/body.hpp"

namespace basin::clarke {

template <class T>
struct Member {
  std::vector<T> point;
  Selection selection = {};
};

/// A member with the greatest product with `direction`. On a round ball it may fall short by a rounding error.
template <class T>
[[nodiscard]] Member<T> farthest(const BasicBody<T>& body, const std::vector<T>& direction);

/// A convex combination of members.
template <class T>
struct Blend {
  std::vector<Member<T>> members;
  std::vector<T> weights;
  std::vector<T> point;
  bool is_nearest = false;
};

template <class T>
using Oracle = std::function<Member<T>(const std::vector<T>& direction)>;

/// Wolfe's method for the point nearest to `target`, from one or more members, in a set known by its farthest members.
/// With Real numbers it ends on a polytope, and is then exact.
template <class T>
[[nodiscard]] Blend<T> nearest(const Oracle<T>& oracle, const std::vector<T>& target, std::vector<Member<T>> start,
                               std::size_t max_steps, const Deadline& deadline);

[[nodiscard]] Blend<double> roughly_nearest(const BasicBody<double>& body, const std::vector<double>& target,
                                            const Deadline& deadline);

/// A true member that is close to the nearest.
[[nodiscard]] Blend<Real> near_member(Graph& graph, const Body& body, const Vector& target);
/// The same, but exactly the nearest for a polytope.
[[nodiscard]] Blend<Real> nearest_member(Graph& graph, const Body& body, const Vector& target);

/// Members of `a` that lie far from `b`, found in floats, the farthest first.
[[nodiscard]] std::vector<Member<double>> outlying_members(Graph& graph, const Body& a, const Body& b);

[[nodiscard]] inline BasicBody<double> rough_copy(const Body& body) { return converted<double>(body, to_doubles); }
[[nodiscard]] Vector exactly(const std::vector<double>& v);
/// The simplest rationals within the tolerance.
[[nodiscard]] Vector simplified(const std::vector<double>& v, double tolerance);

}  // namespace basin::clarke
