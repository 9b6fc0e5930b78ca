// Explicit convex sets: a centre, plus balls, plus hulls of further such sets. A sum is never multiplied out.
#pragma once

#include <functional>

#include "clarke/real.hpp"

namespace basin::clarke {

/// The combinations of the generators whose coefficients lie in the unit ball that is dual to l_p.
/// Its support in a direction is the l_p norm of the generators' products with it. One generator gives a segment.
template <class T>
struct BasicBall {
  std::vector<std::vector<T>> generators;
  Rational p = 2;

  [[nodiscard]] bool is_segment() const { return generators.size() == 1; }
};

template <class T>
struct BasicBody {
  std::vector<T> centre;
  std::vector<BasicBall<T>> balls = {};
  std::vector<std::vector<BasicBody>> hulls = {};

  [[nodiscard]] std::size_t dimension() const { return centre.size(); }
  [[nodiscard]] bool is_point() const { return balls.empty() && hulls.empty(); }
};

using Ball = BasicBall<Real>;
using Body = BasicBody<Real>;
using LinearMap = std::function<Vector(const Vector&)>;

[[nodiscard]] Body minkowski_sum(Body a, Body b);
/// Of one or more parts.
[[nodiscard]] Body hull_of(std::vector<Body> parts);
[[nodiscard]] Body hull_of(std::span<const Vector> points);
[[nodiscard]] Body image(const Body& body, const LinearMap& map);
[[nodiscard]] bool is_polytope(const Body& body);

/// The greatest product of a member with `direction`. Both may involve variables.
[[nodiscard]] Real support(Graph& graph, const Body& body, const Vector& direction);

/// Names one member: the coefficients of each ball, then for each hull the number of a part and a selection from it.
using Selection = std::vector<Rational>;

/// Nothing unless the numbers, which are untrusted, name a member.
[[nodiscard]] std::optional<Vector> selected(Graph& graph, const Body& body, std::span<const Rational> selection);

/// Shows a vector to be the centre, plus a member of each ball, plus a convex combination of members of each hull.
struct Weights {
  /// For each of those members of hulls: the number of the hull, that of a part, and a selection from the part.
  std::vector<Rational> members;
  /// The coefficients of each ball, then the weight of each member.
  std::vector<Rational> values;
  /// Values that are only approximate, since they are irrational. Elimination corrects them.
  std::vector<std::size_t> inexact;
};

/// The exact values, if the weights do show `v` to lie in the body. They are untrusted.
[[nodiscard]] std::optional<Vector> check_weights(Graph& graph, const Body& body, const Vector& v,
                                                  const Weights& weights);
/// Whether `v` is shown to lie beyond the body in that direction.
[[nodiscard]] bool separates(Graph& graph, const Body& body, const Vector& v, const Vector& direction);
/// Whether these are shown to be the coefficients of a member.
[[nodiscard]] bool admits(Graph& graph, const Ball& ball, const Vector& coefficients);

/// The body with `convert` applied to each of its vectors.
template <class T, class Convert>
[[nodiscard]] BasicBody<T> converted(const Body& body, const Convert& convert) {
  BasicBody<T> result{convert(body.centre)};
  for (const Ball& ball : body.balls) {
    result.balls.push_back({{}, ball.p});
    for (const Vector& generator : ball.generators) result.balls.back().generators.push_back(convert(generator));
  }
  for (const std::vector<Body>& hull : body.hulls) {
    result.hulls.emplace_back();
    for (const Body& part : hull) result.hulls.back().push_back(converted<T>(part, convert));
  }
  return result;
}

}  // namespace basin::clarke
