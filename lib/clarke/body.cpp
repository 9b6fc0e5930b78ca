#include "clarke/body.hpp"

#include <algorithm>
#include <iterator>

namespace basin::clarke {
namespace {

template <class T>
void append(std::vector<T>& list, std::vector<T> more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

// Reads members from untrusted numbers. After a fault it returns harmless values, and is no longer `valid`.
class MemberReader {
 public:
  MemberReader(Graph& graph, std::span<const Rational> numbers) : graph_(graph), rest_(numbers) {}

  [[nodiscard]] bool has_more() const { return valid && !rest_.empty(); }

  std::size_t index(std::size_t limit) {
    const std::int64_t value = next().to_integer().value_or(-1);
    valid = valid && value >= 0 && static_cast<std::size_t>(value) < limit;
    return valid ? static_cast<std::size_t>(value) : 0;
  }

  Vector member(const std::vector<Body>& hull) { return member(hull[index(hull.size())]); }

  Vector member(const Body& body) {
    Vector v = body.centre;
    for (const Ball& ball : body.balls) {
      Vector coefficients;
      for (const Vector& generator : ball.generators) {
        coefficients.emplace_back(next());
        v = plus(std::move(v), generator, coefficients.back());
      }
      valid = valid && admits(graph_, ball, coefficients);
    }
    for (const std::vector<Body>& inner : body.hulls) v = plus(std::move(v), member(inner));
    return v;
  }

  bool valid = true;

 private:
  Rational next() {
    valid = valid && !rest_.empty();
    if (!valid) return 0;
    Rational value = rest_.front();
    rest_ = rest_.subspan(1);
    return value;
  }

  Graph& graph_;
  std::span<const Rational> rest_;
};

// What each value multiplies: a vector, followed by an entry for each hull that sums its weights.
std::optional<std::vector<Vector>> columns_of(Graph& graph, const Body& body, const Weights& weights) {
  const std::size_t height = body.dimension() + body.hulls.size();
  std::vector<Vector> columns;
  for (const Ball& ball : body.balls) append(columns, ball.generators);
  for (Vector& column : columns) column.resize(height);
  MemberReader reader(graph, weights.members);
  while (reader.has_more()) {
    graph.deadline.check();
    const std::size_t hull = reader.index(body.hulls.size());
    if (!reader.valid) break;
    columns.push_back(reader.member(body.hulls[hull]));
    columns.back().resize(height);
    columns.back()[body.dimension() + hull] = 1;
  }
  if (!reader.valid || columns.size() != weights.values.size()) return std::nullopt;
  return columns;
}

bool are_admissible(Graph& graph, const Body& body, const Vector& values) {
  auto next = values.begin();
  for (const Ball& ball : body.balls) {
    const auto end = next + static_cast<std::ptrdiff_t>(ball.generators.size());
    if (!admits(graph, ball, Vector(next, end))) return false;
    next = end;
  }
  return std::all_of(next, values.end(), [](const Real& weight) { return weight.known_sign() >= 0; });
}

}  // namespace

Body minkowski_sum(Body a, Body b) {
  a.centre = plus(std::move(a.centre), b.centre);
  append(a.balls, std::move(b.balls));
  append(a.hulls, std::move(b.hulls));
  return a;
}

Body hull_of(std::vector<Body> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  Body result{Vector(parts.front().dimension()), {}, {{}}};
  for (Body& part : parts) {
    if (part.hulls.empty() && part.balls.size() == 1 && part.balls.front().is_segment()) {
      for (const int side : {1, -1})
        result.hulls.front().push_back({plus(part.centre, part.balls[0].generators[0], side)});
      continue;
    }
    if (!part.balls.empty() || part.hulls.size() != 1) {
      result.hulls.front().push_back(std::move(part));
      continue;
    }
    for (Body& inner : part.hulls.front()) {
      result.hulls.front().push_back(minkowski_sum(std::move(inner), Body{part.centre}));
    }
  }
  return result;
}

Body hull_of(std::span<const Vector> points) {
  std::vector<Body> parts;
  for (const Vector& point : points) parts.push_back({point});
  return hull_of(std::move(parts));
}

Body image(const Body& body, const LinearMap& map) { return converted<Real>(body, map); }

bool is_polytope(const Body& body) {
  return std::all_of(body.balls.begin(), body.balls.end(), [](const Ball& ball) { return ball.is_segment(); }) &&
         std::all_of(body.hulls.begin(), body.hulls.end(),
                     [](const std::vector<Body>& hull) { return std::all_of(hull.begin(), hull.end(), is_polytope); });
}

Real support(Graph& graph, const Body& body, const Vector& direction) {
  graph.deadline.check();
  Real total = inner_product(body.centre, direction);
  for (const Ball& ball : body.balls) {
    Vector products;
    for (const Vector& generator : ball.generators) products.push_back(inner_product(generator, direction));
    total += norm(graph, products, ball.p);
  }
  for (const std::vector<Body>& hull : body.hulls) {
    Real greatest = support(graph, hull.front(), direction);
    for (const Body& part : std::span(hull).subspan(1)) greatest = max(greatest, support(graph, part, direction));
    total += greatest;
  }
  return total;
}

bool admits(Graph& graph, const Ball& ball, const Vector& coefficients) {
  Real slack = 1;
  for (const Real& u : coefficients) {
    slack -= ball.is_segment() ? abs(u) : ball.p == 2 ? u * u : power(graph, abs(u), ball.p / (ball.p - 1));
  }
  return slack.known_sign() >= 0;
}

std::optional<Vector> selected(Graph& graph, const Body& body, std::span<const Rational> selection) {
  MemberReader reader(graph, selection);
  Vector member = reader.member(body);
  return reader.valid && !reader.has_more() ? std::optional(std::move(member)) : std::nullopt;
}

std::optional<Vector> check_weights(Graph& graph, const Body& body, const Vector& v, const Weights& weights) {
  const auto columns = columns_of(graph, body, weights);
  if (!columns) return std::nullopt;
  Vector values = vector_of(weights.values);
  Vector missing = plus(v, body.centre, -1);
  missing.resize(body.dimension() + body.hulls.size(), 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    graph.deadline.check();
    missing = plus(std::move(missing), (*columns)[i], -values[i]);
  }
  if (!vanishes(missing)) {
    if (weights.inexact.empty() || weights.inexact.size() > values.size()) return std::nullopt;
    std::vector<Vector> chosen;
    for (const std::size_t i : weights.inexact) {
      if (i >= values.size()) return std::nullopt;
      chosen.push_back((*columns)[i]);
    }
    const auto corrections = combination_of(chosen, missing);
    if (!corrections) return std::nullopt;
    for (std::size_t k = 0; k < chosen.size(); ++k) values[weights.inexact[k]] += (*corrections)[k];
  }
  return are_admissible(graph, body, values) ? std::optional(values) : std::nullopt;
}

bool separates(Graph& graph, const Body& body, const Vector& v, const Vector& direction) {
  return (inner_product(v, direction) - support(graph, body, direction)).known_sign() > 0;
}

}  // namespace basin::clarke
