#include "clarke/nearest.hpp"

#include <algorithm>
#include <cmath>

#include "clarke/scatter.hpp"
#include "linalg/dense.hpp"

namespace basin::clarke {
namespace {

int sign_of(double x) { return (x > 0) - (x < 0); }
int sign_of(const Real& x) { return x.sign(); }

template <class T>
T number_from(const Rational& value) {
  if constexpr (std::is_same_v<T, double>) {
    return value.to_double();
  } else {
    return value;
  }
}

// The coefficients that attain the l_p norm of `products`, moved inside the ball by more than their rounding errors.
Selection dual_coefficients(const std::vector<double>& products, const Rational& exact_p) {
  const double p = exact_p.to_double();
  const double shrink = 1 - 1e-15 * (static_cast<double>(products.size()) + 8) * p;
  double largest = 0, total = 0;
  for (const double x : products) largest = std::max(largest, std::abs(x));
  if (largest == 0 || !std::isfinite(largest)) return Selection(products.size());
  for (const double x : products) total += std::pow(std::abs(x) / largest, p);
  Selection coefficients;
  for (const double x : products) {
    const double size = std::pow(std::abs(x) / largest / std::pow(total, 1 / p), p - 1);
    coefficients.push_back(std::isfinite(size) ? Rational::from_double(sign_of(x) * size * shrink) : 0);
  }
  return coefficients;
}

Selection dual_coefficients(const Vector& products, const Rational& p) {
  const Real squared = inner_product(products, products);
  if (p == 2 && is_rational(products) && !squared.is_plain_zero()) {
    if (const auto length = exact_root(squared.rational(), 2)) return approximate(scaled(products, 1 / *length));
  }
  return dual_coefficients(to_doubles(products), p);
}

// The weights, summing to 1, of the point of the members' affine hull that is nearest to the target.
std::vector<double> affine_weights(const std::vector<std::vector<double>>& edges, const std::vector<double>& gap) {
  Matrix<double> columns(gap.size(), edges.size());
  for (std::size_t j = 0; j < edges.size(); ++j) {
    for (std::size_t i = 0; i < gap.size(); ++i) columns(i, j) = edges[j][i];
  }
  return least_squares(columns, gap);
}

Vector affine_weights(const std::vector<Vector>& edges, const Vector& gap) {
  std::vector<Vector> gram(edges.size(), Vector(edges.size()));
  Vector right_side;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) gram[i][j] = gram[j][i] = inner_product(edges[i], edges[j]);
    right_side.push_back(inner_product(edges[i], gap));
  }
  return combination_of(gram, right_side).value();
}

template <class T>
std::vector<T> affine_minimiser(const std::vector<Member<T>>& members, const std::vector<T>& target) {
  std::vector<std::vector<T>> edges;
  for (std::size_t i = 1; i < members.size(); ++i) edges.push_back(plus(members[i].point, members[0].point, -1));
  std::vector<T> weights = {1};
  if (edges.empty()) return weights;
  for (const T& weight : affine_weights(edges, plus(target, members[0].point, -1))) {
    weights.front() -= weight;
    weights.push_back(weight);
  }
  return weights;
}

// Moves toward the affine minimiser, dropping each member whose weight reaches 0, until that lies in their hull.
template <class T>
void settle(Blend<T>& blend, const std::vector<T>& target) {
  while (true) {
    const std::vector<T> goal = affine_minimiser(blend.members, target);
    std::optional<std::size_t> blocking;
    T step = 1;
    for (std::size_t i = 0; i < goal.size(); ++i) {
      if (sign_of(goal[i]) > 0) continue;
      const T room = sign_of(blend.weights[i]) <= 0 ? T(0) : blend.weights[i] / (blend.weights[i] - goal[i]);
      if (blocking && sign_of(room - step) >= 0) continue;
      blocking = i;
      step = room;
    }
    blend.weights = blocking ? plus(blend.weights, plus(goal, blend.weights, -1), step) : goal;
    if (!blocking) break;
    blend.members.erase(blend.members.begin() + static_cast<std::ptrdiff_t>(*blocking));
    blend.weights.erase(blend.weights.begin() + static_cast<std::ptrdiff_t>(*blocking));
  }
  blend.point.assign(target.size(), T(0));
  for (std::size_t i = 0; i < blend.members.size(); ++i) {
    blend.point = plus(std::move(blend.point), blend.members[i].point, blend.weights[i]);
  }
}

bool is_progress(const Vector& gap, const Vector& move) { return inner_product(gap, move).sign() > 0; }
bool is_progress(const std::vector<double>& gap, const std::vector<double>& move) {
  const double distance = inner_product(gap, gap), length = inner_product(move, move);
  return distance > 1e-28 * length && inner_product(gap, move) > 1e-14 * distance;
}

// The exact combination with about these weights.
Blend<Real> exact_blend(Graph& graph, const Body& body, const Blend<double>& rough) {
  Blend<Real> blend{{}, {}, Vector(body.dimension())};
  Real total;
  for (std::size_t i = 0; i < rough.members.size(); ++i) {
    const Selection& selection = rough.members[i].selection;
    blend.members.push_back({selected(graph, body, selection).value(), selection});
    blend.weights.emplace_back(rough.weights[i] > 0 ? Rational::from_double(rough.weights[i]) : Rational(1, 1 << 30));
    total += blend.weights.back();
  }
  blend.weights = scaled(blend.weights, 1 / total);
  for (std::size_t i = 0; i < blend.members.size(); ++i) {
    blend.point = plus(std::move(blend.point), blend.members[i].point, blend.weights[i]);
  }
  return blend;
}

}  // namespace

template <class T>
Member<T> farthest(const BasicBody<T>& body, const std::vector<T>& direction) {
  Member<T> found{body.centre};
  for (const BasicBall<T>& ball : body.balls) {
    std::vector<T> products;
    for (const std::vector<T>& generator : ball.generators) products.push_back(inner_product(generator, direction));
    const Selection coefficients =
        ball.is_segment() ? Selection{sign_of(products.front()) < 0 ? -1 : 1} : dual_coefficients(products, ball.p);
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
      found.point = plus(std::move(found.point), ball.generators[i], number_from<T>(coefficients[i]));
      found.selection.push_back(coefficients[i]);
    }
  }
  for (const std::vector<BasicBody<T>>& hull : body.hulls) {
    Member<T> best;
    T best_reach{};
    for (std::size_t i = 0; i < hull.size(); ++i) {
      Member<T> candidate = farthest(hull[i], direction);
      const T reach = inner_product(candidate.point, direction);
      if (i > 0 && sign_of(reach - best_reach) <= 0) continue;
      candidate.selection.insert(candidate.selection.begin(), i);
      best = std::move(candidate);
      best_reach = reach;
    }
    found.point = plus(std::move(found.point), best.point);
    found.selection.insert(found.selection.end(), best.selection.begin(), best.selection.end());
  }
  return found;
}

template <class T>
Blend<T> nearest(const Oracle<T>& oracle, const std::vector<T>& target, std::vector<Member<T>> start,
                 std::size_t max_steps, const Deadline& deadline) {
  const std::vector<T> even(start.size(), number_from<T>(1 / Rational(start.size())));
  Blend<T> blend{std::move(start), even, {}};
  settle(blend, target);
  for (std::size_t step = 0; step < max_steps && !blend.is_nearest; ++step) {
    deadline.check();
    const std::vector<T> gap = plus(target, blend.point, -1);
    Member<T> next = oracle(gap);
    blend.is_nearest = !is_progress(gap, plus(next.point, blend.point, -1));
    if (blend.is_nearest) break;
    blend.members.push_back(std::move(next));
    blend.weights.push_back(T(0));
    settle(blend, target);
    // Only rounding can stall the method.
    if constexpr (std::is_same_v<T, double>) {
      const std::vector<double> left = plus(target, blend.point, -1);
      if (!(inner_product(left, left) < inner_product(gap, gap))) break;
    }
  }
  return blend;
}

Blend<double> roughly_nearest(const BasicBody<double>& body, const std::vector<double>& target,
                              const Deadline& deadline) {
  const Oracle<double> oracle = [&](const std::vector<double>& direction) { return farthest(body, direction); };
  return nearest(oracle, target, {oracle(plus(target, body.centre, -1))}, 200 + 30 * body.dimension(), deadline);
}

Blend<Real> near_member(Graph& graph, const Body& body, const Vector& target) {
  return exact_blend(graph, body, roughly_nearest(rough_copy(body), to_doubles(target), graph.deadline));
}

Blend<Real> nearest_member(Graph& graph, const Body& body, const Vector& target) {
  constexpr std::size_t max_exact_steps = 1000;
  Blend<Real> blend = near_member(graph, body, target);
  if (!is_polytope(body)) return blend;
  const Oracle<Real> oracle = [&](const Vector& direction) { return farthest(body, direction); };
  try {
    return nearest(oracle, target, blend.members, max_exact_steps, graph.deadline);
  } catch (const TooLarge&) {
    return blend;  // an irrational tie that no identity settles
  }
}

// The distance to b is convex, so moving to the member of a that is farthest along its gradient never lowers it.
std::vector<Member<double>> outlying_members(Graph& graph, const Body& a, const Body& b) {
  constexpr int starts = 48, climbs = 6, max_steps = 30;
  const BasicBody<double> rough_a = rough_copy(a), rough_b = rough_copy(b);
  const auto lead = [&](const std::vector<double>& w) {
    const double gap = inner_product(w, plus(farthest(rough_a, w).point, farthest(rough_b, w).point, -1));
    return gap / std::sqrt(inner_product(w, w));
  };
  std::vector<std::pair<double, Member<double>>> found;
  Scatter scatter;
  for (int start = 0; start < starts; ++start) {
    const std::vector<double> w = start < climbs ? scatter.climb(a.dimension(), lead) : scatter.vector(a.dimension());
    found.emplace_back(0, farthest(rough_a, w));
    for (int step = 0; step < max_steps; ++step) {
      auto& [distance, member] = found.back();
      const auto gap = plus(member.point, roughly_nearest(rough_b, member.point, graph.deadline).point, -1);
      const double squared = inner_product(gap, gap);
      if (squared <= distance * (1 + 1e-12) || squared < 1e-24 * inner_product(member.point, member.point)) break;
      distance = squared;
      member = farthest(rough_a, gap);
    }
  }
  std::stable_sort(found.begin(), found.end(), [](const auto& x, const auto& y) { return x.first > y.first; });
  std::vector<Member<double>> members;
  for (auto& entry : found) members.push_back(std::move(entry.second));
  return members;
}

Vector exactly(const std::vector<double>& v) {
  Vector exact;
  for (const double x : v) exact.emplace_back(std::isfinite(x) ? Rational::from_double(x) : 0);
  return exact;
}

Vector simplified(const std::vector<double>& v, double tolerance) {
  const std::vector<Rational> exact = approximate(exactly(v));
  const Rational margin = Rational::from_double(tolerance);
  Vector simple;
  for (const Rational& x : exact) simple.emplace_back(simplest_between(x - margin, x + margin));
  return simple;
}

template Member<double> farthest(const BasicBody<double>&, const std::vector<double>&);
template Member<Real> farthest(const Body&, const Vector&);
template Blend<Real> nearest(const Oracle<Real>&, const Vector&, std::vector<Member<Real>>, std::size_t,
                             const Deadline&);

}  // namespace basin::clarke
