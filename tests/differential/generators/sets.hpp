// Conditions on constant sets: subdifferentials, hulls, and their sums and projections.
#pragma once

#include "differential/generators/kinked.hpp"

namespace basin::generators {

struct Set {
  std::string text;
  Polygon polygon;
};

inline Set hull_of(const std::vector<Pair>& points) {
  return {
      "hull(" +
          literal({static_cast<int>(points.size())}, [point = points.begin()]() mutable { return literal(*point++); }) +
          ")",
      Polygon(points)};
}

inline Set random_set(Dice& dice, std::string& head, int depth) {
  if (depth > 0 && dice.one_in(4)) {
    const Set a = random_set(dice, head, depth - 1), b = random_set(dice, head, 0);
    const Rational factor = dice.pick<Rational>({1, -1, 2, {1, 2}, 0});
    return {fmt::format("({} + {} * {})", a.text, factor.to_string(), b.text), a.polygon.plus(factor, b.polygon)};
  }
  if (depth > 0 && dice.one_in(6)) {
    const Set a = random_set(dice, head, depth - 1);
    const Pair q = dice.pick<Pair>({{1, 0}, {{3, 5}, {-4, 5}}, {1, 1}});
    std::vector<Pair> projected;
    for (const Pair& corner : a.polygon.corners()) projected.push_back(corner - q * q.dot(corner));
    return {fmt::format("tangent({}, {})", literal(q), a.text), Polygon(projected)};
  }
  if (dice.one_in(6)) return hull_of({small_pair(dice), small_pair(dice), small_pair(dice)});

  const Kinked f(dice, dice.between(1, 4));
  const std::string name = std::to_string(head.size());
  head += fmt::format("def g{}(s, t) = {}\n", name, f.text);
  if (dice.one_in(3)) {
    const Pair centre = small_pair(dice) * Rational(1, 2);
    const Rational radius = dice.pick<Rational>({{1, 2}, 1, {1, 4}, *Rational::parse("0.499999999")});
    head += dice.fill("def f%0(z) = g%0(z[0], z[1])\n", {name});
    return {fmt::format("goldstein(f{}, {}, {})", name, literal(centre), radius.to_string()),
            subdifferential(f.pieces, centre, radius)};
  }
  // A change of coordinates whose derivative is the identity bends the kinks, and keeps the set.
  head += dice.fill("def f%0(z) = g%0(z[0]{||| + z[1]^2| * exp(z[1])}, z[1]{||| - z[0]^2}){|| + sqnorm(z)}\n", {name});
  return {fmt::format("clarke(f{}, [0, 0])", name), subdifferential(f.pieces, {})};
}

inline Problem constant_sets(Dice& dice) {
  std::string head;
  const Set set = random_set(dice, head, 2);
  const Offset offset(dice);
  const Pair direction = small_pair(dice), nudge = direction * Oracle("").value(offset.text).number().real().rational();
  std::vector<Pair> corners = set.polygon.corners();
  const int which = dice.below(corners.size());
  const Pair point = (corners[which] + dice.pick(corners)) * Rational(1, 2) + nudge;
  corners[which] = corners[which] + nudge;
  const Set other = dice.one_in(3) ? random_set(dice, head, 0) : hull_of(corners);
  const Rational outward = set.polygon.squared_excess(other.polygon),
                 inward = other.polygon.squared_excess(set.polygon);

  const auto [pattern, is_true] = dice.pick<std::pair<std::string, bool>>({
      {"%2 in %0", set.polygon.squared_distance(point) == 0},
      {"0 in %0", set.polygon.squared_distance({}) == 0},
      {"%0 == %1", set.polygon == other.polygon},
      {"%1 != %0", set.polygon != other.polygon},
      {"subset(%0, %1)", inward == 0},
      {"subset(%1, %0)", outward == 0},
      {"support(%0, %3) <= %4 + %6", offset.sign >= 0},
      {"support(%0, %3) >= %4 + %6", offset.sign <= 0},
      {"hausdorff(%0, %1)^2 <= %5 + %6", offset.sign >= 0},
      {"hausdorff(%0, %1)^2 >= %5 + %6", offset.sign <= 0},
  });
  return asserted_or_denied(
      dice, head,
      dice.fill(pattern, {set.text, other.text, literal(point), literal(direction),
                          set.polygon.support(direction).to_string(), max(outward, inward).to_string(), offset.text}),
      is_true);
}

}  // namespace basin::generators
