// Finds out whether a vector lies in a body. Linear programs and floats propose; only checked answers are returned.
#pragma once

#include "clarke/body.hpp"

namespace basin::clarke {

/// At most one is present. With neither, the question is open.
struct Location {
  std::optional<Weights> weights;   ///< accepted by `check_weights`
  std::optional<Vector> direction;  ///< rational, and accepted by `separates`
};

[[nodiscard]] Location locate(Graph& graph, const Body& body, const Vector& v);

/// The directions that have a positive product with each of some normals. With neither answer, nothing is known.
struct OpenCone {
  std::vector<Vector> normals;
  /// One such direction.
  std::optional<Vector> inside = {};
  /// Convex weights under which the normals sum to zero: there is no such direction.
  std::optional<Vector> obstruction = {};

  /// The whole space.
  [[nodiscard]] static OpenCone whole(std::size_t dimension) { return {{}, Vector(dimension)}; }
  [[nodiscard]] OpenCone narrowed(Graph& graph, std::span<const Vector> more) const;
  [[nodiscard]] OpenCone narrowed(Graph& graph, const Vector& normal) const { return narrowed(graph, {&normal, 1}); }
};

}  // namespace basin::clarke
