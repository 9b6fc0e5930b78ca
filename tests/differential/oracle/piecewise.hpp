// Piecewise affine functions on the plane as lists of all their pieces, and their subdifferentials by brute force.
#pragma once

#include "differential/oracle/polygon.hpp"

namespace basin::oracle {

struct Affine {
  Pair slope;
  Rational constant;

  [[nodiscard]] Rational at(const Pair& point) const { return slope.dot(point) + constant; }
  [[nodiscard]] Affine plus(const Rational& factor, const Affine& other) const {
    return {slope + other.slope * factor, constant + other.constant * factor};
  }
};

/// The function equals `value` where no wall is negative.
struct Piece {
  Affine value;
  std::vector<Affine> walls = {};

  [[nodiscard]] bool contains(const Pair& point) const {
    return std::all_of(walls.begin(), walls.end(), [&](const Affine& wall) { return wall.at(point) >= 0; });
  }

  /// An open cone in the plane holds the normal of one of its walls, or the sum of its two edges.
  [[nodiscard]] bool has_interior_at(const Pair& point) const {
    std::vector<Pair> normals;
    for (const Affine& wall : walls) {
      if (wall.at(point) == 0 && wall.slope != Pair()) normals.push_back(wall.slope);
    }
    const auto enters = [&](const Pair& way) {
      return std::all_of(normals.begin(), normals.end(), [&](const Pair& normal) { return normal.dot(way) > 0; });
    };
    for (const Pair& a : normals) {
      for (const Pair& b : normals) {
        if (enters(a) || enters((a - b).turned())) return true;
      }
    }
    return normals.empty();
  }

  /// The nearest point is the centre, its foot on a wall, or a crossing of two walls.
  [[nodiscard]] bool meets_ball(const Pair& centre, const Rational& radius) const {
    std::vector<Pair> candidates = {centre};
    for (const Affine& a : walls) {
      if (radius == 0 || a.slope == Pair()) continue;
      const Pair foot = centre - a.slope * (a.at(centre) / a.slope.squared()), along = a.slope.turned();
      candidates.push_back(foot);
      for (const Affine& b : walls) {
        if (b.slope.dot(along) > 0) candidates.push_back(foot - along * (b.at(foot) / b.slope.dot(along)));
      }
    }
    return std::any_of(candidates.begin(), candidates.end(), [&](const Pair& point) {
      return (point - centre).squared() <= square(radius) && contains(point) && has_interior_at(point);
    });
  }
};

using Piecewise = std::vector<Piece>;

/// f + factor * g.
inline Piecewise sum_of(const Piecewise& f, const Rational& factor, const Piecewise& g) {
  Piecewise result;
  for (const Piece& a : f) {
    for (const Piece& b : g) {
      result.push_back({a.value.plus(factor, b.value), a.walls});
      result.back().walls.insert(result.back().walls.end(), b.walls.begin(), b.walls.end());
    }
  }
  return result;
}

/// f where it is at least g, and g where it is at least f; or, for the side -1, at most.
inline Piecewise extreme_of(const Piecewise& f, const Piecewise& g, int side) {
  Piecewise result;
  for (const Piece& a : f) {
    for (const Piece& b : g) {
      const Piece difference = sum_of({a}, -1, {b})[0];
      for (const int sign : {1, -1}) {
        result.push_back({sign > 0 ? a.value : b.value, difference.walls});
        result.back().walls.push_back(Affine().plus(sign * side, difference.value));
      }
    }
  }
  return result;
}

/// Goldstein's subdifferential, which for the radius 0 is Clarke's.
inline Polygon subdifferential(const Piecewise& f, const Pair& centre, const Rational& radius = 0) {
  std::vector<Pair> slopes;
  for (const Piece& piece : f) {
    if (!std::count(slopes.begin(), slopes.end(), piece.value.slope) && piece.meets_ball(centre, radius))
      slopes.push_back(piece.value.slope);
  }
  return Polygon(slopes);
}

}  // namespace basin::oracle
