#include "clarke/set_bounds.hpp"

#include <algorithm>

#include "clarke/goldstein.hpp"
#include "clarke/subdifferential.hpp"

namespace basin::clarke {
namespace {

const Body& outer_of(const Estimate& estimate) {
  if (!estimate.outer) throw TooLarge("no bound on the set is known");
  return *estimate.outer;
}

Estimate transformed(const Estimate& before, const LinearMap& map) {
  Estimate after{image(before.inner, map), std::nullopt, {}, {}};
  if (before.outer) after.outer = image(*before.outer, map);
  after.part_at = [map, part_at = before.part_at](const Vector& hint) {
    const auto part = part_at(hint);
    return part ? std::optional(image(*part, map)) : std::nullopt;
  };
  after.propose = [map, propose = before.propose](const Vector& direction) { return propose(map(direction)); };
  if (before.bound)
    after.bound = [map, bound = before.bound](const Vector& direction) { return bound(map(direction)); };
  return after;
}

// Keeps those of the candidates that take some open summand farther in the direction.
bool add_useful(const SetBounds& bounds, std::vector<Body>& parts, const Vector& direction,
                const std::vector<Vector>& candidates, std::vector<Vector>& hints) {
  const std::size_t before = hints.size();
  std::vector<char> is_useful(candidates.size());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const Real reach = support(*bounds.graph, parts[k], direction);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const auto part = bounds.open[k].part_at(candidates[i]);
      if (!part || !((support(*bounds.graph, *part, direction) - reach).known_sign() > 0)) continue;
      parts[k] = hull_of(std::vector<Body>{std::move(parts[k]), *part});
      if (std::exchange(is_useful[i], 1) == 0) hints.push_back(candidates[i]);
    }
  }
  return hints.size() > before;
}

Body grown(const Estimate& estimate, std::span<const Vector> hints) {
  std::vector<Body> parts = {estimate.inner};
  for (const Vector& hint : hints) {
    if (auto part = estimate.part_at(hint)) parts.push_back(std::move(*part));
  }
  return hull_of(std::move(parts));
}

}  // namespace

Body SetBounds::inner(std::span<const Vector> hints) const {
  Body total = known;
  for (const Estimate& estimate : open) total = minkowski_sum(std::move(total), grown(estimate, hints));
  return total;
}

Body SetBounds::outer() const {
  Body total = known;
  for (const Estimate& estimate : open) total = minkowski_sum(std::move(total), outer_of(estimate));
  return total;
}

SupportBound SetBounds::support_bound(const Vector& direction) const {
  SupportBound total{support(*graph, known, direction)};
  for (const Estimate& estimate : open) {
    const auto bound = estimate.bound ? estimate.bound(direction) : std::nullopt;
    total.value += bound ? bound->value : support(*graph, outer_of(estimate), direction);
    if (bound) total.hints.insert(total.hints.end(), bound->hints.begin(), bound->hints.end());
  }
  return total;
}

std::vector<Vector> SetBounds::propose(const Vector& direction) const {
  std::vector<Vector> hints;
  for (const Estimate& estimate : open) {
    for (Vector& hint : estimate.propose(direction)) hints.push_back(std::move(hint));
  }
  return hints;
}

std::vector<Vector> SetBounds::axis_hints() const {
  constexpr std::size_t max_axes = 8;
  std::vector<Vector> hints;
  for (std::size_t i = 0; i < 2 * std::min(known.dimension(), max_axes); ++i) {
    for (Vector& hint : propose(scaled(unit_vector(known.dimension(), i / 2), i % 2 == 0 ? 1 : -1))) {
      hints.push_back(std::move(hint));
    }
  }
  return hints;
}

void SetBounds::add(SetBounds other) {
  known = minkowski_sum(std::move(known), std::move(other.known));
  for (Estimate& estimate : other.open) open.push_back(std::move(estimate));
}

void SetBounds::transform(const LinearMap& map) {
  known = image(known, map);
  for (Estimate& estimate : open) estimate = transformed(estimate, map);
}

std::vector<Vector> rows_of(const ConvexSet& set) {
  const Vector all = vector_of(set.points());
  const auto size = static_cast<std::ptrdiff_t>(set.shape().size());
  std::vector<Vector> points;
  for (auto row = all.begin(); row != all.end(); row += size) points.emplace_back(row, row + size);
  return points;
}

SetBounds bounds_of(const ConvexSet& set, std::size_t max_pieces) {
  // Each part of a sum is asked in turn.
  if (set.kind() != ConvexSet::Kind::sum && !set.is_constant()) throw TooLarge("the set depends on a variable");

  if (set.kind() == ConvexSet::Kind::clarke) return subdifferential(set.function(), set.point(), max_pieces);
  if (set.kind() == ConvexSet::Kind::goldstein) return goldstein_bounds(set, max_pieces);
  if (set.kind() == ConvexSet::Kind::hull) return {&set.graph(), hull_of(rows_of(set))};
  SetBounds bounds = bounds_of(set.parts().front(), max_pieces);
  if (set.kind() == ConvexSet::Kind::sum) {
    bounds.add(bounds_of(set.parts().back(), max_pieces));
  } else if (set.kind() == ConvexSet::Kind::multiple) {
    bounds.transform([factor = vector_of(set.factor()).front()](const Vector& v) { return scaled(v, factor); });
  } else {
    bounds.transform([q = vector_of(set.point())](const Vector& v) { return plus(v, q, -inner_product(q, v)); });
  }
  return bounds;
}

Placement place(const SetBounds& bounds, const Vector& v, std::vector<Vector> hints) {
  Graph& graph = *bounds.graph;
  const std::size_t max_rounds = 40 + 20 * v.size();
  const bool is_bounded = std::all_of(bounds.open.begin(), bounds.open.end(), [](const auto& e) { return e.outer; });
  if (!bounds.is_exact() && is_bounded) {
    // Each tighter bound is at most that of the outer body.
    if (auto direction = locate(graph, bounds.outer(), v).direction) return {{std::nullopt, std::move(direction)}};
  }
  std::vector<Body> parts;
  for (const Estimate& estimate : bounds.open) parts.push_back(grown(estimate, hints));
  for (std::size_t round = 0; round < max_rounds; ++round) {
    Body body = bounds.known;
    for (const Body& part : parts) body = minkowski_sum(std::move(body), part);
    Location location = locate(graph, body, v);
    if (bounds.is_exact()) return {std::move(location)};
    // The kernel tries every hint on every summand, and so numbers the members differently.
    if (location.weights) return {{locate(graph, bounds.inner(hints), v).weights, std::nullopt}, hints};
    if (!location.direction) break;
    const Vector& direction = *location.direction;
    if (add_useful(bounds, parts, direction, bounds.propose(direction), hints)) continue;
    if (!is_bounded) return {{}, hints, direction};
    const SupportBound bound = bounds.support_bound(direction);
    if ((inner_product(v, direction) - bound.value).known_sign() > 0) return {{std::nullopt, direction}, hints};
    if (!add_useful(bounds, parts, direction, bound.hints, hints)) return {{}, hints, direction};
  }
  return {{}, hints};
}

}  // namespace basin::clarke
