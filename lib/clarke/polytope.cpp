#include "clarke/polytope.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "clarke/locate.hpp"
#include "linalg/exact.hpp"

namespace basin::clarke {
namespace {

using Points = std::vector<Vector>;
using VectorSet = std::set<Vector, VectorOrder>;

// Half-lengths by direction, so that parallel segments add up.
using Segments = std::map<Vector, Real, VectorOrder>;

Segments take_segments(Graph& graph, Body& body) {
  Segments segments(VectorOrder{&graph});
  for (const Ball& ball : body.balls) {
    if (!ball.is_segment()) continue;
    Normalised unit = normalised(ball.generators.front());
    segments[std::move(unit.direction)] += abs(unit.factor);
  }
  std::erase_if(body.balls, [](const Ball& ball) { return ball.is_segment(); });
  return segments;
}

void put_segments(Body& body, const Segments& segments) {
  for (const auto& [direction, length] : segments) {
    if (length.known_sign() != 0) body.balls.push_back({{scaled(direction, length)}});
  }
}

Points distinct(Graph& graph, const Points& points) {
  const VectorSet unique(points.begin(), points.end(), VectorOrder{&graph});
  Points kept;
  for (const Vector& point : unique) {
    const auto is_same = [&](const Vector& other) { return vanishes(plus(point, other, -1)); };
    if (is_rational(point) || std::none_of(kept.begin(), kept.end(), is_same)) kept.push_back(point);
  }
  return kept;
}

// The body as its centre plus the hulls of these lists.
std::optional<std::vector<Points>> summands_of(Graph& graph, Body body, std::size_t max_tests) {
  if (!is_polytope(body)) return std::nullopt;
  put_segments(body, take_segments(graph, body));
  std::vector<Points> summands;
  for (const Ball& ball : body.balls) summands.push_back({ball.generators[0], scaled(ball.generators[0], -1)});
  for (const std::vector<Body>& hull : body.hulls) {
    Points points;
    for (const Body& part : hull) {
      const auto corners = vertices(graph, part, max_tests);
      if (!corners || points.size() > max_tests) return std::nullopt;
      points.insert(points.end(), corners->begin(), corners->end());
    }
    summands.push_back(distinct(graph, points));
  }
  return summands;
}

// A sum of one point from each summand is a vertex exactly if some direction prefers each of them strictly.
struct VertexSearch {
  Graph& graph;
  const std::vector<Points>& summands;
  std::size_t tests_left;
  Points found = {};

  bool extend(std::size_t depth, const Vector& sum, const OpenCone& cone) {
    if (depth == summands.size()) {
      found.push_back(sum);
      return true;
    }
    for (const Vector& choice : summands[depth]) {
      if (tests_left-- == 0) return false;
      Points normals;
      for (const Vector& other : summands[depth]) {
        if (&other != &choice) normals.push_back(plus(choice, other, -1));
      }
      const OpenCone narrower = cone.narrowed(graph, normals);
      if (!narrower.obstruction && !extend(depth + 1, plus(sum, choice), narrower)) return false;
    }
    return true;
  }
};

// Every edge of a sum is parallel to an edge of a summand.
std::optional<Points> edge_directions(Graph& graph, const Body& body, std::size_t max_count) {
  const auto summands = summands_of(graph, body, max_count);
  if (!summands) return std::nullopt;
  VectorSet directions(VectorOrder{&graph});
  for (const Points& points : *summands) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) directions.insert(normalised(plus(points[i], points[j], -1)).direction);
      if (directions.size() > max_count) return std::nullopt;
    }
  }
  return Points(directions.begin(), directions.end());
}

bool has_few_subsets(std::size_t size, std::size_t chosen, std::size_t limit) {
  std::size_t count = 1;
  for (std::size_t i = 1; i <= chosen && count <= limit; ++i) count = count * (size - chosen + i) / i;
  return count <= limit;
}

Real trace_of(const Ball& ball) {
  Real total;
  for (const Vector& generator : ball.generators) total += inner_product(generator, generator);
  return total;
}

void scale(Ball& ball, const Real& factor) {
  for (Vector& generator : ball.generators) generator = scaled(generator, factor);
}

// The r such that a is r times b, if they are shown to be similar and neither is a point.
std::optional<Real> similarity(Graph& graph, const Ball& a, const Ball& b) {
  if (a.p != b.p || !(trace_of(a).known_sign() > 0) || !(trace_of(b).known_sign() > 0)) return std::nullopt;
  const Real squared = trace_of(a) / trace_of(b), ratio = power(graph, squared, Rational(1, 2));
  if (a.p == 2) return vanishes(plus(gram_of(a), gram_of(b), -squared)) ? std::optional(ratio) : std::nullopt;
  const auto matches = [&](const Vector& u, const Vector& v) { return vanishes(plus(u, v, -ratio)); };
  if (!std::equal(a.generators.begin(), a.generators.end(), b.generators.begin(), b.generators.end(), matches)) {
    return std::nullopt;
  }
  return ratio;
}

// The support of a Euclidean ball is sqrt(w' G G' w), so inclusion is the order of those matrices.
bool is_within(const Ball& a, const Ball& b) {
  if (b.p != 2 || (a.p != 2 && !a.is_segment())) return false;
  const Vector difference = plus(gram_of(b), gram_of(a), -1);
  const std::size_t size = a.generators.front().size();
  return is_rational(difference) &&
         decide_semidefinite(Matrix<Rational>(size, size, approximate(difference))).positive_semidefinite;
}

// A hull of one round set and of points within it is that set.
void simplify_round_hulls(Graph& graph, Body& body) {
  for (std::vector<Body>& hull : std::exchange(body.hulls, {})) {
    const auto round = std::find_if_not(hull.begin(), hull.end(), is_polytope);
    const bool holds_all = round != hull.end() && std::all_of(hull.begin(), hull.end(), [&](const Body& part) {
                             return &part == &*round || (part.is_point() && locate(graph, *round, part.centre).weights);
                           });
    body = minkowski_sum(std::move(body), holds_all ? *round : hull_of(std::move(hull)));
  }
}

void drop_points(Body& body) {
  std::erase_if(body.balls, [](const Ball& ball) { return trace_of(ball).known_sign() == 0; });
}

}  // namespace

std::optional<Points> vertices(Graph& graph, const Body& body, std::size_t max_tests) {
  if (body.is_point()) return Points{body.centre};
  const auto summands = summands_of(graph, body, max_tests);
  // In dimension 2 or more, each further summand costs a test at every vertex so far.
  if (!summands || summands->size() * summands->size() > 2 * max_tests) return std::nullopt;
  VertexSearch search{graph, *summands, max_tests};
  if (!search.extend(0, body.centre, OpenCone::whole(body.dimension()))) return std::nullopt;
  return std::move(search.found);
}

// Within the span of the edges, of dimension r, a facet's normal is orthogonal to r - 1 independent edges.
std::optional<Points> facet_normals(Graph& graph, const Body& body, std::size_t max_candidates) {
  const auto edges = edge_directions(graph, body, max_candidates);
  if (!edges) return std::nullopt;
  const Points across = orthogonal_complement(*edges, body.dimension());
  VectorSet lines(across.begin(), across.end(), VectorOrder{&graph});
  if (const std::size_t rank = body.dimension() - across.size(); rank > 0) {
    if (!has_few_subsets(edges->size(), rank - 1, max_candidates)) return std::nullopt;
    std::vector<char> is_chosen(edges->size());
    std::fill_n(is_chosen.begin(), rank - 1, 1);
    do {
      graph.deadline.check();
      Points rows = across;
      for (std::size_t i = 0; i < edges->size(); ++i) {
        if (is_chosen[i] != 0) rows.push_back((*edges)[i]);
      }
      const Points normal = orthogonal_complement(rows, body.dimension());
      if (normal.size() == 1) lines.insert(normalised(normal.front()).direction);
    } while (std::prev_permutation(is_chosen.begin(), is_chosen.end()));
  }
  Points normals;
  for (const Vector& line : lines) normals.insert(normals.end(), {line, scaled(line, -1)});
  return normals;
}

Vector gram_of(const Ball& ball) {
  const std::size_t size = ball.generators.front().size();
  Vector gram(size * size);
  for (const Vector& generator : ball.generators) {
    for (std::size_t i = 0; i < size; ++i) {
      if (generator[i].is_plain_zero()) continue;
      for (std::size_t j = 0; j < size; ++j) gram[i * size + j] += generator[i] * generator[j];
    }
  }
  return gram;
}

void cancel_common_summands(Graph& graph, Body& a, Body& b) {
  simplify_round_hulls(graph, a);
  simplify_round_hulls(graph, b);
  Segments of_a = take_segments(graph, a), of_b = take_segments(graph, b);
  for (auto& [direction, length] : of_a) {
    const auto match = of_b.find(direction);
    if (match == of_b.end()) continue;
    const Real excess = length - match->second;
    length = max(excess, 0);
    match->second = max(-excess, 0);
  }
  for (Ball& first : a.balls) {
    for (Ball& second : b.balls) {
      graph.deadline.check();
      const auto ratio = similarity(graph, first, second);
      if (!ratio) continue;
      scale(first, max(1 - 1 / *ratio, 0));
      scale(second, max(1 - *ratio, 0));
    }
  }
  drop_points(a);
  drop_points(b);
  put_segments(a, of_a);
  put_segments(b, of_b);
}

void cancel_for_inclusion(Graph& graph, Body& a, Body& b) {
  cancel_common_summands(graph, a, b);
  std::erase_if(a.balls, [&](const Ball& small) {
    if (small.is_segment()) return false;
    const auto large =
        std::find_if(b.balls.begin(), b.balls.end(), [&](const Ball& ball) { return is_within(small, ball); });
    if (large == b.balls.end()) return false;
    b.balls.erase(large);
    return true;
  });
}

}  // namespace basin::clarke
