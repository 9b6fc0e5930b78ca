#include "clarke/subdifferential.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <set>

#include "clarke/hausdorff.hpp"
#include "clarke/lipschitz.hpp"
#include "clarke/nearest.hpp"
#include "clarke/polytope.hpp"
#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "support/catch.hpp"

namespace basin::clarke {
namespace {

using Row = std::vector<std::int64_t>;

// Each kink is the absolute value of an integer combination of the features and of earlier kinks, and the last row is
// the function. The features are the coordinates, then for a curved function x^2, x*y and y^2.
struct Network {
  std::size_t dimension, features;
  std::vector<Row> rows;

  Network(std::mt19937& random, std::size_t size, std::size_t kinks, bool is_curved)
      : dimension(size), features(is_curved ? 5 : size) {
    for (std::size_t j = 0; j <= kinks; ++j) {
      rows.emplace_back(features + j);
      for (std::size_t i = 0; i < features + j; ++i) {
        const bool is_rare = i >= features && j < kinks;
        rows.back()[i] = is_rare && random() % 2 == 0 ? 0 : static_cast<std::int64_t>(random() % 3) - 1;
      }
      // Tangent kinks are the hard case.
      if (is_curved && j > 0 && j < kinks && random() % 3 != 0) std::copy_n(rows[0].begin(), 2, rows.back().begin());
    }
  }

  [[nodiscard]] ScalarFunction function(Graph& graph) const {
    const Expr z = graph.variable("z", {dimension});
    std::vector<Expr> values = entries(z);
    if (features > dimension)
      values.insert(values.end(), {square(values[0]), values[0] * values[1], square(values[1])});
    Expr total;
    for (const Row& row : rows) {
      total = graph.constant(0);
      for (std::size_t i = 0; i < row.size(); ++i) total = total + Rational(row[i]) * values[i];
      values.push_back(values.size() % 2 == 0 ? abs(total) : 2 * relu(total) - total);
    }
    return {z, total};
  }
};

// Fourier-Motzkin elimination: whether some direction has a positive product with every row.
bool is_feasible(std::set<Row> rows, std::size_t dimension) {
  for (std::size_t i = 0; i < dimension; ++i) {
    std::set<Row> next;
    for (const Row& a : rows) {
      if (a[i] == 0) next.insert(a);
      for (const Row& b : rows) {
        if (a[i] <= 0 || b[i] >= 0) continue;
        Row mixed(dimension);
        for (std::size_t k = 0; k < dimension; ++k) mixed[k] = a[i] * b[k] - b[i] * a[k];
        next.insert(mixed);
      }
    }
    rows = next;
  }
  return rows.empty();
}

std::set<Row> gradients_by_brute_force(const Network& network) {
  const std::size_t size = network.dimension, kinks = network.rows.size() - 1;
  std::set<Row> gradients;
  for (std::size_t pattern = 0; pattern < (std::size_t{1} << kinks); ++pattern) {
    std::vector<Row> forms;
    std::set<Row> walls;
    for (const Row& row : network.rows) {
      const std::int64_t sign = (pattern >> forms.size()) % 2 == 0 ? 1 : -1;
      Row form(size);
      for (std::size_t k = 0; k < size; ++k) {
        form[k] = sign * row[k];
        for (std::size_t j = 0; j < forms.size(); ++j) form[k] += sign * row[size + j] * forms[j][k];
      }
      if (forms.size() < kinks && form != Row(size)) walls.insert(form);
      forms.push_back(form);
    }
    if (is_feasible(walls, size)) gradients.insert(forms.back());
  }
  return gradients;
}

Vector vector_from(const Row& row) {
  Vector v;
  for (const std::int64_t x : row) v.emplace_back(Rational(x));
  return v;
}

Row random_row(std::mt19937& random, std::size_t size) {
  Row row(size);
  for (std::int64_t& x : row) x = static_cast<std::int64_t>(random() % 15) - 7;
  return row;
}

// The gradient of a curved network at (x, y), unless that is on a kink.
std::optional<std::array<double, 2>> gradient_at(const Network& network, double x, double y) {
  std::vector<std::array<double, 3>> jets = {{x, 1, 0}, {y, 0, 1}, {x * x, 2 * x, 0}, {x * y, y, x}, {y * y, 0, 2 * y}};
  for (const Row& row : network.rows) {
    std::array<double, 3> jet{};
    for (std::size_t i = 0; i < row.size(); ++i) {
      for (std::size_t k = 0; k < 3; ++k) jet[k] += static_cast<double>(row[i]) * jets[i][k];
    }
    if (&row == &network.rows.back()) return std::array{jet[1], jet[2]};
    if (std::abs(jet[0]) < 1e-17 && std::abs(jet[1]) + std::abs(jet[2]) > 1e-12) break;
    jets.push_back(jet[0] < 0 ? std::array{-jet[0], -jet[1], -jet[2]} : jet);
  }
  return std::nullopt;
}

// Along curves that start in each direction that a kink can have, rounded to the integers that they tend to.
// Some pieces are as thin as the cube of the step, and take more twists to meet.
std::set<Row> sampled_limits(const Network& network, int twists) {
  constexpr double step = 1.0 / 4096;
  std::set<Row> limits;
  for (int start = 0; start < 81; ++start) {
    const int dx = start / 9 - 4, dy = start % 9 - 4;
    for (int bend = -24; bend <= 24 && (dx != 0 || dy != 0); ++bend) {
      for (int twist = -twists; twist <= twists; ++twist) {
        const double turn = step * step * (bend / 8.0 + step * (twist / 4.0 + 0.03));
        const auto g = gradient_at(network, step * dx - turn * dy, step * dy + turn * dx);
        if (g) limits.insert({std::llround((*g)[0]), std::llround((*g)[1])});
      }
    }
  }
  return limits;
}

Row rounded(const Vector& v) {
  Row row;
  for (const Real& x : v) row.push_back(x.rational().to_integer().value());
  return row;
}

}  // namespace

TEST_CASE("a nested piecewise-affine function has the subdifferential that brute force gives", "[clarke]") {
  std::mt19937 random(1);
  for (std::size_t trial = 0; trial < 240; ++trial) {
    CAPTURE(trial);
    Graph graph;
    const Network network(random, 1 + trial % 3, 2 + trial % 5, false);
    const Expr origin = graph.constant(0, {network.dimension});
    const std::set<Row> expected = gradients_by_brute_force(network);
    const SetBounds bounds = subdifferential(network.function(graph), origin);
    REQUIRE(bounds.is_exact());
    const std::vector<Vector> corners = vertices(graph, bounds.known).value();
    for (const Vector& corner : corners) REQUIRE(expected.contains(rounded(corner)));
    for (const Row& gradient : expected) REQUIRE(locate(graph, bounds.known, vector_from(gradient)).weights);

    // The same without listing any pieces.
    const SetBounds lazy = subdifferential(network.function(graph), origin, 0);
    const Vector w = vector_from(random_row(random, network.dimension));
    const Vector extreme = farthest(bounds.known, w).point;
    REQUIRE((lazy.support_bound(w).value - inner_product(extreme, w)).sign() == 0);
    REQUIRE(place(lazy, extreme).weights);
    if (!vanishes(w)) REQUIRE(place(lazy, plus(extreme, w, ldexp(Rational(1), -80))).direction);
  }
}

TEST_CASE("gradients near curved kinks approach the outer set, and every inner vertex", "[clarke]") {
  std::mt19937 random(2);
  int exact = 0;
  constexpr int trials = 80;
  for (int trial = 0; trial < trials; ++trial) {
    CAPTURE(trial);
    Graph graph;
    const Network network(random, 2, 2 + static_cast<std::size_t>(trial % 2), true);
    CAPTURE(network.rows);
    const SetBounds bounds = subdifferential(network.function(graph), graph.constant(0, {2}));
    const std::set<Row> limits = sampled_limits(network, 0);
    for (const Row& limit : limits) REQUIRE(locate(graph, bounds.outer(), vector_from(limit)).weights);
    const std::vector<Vector> corners = vertices(graph, bounds.inner()).value();
    for (const Vector& corner : corners) {
      REQUIRE((limits.contains(rounded(corner)) || sampled_limits(network, 12).contains(rounded(corner))));
    }
    exact += static_cast<int>(bounds.is_exact());
  }
  CHECK(exact >= trials * 9 / 10);
}

TEST_CASE("the nearest member of a zonotope is exact", "[clarke]") {
  std::mt19937 random(3);
  Graph graph;
  for (int trial = 0; trial < 40; ++trial) {
    Body body{vector_from(random_row(random, 4))};
    for (int k = 0; k < 6; ++k) body.balls.push_back({{vector_from(random_row(random, 4))}});
    const Vector target = scaled(vector_from(random_row(random, 4)), 4);
    const Vector found = nearest_member(graph, body, target).point, gap = plus(target, found, -1);
    REQUIRE(locate(graph, body, found).weights);
    REQUIRE((support(graph, body, gap) - inner_product(found, gap)).sign() == 0);
  }
}

TEST_CASE("weights that leave the body are not accepted", "[clarke]") {
  Graph graph;
  const Body body = minkowski_sum({{0, 0}, {{{{1, 0}, {0, 1}}}}}, hull_of(std::vector<Vector>{{0, 0}, {2, 0}}));
  const auto accepts = [&](const Vector& v, const Weights& weights) {
    return check_weights(graph, body, v, weights).has_value();
  };
  const Rational half(1, 2), hair = ldexp(Rational(1), -200);
  CHECK(accepts({1, 1}, {{0, 0, 0, 1}, {0, 1, half, half}, {}}));
  CHECK(accepts({1, 1}, {{0, 0, 0, 1}, {0, 0, half, half}, {1}}));
  CHECK_FALSE(accepts({1 + hair, 1}, {{0, 0, 0, 1}, {hair, 1, half, half}, {}}));
  CHECK_FALSE(accepts({1, 1 + hair}, {{0, 0, 0, 1}, {0, 1, half, half}, {1}}));
  CHECK_FALSE(accepts({4, 0}, {{0, 0, 0, 1}, {0, 0, -1, 2}, {}}));
  CHECK_FALSE(accepts({4, 0}, {{0, 1}, {0, 0, 2}, {}}));
  CHECK_FALSE(accepts({0, 0}, {{0, 2}, {0, 0, 1}, {}}));
  CHECK_FALSE(accepts({0, 0}, {{1, 0}, {0, 0, 1}, {}}));
  CHECK_FALSE(accepts({0, 0}, {{0, 0}, {0, 0}, {}}));
}

TEST_CASE("the Hausdorff distance of round sets is bracketed closely", "[clarke]") {
  Graph graph;
  const Expr z = graph.variable("z", {2}), origin = graph.constant(0, {2});
  const Expr ellipse = sqrt(9 * square(entry(z, 0)) + square(entry(z, 1))), box = sum(abs(z));
  const BigInterval range =
      enclose(hausdorff_distance(ConvexSet::clarke({z, ellipse}, origin), ConvexSet::clarke({z, box}, origin)));
  CHECK(contains(range, 2));
  CHECK(*range.exact_upper() - *range.exact_lower() < Rational(1, 1'000'000'000));
}

TEST_CASE("a function is never shown both Lipschitz and singular", "[clarke]") {
  Graph graph;
  const Expr x = graph.variable("x"), zero = graph.constant(0), third = graph.constant(Rational(1, 3));
  for (const Expr body : {sqrt(abs(x)), sqrt(x), pow(x, 1 + third), acos(1 - abs(x)), x + pow(relu(x), third),
                          sqrt(abs(x)) * cos(x), asin(x + 1), max(sqrt(abs(x)), x)}) {
    CHECK(is_shown_singular({x, body}, zero));
    CHECK_FALSE(local_model({x, body}, zero));
  }
  for (const Expr body : {x * sqrt(abs(x)), pow(abs(x), 1 + third), sqrt(square(x) + pow(x, 4)), sqrt(1 + x)}) {
    CHECK_FALSE(is_shown_singular({x, body}, zero));
    CHECK(local_model({x, body}, zero));
  }
  for (const Expr body : {max(sqrt(abs(x)), 1 + zero), sin(x) * sqrt(abs(x)), acos(1 - square(x)), sqrt(1 - cos(x)),
                          min(sqrt(abs(x)), abs(x)), sin(sqrt(abs(x))) - sqrt(abs(x)), cos(sqrt(abs(x)))}) {
    CHECK_FALSE(is_shown_singular({x, body}, zero));
  }
}

}  // namespace basin::clarke
