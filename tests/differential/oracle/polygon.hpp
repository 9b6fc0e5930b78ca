// Exact convex polygons, segments and points in the plane.
#pragma once

#include <algorithm>
#include <vector>

#include "number/rational.hpp"

namespace basin::oracle {

struct Pair {
  Rational x, y;

  auto operator<=>(const Pair&) const = default;
  Pair operator+(const Pair& other) const { return {x + other.x, y + other.y}; }
  Pair operator-(const Pair& other) const { return {x - other.x, y - other.y}; }
  Pair operator*(const Rational& factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] Rational dot(const Pair& other) const { return x * other.x + y * other.y; }
  [[nodiscard]] Rational squared() const { return dot(*this); }
  /// A quarter turn anticlockwise.
  [[nodiscard]] Pair turned() const { return {-y, x}; }
};

class Polygon {
 public:
  /// The hull, by wrapping.
  explicit Polygon(const std::vector<Pair>& points) {
    Pair corner = *std::min_element(points.begin(), points.end());
    do {
      corners_.push_back(corner);
      const Pair from = corner;
      for (const Pair& point : points) {
        const int side = (corner - from).turned().dot(point - from).sign();
        if (side < 0 || (side == 0 && (point - from).squared() > (corner - from).squared())) corner = point;
      }
    } while (corner != corners_[0]);
  }

  bool operator==(const Polygon&) const = default;
  /// Anticlockwise.
  [[nodiscard]] const std::vector<Pair>& corners() const { return corners_; }

  [[nodiscard]] Rational support(const Pair& direction) const {
    Rational most = corners_[0].dot(direction);
    for (const Pair& corner : corners_) most = max(most, corner.dot(direction));
    return most;
  }

  [[nodiscard]] Rational squared_distance(const Pair& point) const {
    Rational least = (point - corners_[0]).squared();
    bool is_inside = corners_.size() > 2;
    for (std::size_t i = 0; i < corners_.size() && corners_.size() > 1; ++i) {
      const Pair edge = corners_[(i + 1) % corners_.size()] - corners_[i], offset = point - corners_[i];
      is_inside = is_inside && edge.turned().dot(offset) >= 0;
      least = min(least, (offset - edge * min(max(edge.dot(offset) / edge.squared(), 0), 1)).squared());
    }
    return is_inside ? 0 : least;
  }

  /// The square of how far `other` sticks out.
  [[nodiscard]] Rational squared_excess(const Polygon& other) const {
    Rational most;
    for (const Pair& corner : other.corners_) most = max(most, squared_distance(corner));
    return most;
  }

  /// This set plus a multiple of another.
  [[nodiscard]] Polygon plus(const Rational& factor, const Polygon& other) const {
    std::vector<Pair> sums;
    for (const Pair& a : corners_) {
      for (const Pair& b : other.corners_) sums.push_back(a + b * factor);
    }
    return Polygon(sums);
  }

 private:
  std::vector<Pair> corners_;
};

}  // namespace basin::oracle
