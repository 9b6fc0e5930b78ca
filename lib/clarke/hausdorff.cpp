#include "clarke/hausdorff.hpp"

#include <algorithm>
#include <map>

#include "clarke/nearest.hpp"
#include "clarke/polytope.hpp"
#include "clarke/set_bounds.hpp"
#include "clarke/support.hpp"
#include "expr/build.hpp"
#include "expr/evaluate.hpp"

namespace basin::clarke {
namespace {

// Bounds on the greatest distance from a member of a to b, which is the greatest lead of a's support over b's on the
// unit sphere, or 0.
struct Excess {
  Real lower, upper;
};

// Removes the Euclidean balls of full dimension, and returns the sum of their radii.
Real take_radius(Graph& graph, Body& body) {
  Real radius;
  std::erase_if(body.balls, [&](const Ball& ball) {
    if (ball.is_segment() || ball.p != 2) return false;
    Vector gram = gram_of(ball);
    const Real squared = gram.front();
    for (std::size_t i = 0; i < body.dimension(); ++i) gram[i * (body.dimension() + 1)] -= squared;
    if (vanishes(gram)) radius += power(graph, squared, Rational(1, 2));
    return vanishes(gram);
  });
  return radius;
}

Real lead_along(Graph& graph, const Body& a, const Body& b, const Vector& w) {
  return (support(graph, a, w) - support(graph, b, w)) / norm(graph, w);
}

// The greatest lead is at a vertex of a if it is positive. Otherwise it is minus the room that a has within b, which
// is least at a facet.
std::optional<Real> exact_excess(Graph& graph, Body a, Body b) {
  const Real rounding = take_radius(graph, a) - take_radius(graph, b);
  const auto corners = is_polytope(b) ? vertices(graph, a, 2000) : std::nullopt;
  if (!corners) return std::nullopt;
  Real squared;
  for (const Vector& corner : *corners) {
    const Blend<Real> blend = nearest_member(graph, b, corner);
    if (!blend.is_nearest) return std::nullopt;
    const Vector gap = plus(corner, blend.point, -1);
    squared = max(squared, inner_product(gap, gap));
  }
  if (squared.sign() > 0 || rounding.sign() <= 0) return max(power(graph, squared, Rational(1, 2)) + rounding, 0);
  const auto normals = facet_normals(graph, b);
  if (!normals) return std::nullopt;
  Real excess;
  for (const Vector& normal : *normals) excess = max(excess, lead_along(graph, a, b, normal) + rounding);
  return excess;
}

constexpr int bits = 128;
using Enclosures = std::vector<BigInterval>;

BigInterval enclosed_norm(const Enclosures& v, const Rational& p) {
  if (v.size() == 1) return abs(v.front());
  BigInterval total;
  for (const BigInterval& x : v) total += p == 2 ? square(x) : pow(abs(x), BigInterval::enclosing(p, bits));
  return p == 2 ? sqrt(total) : pow(total, BigInterval::enclosing(1 / p, bits));
}

// Unlike `support`, this makes no nodes for roots.
BigInterval enclosed_support(const BasicBody<BigInterval>& body, const Enclosures& direction) {
  BigInterval total = inner_product(body.centre, direction);
  for (const BasicBall<BigInterval>& ball : body.balls) {
    Enclosures products;
    for (const Enclosures& generator : ball.generators) products.push_back(inner_product(generator, direction));
    total += enclosed_norm(products, ball.p);
  }
  for (const auto& hull : body.hulls) {
    BigInterval greatest = enclosed_support(hull.front(), direction);
    for (const auto& part : std::span(hull).subspan(1)) greatest = max(greatest, enclosed_support(part, direction));
    total += greatest;
  }
  return total;
}

Rational end_of(const BigInterval& range, Round side) {
  const auto end = side == Round::up ? range.exact_upper() : range.exact_lower();
  if (!end) throw TooLarge("the distance cannot be evaluated");
  return *end;
}

std::size_t vector_count(const Body& body) {
  std::size_t count = 1;
  for (const Ball& ball : body.balls) count += ball.generators.size() * (ball.p == 2 ? 1 : 30);
  for (const auto& hull : body.hulls) {
    for (const Body& part : hull) count += vector_count(part);
  }
  return count;
}

// Branch and bound on directions, over boxes on the faces of the cube.
class DirectionNet {
 public:
  DirectionNet(Graph& graph, const Body& a, const Body& b)
      : graph_(graph), a_(a), b_(b), rough_b_(rough_copy(b)), enclosed_a_(enclosed(a)), enclosed_b_(enclosed(b)) {}

  Excess bracket() {
    constexpr std::size_t max_dimension = 7, max_work = 4'000'000;
    const std::size_t size = a_.dimension();
    first_lower_bound();
    // A lead below the one in the other order does not affect the distance.
    const Rational opposite = DirectionNet(graph_, b_, a_).first_lower_bound();
    if (size > max_dimension) return {lower_, crude_bound()};

    for (std::size_t axis = 0; axis < size; ++axis) {
      for (const int side : {1, -1}) {
        Cell face{scaled(unit_vector(size, axis), side), std::vector<Rational>(size, 1)};
        face.radii[axis] = 0;
        add(std::move(face));
      }
    }
    const std::size_t cost = (size << size) * (8 + vector_count(a_)) + 8 * size * vector_count(b_);
    for (std::size_t work = 0;
         work < max_work && std::prev(cells_.end())->first > max(lower_ + ldexp(lower_, -38), opposite); work += cost) {
      split(std::move(cells_.extract(std::prev(cells_.end())).mapped()));
    }
    return {lower_, min(max(lower_, std::prev(cells_.end())->first), crude_bound())};
  }

 private:
  struct Cell {
    Vector middle;
    std::vector<Rational> radii;
  };

  Rational first_lower_bound() {
    const Member<double> outlier = outlying_members(graph_, a_, b_).front();
    const Vector w = exactly(plus(outlier.point, roughly_nearest(rough_b_, outlier.point, graph_.deadline).point, -1));
    if (!vanishes(w)) try_direction(enclosed(w));
    return lower_;
  }

  [[nodiscard]] Enclosures enclosed(const Vector& v) const {
    Enclosures ranges;
    for (const Real& x : v) {
      ranges.push_back(x.is_rational() ? BigInterval::enclosing(x.rational(), bits) : enclose(x.term(graph_), bits));
    }
    return ranges;
  }

  [[nodiscard]] BasicBody<BigInterval> enclosed(const Body& body) const {
    return converted<BigInterval>(body, [this](const Vector& v) { return enclosed(v); });
  }

  void try_direction(const Enclosures& w) {
    const BigInterval lead = enclosed_support(enclosed_a_, w) - enclosed_support(enclosed_b_, w);
    lower_ = max(lower_, end_of(lead / enclosed_norm(w, 2), Round::down));
  }

  // From one member of b to the corners of a box around a.
  [[nodiscard]] Rational crude_bound() const {
    const Vector base = nearest_member(graph_, b_, a_.centre).point;
    Vector reach;
    for (std::size_t i = 0; i < base.size(); ++i) {
      const Vector axis = unit_vector(base.size(), i);
      reach.push_back(max(support(graph_, a_, axis) - base[i], support(graph_, a_, scaled(axis, -1)) + base[i]));
    }
    return end_of(enclosed_norm(enclosed(reach), 2), Round::up);
  }

  // With m the middle and v a member of b, the lead at w / |w| is at most (h_a(w) - v.w) |m| / (m.w) if it is positive.
  // That is a convex function over a positive linear one, so it is greatest at a corner.
  void add(Cell cell) {
    const Vector v = selected(graph_, b_, farthest(rough_b_, to_doubles(cell.middle)).selection).value();
    std::vector<Vector> corners = {cell.middle};
    for (std::size_t i = 0; i < cell.radii.size(); ++i) {
      if (cell.radii[i].is_zero()) continue;
      const std::size_t count = corners.size();
      for (std::size_t k = 0; k < count; ++k) {
        corners.push_back(corners[k]);
        corners[k][i] -= cell.radii[i];
        corners.back()[i] += cell.radii[i];
      }
    }
    const Enclosures middle = enclosed(cell.middle), member = enclosed(v);
    BigInterval bound;
    for (const Vector& corner : corners) {
      const Enclosures w = enclosed(corner);
      const BigInterval along = inner_product(middle, w);
      if (!certainly_positive(along)) return split(std::move(cell));
      bound = max(bound, (enclosed_support(enclosed_a_, w) - inner_product(member, w)) / along);
    }
    try_direction(middle);
    graph_.deadline.check();
    cells_.emplace(end_of(enclosed_norm(middle, 2) * bound, Round::up), std::move(cell));
  }

  void split(Cell cell) {
    const auto widest =
        static_cast<std::size_t>(std::max_element(cell.radii.begin(), cell.radii.end()) - cell.radii.begin());
    cell.radii[widest] /= 2;
    for (const int side : {1, -1}) {
      add({plus(cell.middle, unit_vector(cell.middle.size(), widest), side * cell.radii[widest]), cell.radii});
    }
  }

  Graph& graph_;
  const Body &a_, &b_;
  BasicBody<double> rough_b_;
  BasicBody<BigInterval> enclosed_a_, enclosed_b_;
  Rational lower_;
  std::multimap<Rational, Cell> cells_;  // by their bounds
};

Excess excess_of(Graph& graph, Body a, Body b) {
  cancel_common_summands(graph, a, b);
  if (const auto exact = exact_excess(graph, a, b)) return {*exact, *exact};
  return DirectionNet(graph, a, b).bracket();
}

Excess excess_of(const SetBounds& a, const SetBounds& b) {
  Graph& graph = *a.graph;
  if (a.is_exact() && b.is_exact()) return excess_of(graph, a.known, b.known);
  return {excess_of(graph, a.inner(a.axis_hints()), b.outer()).lower,
          excess_of(graph, a.outer(), b.inner(b.axis_hints())).upper};
}

}  // namespace

Expr hausdorff_distance(const ConvexSet& a, const ConvexSet& b) {
  if (a.shape() != b.shape()) {
    throw ShapeError("there is no distance between sets whose members are " + a.shape().describe() + " and " +
                     b.shape().describe());
  }
  if (a.shape().size() == 1) {
    const Expr up = a.graph().constant(1, a.shape());
    return max(abs(support_of(a, up) - support_of(b, up)), abs(support_of(a, -up) - support_of(b, -up)));
  }
  if (!a.is_constant() || !b.is_constant())
    throw TooLarge("hausdorff needs sets without variables, or sets of numbers");
  const SetBounds first = bounds_of(a, many_pieces), second = bounds_of(b, many_pieces);
  const Excess forward = excess_of(first, second), backward = excess_of(second, first);
  std::vector<Expr> parameters = a.operands();
  for (const Expr operand : b.operands()) parameters.push_back(operand);
  return between(max(forward.lower, backward.lower), max(forward.upper, backward.upper),
                 "hausdorff of " + a.structure() + " and " + b.structure(), std::move(parameters));
}

}  // namespace basin::clarke
