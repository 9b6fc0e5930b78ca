#include "clarke/goldstein.hpp"

#include <algorithm>
#include <cmath>

#include "clarke/lipschitz.hpp"
#include "clarke/nearest.hpp"
#include "clarke/pieces.hpp"
#include "clarke/scatter.hpp"
#include "clarke/subdifferential.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "linalg/linear_program.hpp"

namespace basin::clarke {
namespace {

constexpr int bits = 128;

struct Neighbourhood {
  ScalarFunction function;
  Vector centre;
  Real radius;

  [[nodiscard]] Graph& graph() const { return function.body.graph(); }

  // On a box with the ball in its interior.
  [[nodiscard]] Evaluator<BigInterval> evaluator() const {
    const BigInterval reach =
        enclose((radius * (1 + ldexp(Rational(1), -60))).term(graph()), bits) * BigInterval::between(-1, 1, bits);
    std::vector<BigInterval> box;
    for (const Real& x : centre) box.push_back(enclose(x.term(graph()), bits) + reach);
    Evaluator<BigInterval> evaluate({bits});
    evaluate.bind(function.parameter, std::move(box));
    return evaluate;
  }

  // Within the set, if the point is within the ball.
  [[nodiscard]] std::optional<Body> subgradients_at(const Vector& point) const {
    const Vector offset = plus(point, centre, -1);
    if (!((radius * radius - inner_product(offset, offset)).known_sign() >= 0)) return std::nullopt;
    return subdifferential(function, array_of(graph(), point, function.parameter.shape())).inner();
  }
};

// The term with each kink that stays off the ball replaced by its branch.
Expr without_far_kinks(const Neighbourhood& ball) {
  Evaluator<BigInterval> evaluate = ball.evaluator();
  Expr term = term_of(ball.function.body);
  return rewrite({&term, 1},
                 [&](Expr, Expr node) {
                   if (node.op() != Op::abs && node.op() != Op::max) return node;
                   const Expr first = node.operand(), second = node.op() == Op::abs ? -first : node.operand(1);
                   const BigInterval lead = evaluate(first - second).front();
                   return !lead.defined()            ? node
                          : certainly_positive(lead) ? first
                          : certainly_negative(lead) ? second
                                                     : node;
                 })
      .front();
}

// t f(centre + d / t) as a function of (d, t), if f is built from affine terms by abs and max. Its pieces around 0
// with t > 0 are the pieces of f.
std::optional<ScalarFunction> homogenised(const Neighbourhood& ball, Expr term) {
  const std::size_t size = ball.centre.size();
  const Expr parameter = ball.graph().variable("homogeneous#", {size + 1}), scale = entry(parameter, size);
  ExprMap<Expr> images;
  for (std::size_t i = 0; i < size; ++i) {
    images[entries(ball.function.parameter)[i]] = ball.centre[i].term(ball.graph()) * scale + entry(parameter, i);
  }
  for (const Expr node : postorder({&term, 1}, [](Expr below) { return below.is_constant() || is_leaf_term(below); })) {
    if (node.is_constant()) images[node] = node * scale;
    if (images.contains(node)) continue;
    const Expr a = node.operands().front(), b = node.operands().back();
    if (node.op() == Op::add || node.op() == Op::subtract || node.op() == Op::max || node.op() == Op::abs) {
      images[node] = apply_operation(node.op(), images.at(a), images.at(b), 0);
    } else if ((node.op() == Op::multiply || node.op() == Op::divide) && b.is_constant()) {
      images[node] = apply_operation(node.op(), images.at(a), b, 0);
    } else if (node.op() == Op::multiply && a.is_constant()) {
      images[node] = a * images.at(b);
    } else {
      return std::nullopt;
    }
  }
  return ScalarFunction{parameter, images.at(term)};
}

// Whether the closed polyhedron of the d with a.d + b >= 0, for each of the rows (a, b), comes within the radius of 0.
// Its part in a box around the ball is a polytope, whose nearest point Wolfe's method finds exactly.
bool comes_within(Graph& graph, const std::vector<Vector>& rows, const Real& radius) {
  if (std::all_of(rows.begin(), rows.end(), [](const Vector& row) { return row.back().sign() >= 0; })) return true;
  if (!std::all_of(rows.begin(), rows.end(), is_rational)) throw TooLarge("the pieces are not rational");
  const std::size_t size = rows.front().size() - 1;
  const std::optional<Rational> longest = enclose(radius.term(graph), bits).exact_upper();
  if (!longest) throw TooLarge("the radius cannot be evaluated");
  const Rational reach = 2 * *longest;
  LinearProgram<Rational> program{{size, {{}, 0, -reach, reach}}, {}};
  for (std::size_t k = 0; k < rows.size(); ++k) {
    for (std::size_t i = 0; i < size; ++i) program.variables[i].column.push_back({k, rows[k][i].rational()});
    program.variables.push_back({{{k, -1}}, 0, 0, std::nullopt});
    program.right_side.push_back(-rows[k].back().rational());
  }
  if (solve_linear_program(program).status == LinearStatus::infeasible) return false;
  const Oracle<Real> oracle = [&](const Vector& direction) {
    for (std::size_t i = 0; i < size; ++i) program.variables[i].cost = -direction[i].rational();
    const LinearSolution<Rational> solution = solve_linear_program(program);
    if (solution.status != LinearStatus::optimal) throw TooLarge("a linear program failed");
    return Member<Real>{vector_of(std::span(solution.primal).first(size))};
  };
  const Blend<Real> blend = nearest(oracle, Vector(size), {oracle(Vector(size))}, 1000, graph.deadline);
  if (!blend.is_nearest) throw TooLarge("the nearest point of a piece was not found");
  return (radius * radius - inner_product(blend.point, blend.point)).sign() >= 0;
}

// The gradients of the pieces whose closure meets the ball.
std::optional<SetBounds> of_affine_pieces(const Neighbourhood& ball, const ScalarFunction& cone, Expr centre,
                                          std::size_t max_pieces) {
  Graph& graph = ball.graph();
  const std::size_t size = ball.centre.size();
  const KinkGroup group = relevant_kinks(
      std::make_shared<const LocalModel>(local_model(cone, graph.constant(0, cone.parameter.shape())).value()));
  const auto passes_centre = [&](std::size_t j) {
    return group.model->dense(group.model->kinks[j].slopes.front().coordinates).back().is_plain_zero();
  };
  if (std::all_of(group.kinks.begin(), group.kinks.end(), passes_centre)) {
    return subdifferential(ball.function, centre, max_pieces);
  }
  const Confinement confinement{{{unit_vector(size + 1, size)}, unit_vector(size + 1, size)},
                                [&](const OpenCone& cell) { return comes_within(graph, cell.normals, ball.radius); }};
  const auto pieces = list_pieces(group, max_pieces, &confinement);
  if (!pieces) return std::nullopt;
  std::vector<Vector> gradients;
  for (const Piece& piece : *pieces) {
    if (!piece.is_reached) return std::nullopt;
    gradients.push_back(plus(piece.gradient, group.model->dense(group.model->slope.coordinates)));
    gradients.back().pop_back();
  }
  return SetBounds{&graph, hull_of(gradients)};
}

// The gradient of a quadratic maps the ball to an ellipsoid.
std::optional<SetBounds> of_quadratic(const Neighbourhood& ball, Expr term, Expr centre) {
  const std::vector<Expr> nodes = postorder(term);
  const auto is_polynomial = [](Expr node) {
    return node.is_constant() || is_leaf_term(node) || node.op() <= Op::multiply || node.op() == Op::power;
  };
  if (!std::all_of(nodes.begin(), nodes.end(), is_polynomial)) return std::nullopt;
  const std::vector<Expr>& coordinates = entries(ball.function.parameter);
  Ball ellipsoid;
  for (const Expr slope : gradient(term, coordinates)) {
    ellipsoid.generators.emplace_back();
    for (const Expr curvature : gradient(slope, coordinates)) {
      if (!curvature.is_constant()) return std::nullopt;
      ellipsoid.generators.back().push_back(ball.radius * Real(curvature));
    }
  }
  SetBounds bounds = subdifferential(ball.function, centre);
  bounds.known.balls.push_back(std::move(ellipsoid));
  return bounds;
}

// Encloses the gradient, with every multiplier in [-1, 1], on a box where it is defined.
std::optional<Body> enclosing_box(const Neighbourhood& ball) {
  Evaluator<BigInterval> evaluate = ball.evaluator();
  const Expr any = ball.graph().variable("multiplier#");
  evaluate.bind(any, {BigInterval::between(-1, 1, bits)});
  const Expr slope = with_multipliers(gradient(ball.function.body, ball.function.parameter), ball.function.parameter,
                                      [&](const Shape&) { return any; });
  if (!evaluate(ball.function.body).front().defined()) return std::nullopt;
  Body box{{}};
  for (const BigInterval& range : evaluate(slope)) {
    const auto lower = range.exact_lower(), upper = range.exact_upper();
    if (!range.defined() || !lower || !upper) return std::nullopt;
    box.balls.push_back({{scaled(unit_vector(ball.centre.size(), box.centre.size()), (*upper - *lower) / 2)}});
    box.centre.emplace_back((*upper + *lower) / 2);
  }
  return box;
}

// Points of the ball where the gradient reaches far in a direction, and simple ones near them, as kinks often are.
std::vector<Vector> promising_points(const Neighbourhood& ball, const Vector& direction) {
  const std::vector<double> centre = to_doubles(ball.centre), objective = to_doubles(direction);
  const double radius = ball.radius.to_double();
  const auto point_of = [&](const std::vector<double>& way) {
    return plus(centre, way, radius * (1 - 1e-12) / std::max(1.0, std::sqrt(inner_product(way, way))));
  };
  const Expr slope = gradient(ball.function.body, ball.function.parameter);
  Evaluator<double> evaluate;
  Scatter scatter;
  std::vector<Vector> points;
  for (int climb = 0; climb < 3; ++climb) {
    const std::vector<double> best = point_of(scatter.climb(centre.size(), [&](const std::vector<double>& way) {
      evaluate.bind(ball.function.parameter, point_of(way));
      return inner_product(evaluate(slope), objective);
    }));
    for (const double tolerance : {1e-1, 1e-2, 1e-4}) points.push_back(simplified(best, tolerance * radius));
    points.push_back(exactly(best));
  }
  return points;
}

SetBounds sampled(const Neighbourhood& ball) {
  const std::size_t size = ball.centre.size();
  std::vector<Body> parts = {ball.subgradients_at(ball.centre).value()};
  for (std::size_t i = 0; i < size; ++i) {
    for (const Real& step : {ball.radius, -ball.radius}) {
      if (auto part = ball.subgradients_at(plus(ball.centre, unit_vector(size, i), step))) parts.push_back(*part);
    }
  }
  Estimate estimate{hull_of(std::move(parts)), enclosing_box(ball),
                    [ball](const Vector& point) { return ball.subgradients_at(point); },
                    [ball](const Vector& direction) { return promising_points(ball, direction); }};
  return {&ball.graph(), Body{Vector(size)}, {std::move(estimate)}};
}

}  // namespace

SetBounds goldstein_bounds(const ConvexSet& set, std::size_t max_pieces) {
  const Neighbourhood ball{set.function(), vector_of(set.point()), vector_of(set.radius()).front()};
  if (ball.radius.sign() < 0) throw TooLarge("the radius is negative");
  if (ball.radius.sign() == 0) return subdifferential(ball.function, set.point(), max_pieces);
  const Expr term = without_far_kinks(ball);
  std::optional<SetBounds> exact;
  try {
    const auto cone = homogenised(ball, term);
    exact = cone ? of_affine_pieces(ball, *cone, set.point(), max_pieces) : of_quadratic(ball, term, set.point());
  } catch (const TooLarge&) {
    exact.reset();  // irrational pieces can still be sampled
  }
  return exact ? std::move(*exact) : sampled(ball);
}

}  // namespace basin::clarke
