#include "clarke/members.hpp"

#include <algorithm>

#include "clarke/curvature.hpp"
#include "clarke/lipschitz.hpp"
#include "clarke/polytope.hpp"
#include "clarke/set_bounds.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"

namespace basin::clarke {
namespace {

Formula in_dual_ball(Expr coefficients, const Rational& p) {
  if (coefficients.size() == 1 || p == 1) return is_nonnegative(1 - abs(coefficients));
  if (p == 2) return is_nonnegative(1 - sqnorm(coefficients));
  return is_nonnegative(1 - sum(pow(abs(coefficients), coefficients.graph().constant(p / (p - 1)))));
}

class MemberWriter {
 public:
  MemberWriter(Graph& graph, const NewVariable& make, bool divides_norms)
      : graph_(graph), make_(make), divides_norms_(divides_norms) {}

  GeneralMember finish(const ConvexSet& set) && {
    result_.member = of_set(set);
    return std::move(result_);
  }

 private:
  Expr of_set(const ConvexSet& set) {
    switch (set.kind()) {
      case ConvexSet::Kind::hull:
        return of_points(set);
      case ConvexSet::Kind::sum: {
        const Expr first = of_set(set.parts().front());
        return first + of_set(set.parts().back());
      }
      case ConvexSet::Kind::multiple:
        return set.factor() * of_set(set.parts().front());
      case ConvexSet::Kind::tangent:
        return tangent_part(set.point(), of_set(set.parts().front()));
      default:
        break;
    }
    const bool is_clarke = set.kind() == ConvexSet::Kind::clarke;
    if (set.is_constant()) {
      const SetBounds bounds = bounds_of(set, many_pieces);
      if (is_clarke || bounds.is_exact()) return array_of(graph_, of_body(bounds.outer()), set.shape());
    }
    if (is_clarke) return of_gradients(set.function(), set.point());
    // The subdifferentials on a ball have a connected union.
    const Expr nearby = make_(set.shape()), offset = nearby - set.point();
    if (nearby.size() == 1) {
      result_.constraints.push_back(is_nonnegative(set.radius() + offset) && is_nonnegative(set.radius() - offset));
    } else {
      result_.constraints.push_back(is_nonnegative(square(set.radius()) - sqnorm(offset)));
    }
    result_.is_convex = false;
    return of_gradients(set.function(), nearby);
  }

  Expr bounded(const Shape& shape, int lower) {
    const Expr variable = make_(shape);
    result_.constraints.push_back(is_nonnegative(variable - lower) && is_nonnegative(1 - variable));
    return variable;
  }

  Vector blend(const std::vector<Vector>& points) {
    Vector total = points.front();
    if (points.size() == 1) return total;
    const Expr weights = bounded({points.size() - 1}, 0);
    result_.constraints.push_back(is_nonnegative(1 - sum(weights)));
    for (std::size_t k = 1; k < points.size(); ++k) {
      total = plus(std::move(total), plus(points[k], points.front(), -1), Real(entries(weights)[k - 1]));
    }
    return total;
  }

  Expr of_points(const ConvexSet& set) { return array_of(graph_, blend(rows_of(set)), set.shape()); }

  Vector of_body(const Body& body) {
    Vector total = body.centre;
    for (const Ball& ball : body.balls) {
      const Expr coefficients = bounded({ball.generators.size()}, -1);
      if (!ball.is_segment()) result_.constraints.push_back(in_dual_ball(coefficients, ball.p));
      for (std::size_t k = 0; k < ball.generators.size(); ++k) {
        total = plus(std::move(total), ball.generators[k], Real(entries(coefficients)[k]));
      }
    }
    for (const std::vector<Body>& hull : body.hulls) {
      std::vector<Vector> points;
      for (const Body& part : hull) points.push_back(of_body(part));
      total = plus(std::move(total), blend(points));
    }
    return total;
  }

  // Every limit of gradients is the formula's value at limits of the signs, and of the gradients of the norms. These
  // multipliers range over a convex set, so the values do if the formula is affine in them.
  Expr of_gradients(const ScalarFunction& function, Expr point) {
    result_.singular.push_back(may_be_singular(function, point));
    const NormedBody normed(function);
    const Substitution at_point = {{function.parameter, point}};
    std::vector<Expr> multipliers;
    const Expr body = with_linear_norms(normed, at_point, multipliers);
    const Expr slope =
        with_multipliers(gradient(body, function.parameter), function.parameter,
                         [&](const Shape& shape) { return multipliers.emplace_back(bounded(shape, -1)); });
    result_.is_convex = result_.is_convex && curvature_of(slope, multipliers).is_affine();
    return substitute(slope, at_point);
  }

  // Replaces each norm by a function with the same value at the point, whose gradient in the array is a multiplier.
  Expr with_linear_norms(const NormedBody& normed, const Substitution& at_point, std::vector<Expr>& multipliers) {
    Substitution replacements;
    for (const Expr node : normed.nodes) {
      const auto found = normed.norms.find(node);
      if (found == normed.norms.end()) continue;
      const auto& [array, p, degree] = found->second;
      // A norm of one entry is a kink like any other, and has no gradient to keep.
      if (divides_norms_ && array.size() > 1) continue;
      const Expr moving = substitute(array, replacements), fixed = substitute(array, at_point);
      Expr linear = abs(entry(moving, 0));
      if (array.size() > 1) {
        const Expr length = pow(substitute(node, at_point), graph_.constant(1 / degree));
        const Expr unit = multipliers.emplace_back(bounded(array.shape(), -1));
        result_.constraints.push_back(in_dual_ball(unit, p) && is_zero(dot(unit, fixed) - length));
        if (p == 2) result_.constraints.push_back(is_zero(length * unit - fixed));
        result_.norms.push_back(fixed);
        linear = length + dot(unit, moving - fixed);
      }
      replacements[node] = pow(linear, graph_.constant(degree));
    }
    return substitute(normed.body, replacements);
  }

  Graph& graph_;
  const NewVariable& make_;
  bool divides_norms_;
  GeneralMember result_;
};

// The element is in the ball's plane, and its coefficients in the dual ball.
std::optional<Formula> inequalities_of_ball(Graph& graph, const Ball& ball, const Vector& offset) {
  const std::vector<Vector> across = orthogonal_complement(ball.generators, offset.size());
  std::vector<Formula> conditions;
  for (const Vector& normal : across) conditions.push_back(is_zero(inner_product(normal, offset).term(graph)));
  // The shortest coefficients are G'(G G')^+ offset. For other p they serve only if they are the only ones.
  if (ball.p != 2 && across.size() + ball.generators.size() != offset.size()) return std::nullopt;
  const Vector gram = gram_of(ball);
  std::vector<Vector> columns;
  for (auto row = gram.begin(); row != gram.end(); row += static_cast<std::ptrdiff_t>(offset.size())) {
    columns.emplace_back(row, row + static_cast<std::ptrdiff_t>(offset.size()));
  }
  Vector coefficients;
  for (const Vector& generator : ball.generators) {
    coefficients.push_back(inner_product(combination_of(columns, generator).value(), offset));
  }
  conditions.push_back(in_dual_ball(array_of(graph, coefficients, {coefficients.size()}), ball.p));
  return Formula::all(std::move(conditions));
}

}  // namespace

GeneralMember general_member(const ConvexSet& set, const NewVariable& make, bool divides_norms) {
  return MemberWriter(set.graph(), make, divides_norms).finish(set);
}

std::optional<Formula> inequalities_of(const Body& body, Expr element) {
  constexpr std::size_t max_candidates = 300;
  Graph& graph = element.graph();
  const Vector v = vector_of(element);
  if (body.hulls.empty() && body.balls.size() == 1 && !body.balls.front().is_segment() && v.size() > 1) {
    return inequalities_of_ball(graph, body.balls.front(), plus(v, body.centre, -1));
  }
  const auto normals = v.size() == 1 ? std::vector<Vector>{{1}, {-1}} : facet_normals(graph, body, max_candidates);
  if (!normals) return std::nullopt;
  std::vector<Formula> conditions;
  for (const Vector& normal : *normals) {
    const Real reach = support(graph, body, normal);
    const bool is_flat = (reach + support(graph, body, scaled(normal, -1))).known_sign() == 0;
    if (is_flat && normalised(normal).factor.sign() < 0) continue;
    const Expr slack = (reach - inner_product(normal, v)).term(graph);
    conditions.push_back(is_flat ? is_zero(slack) : is_nonnegative(slack));
  }
  return Formula::all(std::move(conditions));
}

}  // namespace basin::clarke
