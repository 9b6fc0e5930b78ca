#include "clarke/locate.hpp"

#include <algorithm>
#include <cmath>

#include "clarke/nearest.hpp"
#include "linalg/linear_program.hpp"

namespace basin::clarke {
namespace {

using Program = LinearProgram<Rational>;

// Minimises the l1 distance from the vector to a member, on rational approximations of both. Round balls are relaxed
// to boxes and cuts, and hulls gain members as the dual solution asks for them.
class Locator {
 public:
  Locator(Graph& graph, const Body& body, const Vector& v) : graph_(graph), body_(body), v_(v) {
    const auto rounded = [this](const Vector& exact) {
      if (is_rational(exact)) return exact;
      for (const Rational& x : approximate(exact)) noise_ = max(noise_, ldexp(max(abs(x), 1), -160));
      return vector_of(approximate(exact));
    };
    rounded_ = converted<Real>(body, rounded);
    const Vector offset = plus(rounded(v), rounded_.centre, -1);
    program_.right_side = approximate(offset);
    program_.right_side.resize(v.size() + body.hulls.size(), 1);
    for (const Ball& ball : rounded_.balls) {
      for (const Vector& generator : ball.generators) program_.variables.push_back({column_of(generator), 0, -1, 1});
    }
    coefficient_count_ = program_.variables.size();
    for (std::size_t row = 0; row < v.size(); ++row) {
      for (const int side : {1, -1}) program_.variables.push_back({{{row, side}}, 1, 0, std::nullopt});
    }
    for (std::size_t hull = 0; hull < body.hulls.size(); ++hull) seed(hull, offset);
  }

  Location solve() {
    constexpr int max_rounds = 200;
    for (int round = 0; round < max_rounds; ++round) {
      solution_ = solve_linear_program(program_, [this] { return graph_.deadline.expired(); });
      graph_.deadline.check();
      if (solution_.status != LinearStatus::optimal) break;
      if (solution_.objective <= noise_) {
        Weights found = weights();
        return check_weights(graph_, body_, v_, found) ? Location{std::move(found), {}} : Location{};
      }
      const Vector direction = vector_of(std::span(solution_.dual).first(v_.size()));
      if (separates(graph_, body_, v_, direction)) return {{}, direction};
      if (!add_members_toward(direction)) break;
    }
    return {};
  }

  // Confines the coefficients of a round ball to a small box.
  void confine(std::size_t ball, const std::vector<Rational>& middle, const Rational& margin) {
    for (std::size_t i = 0; i < middle.size(); ++i) {
      program_.variables[first_coefficient(ball) + i].lower = middle[i] - margin;
      program_.variables[first_coefficient(ball) + i].upper = middle[i] + margin;
    }
  }

  // Cuts the last solution off from each round ball that it leaves.
  bool add_cuts() {
    if (solution_.status != LinearStatus::optimal) return false;
    const std::size_t rows = program_.right_side.size();
    for (std::size_t b = 0; b < body_.balls.size(); ++b) {
      const Ball& ball = body_.balls[b];
      const Vector u = vector_of(std::span(solution_.primal).subspan(first_coefficient(b), ball.generators.size()));
      if (admits(graph_, ball, u)) continue;
      const std::size_t row = program_.right_side.size();
      Vector normal;
      for (std::size_t i = 0; i < u.size(); ++i) {
        const Rational size = power(graph_, abs(u[i]), 1 / (ball.p - 1)).approximate();
        normal.emplace_back(u[i].sign() * round_to_bits(size, 128));
        program_.variables[first_coefficient(b) + i].column.push_back({row, normal.back().rational()});
      }
      program_.right_side.push_back(round_to_bits(norm(graph_, normal, ball.p).approximate(), 180, Round::up));
      program_.variables.push_back({{{row, 1}}, 0, 0, std::nullopt});
    }
    return program_.right_side.size() > rows;
  }

 private:
  static std::vector<Program::Entry> column_of(const Vector& v) {
    std::vector<Program::Entry> column;
    for (std::size_t row = 0; row < v.size(); ++row) {
      if (!v[row].is_plain_zero()) column.push_back({row, v[row].rational()});
    }
    return column;
  }

  [[nodiscard]] std::size_t first_coefficient(std::size_t ball) const {
    std::size_t first = 0;
    for (std::size_t b = 0; b < ball; ++b) first += body_.balls[b].generators.size();
    return first;
  }

  void seed(std::size_t hull, const Vector& offset) {
    const std::vector<Body>& parts = rounded_.hulls[hull];
    for (std::size_t i = 0; i < parts.size(); ++i) {
      Member<Real> member =
          parts[i].is_point() ? Member<Real>{parts[i].centre} : farthest(parts[i], plus(offset, parts[i].centre, -1));
      member.selection.insert(member.selection.begin(), i);
      add_member(hull, member);
    }
  }

  void add_member(std::size_t hull, const Member<Real>& member) {
    members_.emplace_back(program_.variables.size(), member.selection);
    members_.back().second.insert(members_.back().second.begin(), hull);
    program_.variables.push_back({column_of(member.point), 0, 0, std::nullopt});
    program_.variables.back().column.push_back({v_.size() + hull, 1});
  }

  bool add_members_toward(const Vector& direction) {
    const std::size_t before = members_.size();
    for (std::size_t hull = 0; hull < body_.hulls.size(); ++hull) {
      const Member<Real> member = farthest(Body{Vector(v_.size()), {}, {rounded_.hulls[hull]}}, direction);
      if ((inner_product(member.point, direction) + solution_.dual[v_.size() + hull]).sign() > 0) {
        add_member(hull, member);
      }
    }
    return members_.size() > before;
  }

  [[nodiscard]] Weights weights() const {
    const Rational blur = noise_.is_zero() ? Rational(0) : ldexp(Rational(1), -120);
    Weights found;
    const auto add = [&](const Rational& value) {
      const bool at_end = abs(1 - abs(value)) <= blur;
      if (!at_end && !blur.is_zero()) found.inexact.push_back(found.values.size());
      found.values.push_back(at_end ? value.sign() : blur.is_zero() ? value : round_to_bits(value, 100));
    };
    for (std::size_t i = 0; i < coefficient_count_; ++i) add(solution_.primal[i]);
    for (const auto& [variable, numbers] : members_) {
      if (solution_.primal[variable] <= blur) continue;
      add(solution_.primal[variable]);
      found.members.insert(found.members.end(), numbers.begin(), numbers.end());
    }
    return found;
  }

  Graph& graph_;
  const Body& body_;
  const Vector& v_;
  Body rounded_;
  Rational noise_;  // what the approximations may add to the distance
  Program program_;
  LinearSolution<Rational> solution_;
  std::size_t coefficient_count_ = 0;
  std::vector<std::pair<std::size_t, std::vector<Rational>>> members_;  // their variables, and how Weights lists them
};

bool is_settled(const Location& location) { return location.weights || location.direction; }

// The shortest way from the flat summands to v is the best that unit balls on separate coordinates can be asked for.
Location by_shortest_remainder(Graph& graph, const Body& body, const Vector& v, Locator locator) {
  Body flat = body;
  std::erase_if(flat.balls, [](const Ball& ball) { return !ball.is_segment(); });
  const Vector remainder = plus(v, nearest_member(graph, flat, v).point, -1);
  if (const Vector direction = vector_of(approximate(remainder)); separates(graph, body, v, direction)) {
    return {{}, direction};
  }
  std::vector<Vector> generators;
  for (const Ball& ball : body.balls) {
    if (!ball.is_segment()) generators.insert(generators.end(), ball.generators.begin(), ball.generators.end());
  }
  const auto coefficients = combination_of(generators, remainder);
  if (!coefficients) return {};
  auto next = coefficients->begin();
  for (std::size_t b = 0; b < body.balls.size(); ++b) {
    if (body.balls[b].is_segment()) continue;
    const Vector own(next, next + static_cast<std::ptrdiff_t>(body.balls[b].generators.size()));
    next += static_cast<std::ptrdiff_t>(own.size());
    locator.confine(b, approximate(own), 0);
    if (admits(graph, body.balls[b], own)) continue;
    Vector direction(v.size());
    for (std::size_t i = 0; i < own.size(); ++i) direction = plus(direction, body.balls[b].generators[i], own[i]);
    direction = vector_of(approximate(direction));
    return separates(graph, body, v, direction) ? Location{{}, direction} : Location{};
  }
  return locator.solve();
}

// Projects v in floats on the body with its round balls shrunk, which leaves room to repair the rounding errors.
Location by_projection(Graph& graph, const Body& body, const Vector& v, Locator locator, double room) {
  BasicBody<double> shrunk = rough_copy(body);
  for (BasicBall<double>& ball : shrunk.balls) {
    if (ball.is_segment()) continue;
    for (std::vector<double>& generator : ball.generators) generator = plus(generator, generator, -room);
  }
  const Blend<double> blend = roughly_nearest(shrunk, to_doubles(v), graph.deadline);
  const Vector direction = exactly(plus(to_doubles(v), blend.point, -1));
  if (separates(graph, body, v, direction)) return {{}, direction};
  std::size_t first = 0;
  for (std::size_t b = 0; b < body.balls.size(); first += body.balls[b++].generators.size()) {
    if (body.balls[b].is_segment()) continue;
    std::vector<double> middle(body.balls[b].generators.size());
    for (std::size_t k = 0; k < blend.members.size(); ++k) {
      for (std::size_t i = 0; i < middle.size(); ++i) {
        middle[i] += (1 - room) * blend.weights[k] * blend.members[k].selection[first + i].to_double();
      }
    }
    locator.confine(b, approximate(exactly(middle)), Rational::from_double(room) / (2 * middle.size()));
  }
  return locator.solve();
}

}  // namespace

Location locate(Graph& graph, const Body& body, const Vector& v) {
  constexpr int max_cut_rounds = 16;
  Locator locator(graph, body, v);
  Location found = locator.solve();
  if (is_settled(found) || is_polytope(body)) return found;
  found = by_shortest_remainder(graph, body, v, locator);
  for (const double room : {1e-2, 1e-5, 1e-9}) {
    if (!is_settled(found)) found = by_projection(graph, body, v, locator, room);
  }
  for (int round = 0; round < max_cut_rounds && !is_settled(found) && locator.add_cuts(); ++round) {
    found = locator.solve();
  }
  return found;
}

// Gordan's alternative: there is such a direction unless 0 lies in the hull of the normals.
OpenCone OpenCone::narrowed(Graph& graph, std::span<const Vector> more) const {
  OpenCone cone{normals};
  cone.normals.insert(cone.normals.end(), more.begin(), more.end());
  const auto admits_inside = [this](const Vector& normal) { return inner_product(normal, *inside).known_sign() > 0; };
  if (inside && std::all_of(more.begin(), more.end(), admits_inside)) return {std::move(cone.normals), inside};
  if (cone.normals.empty()) return cone;

  const Vector origin(cone.normals.front().size());
  Body hull{origin, {}, {{}}};
  for (const Vector& normal : cone.normals) hull.hulls.front().push_back({normal});
  const Location location = locate(graph, hull, origin);
  if (location.direction) cone.inside = scaled(*location.direction, -1);
  if (location.weights) {
    const Vector values = check_weights(graph, hull, origin, *location.weights).value();
    cone.obstruction.emplace(cone.normals.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      (*cone.obstruction)[static_cast<std::size_t>(*location.weights->members[2 * k + 1].to_integer())] += values[k];
    }
  }
  return cone;
}

}  // namespace basin::clarke
