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

// Branch and bound on directions, over boxes on the faces of the cube.
class DirectionNet {
 public:
  DirectionNet(Graph& graph, const Body& a, const Body& b) : graph_(graph), a_(a), b_(b), rough_b_(rough_copy(b)) {}

  Excess bracket() {
    constexpr std::size_t max_dimension = 7, max_work = 1'500'000;
    const std::size_t size = a_.dimension();
    const Member<double> outlier = outlying_members(graph_, a_, b_).front();
    const Vector w = exactly(plus(outlier.point, roughly_nearest(rough_b_, outlier.point, graph_.deadline).point, -1));
    if (!vanishes(w)) lower_ = max(0, end_of(lead_along(graph_, a_, b_, w), Round::down));
    if (size > max_dimension) return {lower_, crude_bound()};

    for (std::size_t axis = 0; axis < size; ++axis) {
      for (const int side : {1, -1}) {
        Cell face{scaled(unit_vector(size, axis), side), std::vector<Rational>(size, 1)};
        face.radii[axis] = 0;
        add(std::move(face));
      }
    }
    const std::size_t cost = (size << size) * (8 + a_.balls.size() + a_.hulls.size() * 8);
    for (std::size_t work = 0; work < max_work && std::prev(cells_.end())->first > lower_ + ldexp(lower_, -44);
         work += cost) {
      split(std::move(cells_.extract(std::prev(cells_.end())).mapped()));
    }
    return {lower_, min(max(lower_, std::prev(cells_.end())->first), crude_bound())};
  }

 private:
  struct Cell {
    Vector middle;
    std::vector<Rational> radii;
  };

  [[nodiscard]] Rational end_of(const Real& x, Round side) const {
    const BigInterval range = x.is_rational() ? BigInterval::enclosing(x.rational(), 128) : enclose(x.term(graph_));
    const auto end = side == Round::up ? range.exact_upper() : range.exact_lower();
    if (!end) throw TooLarge("the distance cannot be evaluated");
    return *end;
  }

  // From one member of b to the corners of a box around a.
  [[nodiscard]] Rational crude_bound() const {
    const Vector base = nearest_member(graph_, b_, a_.centre).point;
    Vector reach;
    for (std::size_t i = 0; i < base.size(); ++i) {
      const Vector axis = unit_vector(base.size(), i);
      reach.push_back(max(support(graph_, a_, axis) - base[i], support(graph_, a_, scaled(axis, -1)) + base[i]));
    }
    return end_of(norm(graph_, reach), Round::up);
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
    Rational bound;
    for (const Vector& w : corners) {
      const Rational along = inner_product(cell.middle, w).rational();
      if (along.sign() <= 0) return split(std::move(cell));
      bound = max(bound, end_of((support(graph_, a_, w) - inner_product(v, w)) / along, Round::up));
    }
    const Real length = norm(graph_, cell.middle);
    lower_ = max(lower_, end_of(lead_along(graph_, a_, b_, cell.middle), Round::down));
    cells_.emplace(end_of(length * bound, Round::up), std::move(cell));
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
