#include "kernel/regions.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/singularities.hpp"

namespace basin {
namespace {

/// An expression as its addends with a variable, plus a constant of its shape.
struct Parts {
  std::vector<Addend> varying;
  Expr constant;
};

Parts split_constant(Expr expr) {
  Parts parts{{}, expr.graph().constant(0, expr.shape())};
  for (const Addend& addend : addends_of(expr)) {
    if (addend.rest.is_constant()) {
      parts.constant = parts.constant + addend.factor * addend.rest;
    } else {
      parts.varying.push_back(addend);
    }
  }
  return parts;
}

/// The positions that `selection` takes from a whole variable, if it is a variable, an entry or a slice of one.
std::optional<std::pair<Expr, std::vector<std::uint32_t>>> selected(Expr selection) {
  std::vector<std::uint32_t> positions(selection.size(), selection.index());
  if (selection.op() == Op::variable) {
    std::iota(positions.begin(), positions.end(), 0);
    return std::pair(selection, positions);
  }
  if (selection.op() == Op::gather) positions.assign(selection.positions().begin(), selection.positions().end());
  if ((selection.op() != Op::gather && selection.op() != Op::entry) || selection.operand().op() != Op::variable)
    return {};
  return std::pair(selection.operand(), positions);
}

bool is_plain_comparison(const Formula& literal) {
  return literal.kind() == Formula::Kind::every_entry && literal.relation() != Relation::nonzero;
}

/// Such a literal holds on less than the ball or the half-space that is left once like terms cancel.
bool hides_pole(const Formula& literal) {
  const Expr term = literal.term();
  return std::ranges::any_of(postorder({&term, 1}, std::mem_fn(&Expr::is_constant)),
                             [](Expr node) { return !node.is_constant() && is_partial(node.op()); });
}

/// Rewrites a sqnorm(z) + b dot(c, z), for a whole variable z, as a sqnorm(z - p) - a sqnorm(p).
Parts with_square_completed(Parts parts) {
  for (std::size_t which = 0; which < 2 && parts.varying.size() == 2; ++which) {
    const Addend squared = parts.varying[which], linear = parts.varying[1 - which];
    if (linear.rest.op() != Op::sum || linear.rest.operand().op() != Op::multiply) continue;
    Expr z = linear.rest.operand().operand(0), c = linear.rest.operand().operand(1);
    if (z.is_constant()) std::swap(z, c);
    if (z.op() != Op::variable || !c.is_constant() || c.shape() != z.shape() || squared.rest != sqnorm(z)) continue;
    const Expr centre = -linear.factor / (2 * squared.factor) * c;
    return {{{squared.factor, sqnorm(z - centre)}}, parts.constant - squared.factor * sqnorm(centre)};
  }
  return parts;
}

std::optional<Ball> as_ball(const Formula& literal) {
  if (!is_plain_comparison(literal) || !literal.term().shape().is_scalar()) return std::nullopt;
  const auto [squares, constant] = with_square_completed(split_constant(literal.term()));
  Ball ball;
  ball.is_sphere = literal.relation() == Relation::zero;
  if (squares.empty() || (!ball.is_sphere && squares.front().factor.sign() > 0)) return std::nullopt;
  for (const auto& [factor, rest] : squares) {
    const Expr squared = rest.op() == Op::sum ? rest.operand() : rest;
    if (factor != squares.front().factor || squared.op() != Op::power || squared.index() != 2) return std::nullopt;
    const auto offset = as_offset(squared.operand());
    if (!offset) return std::nullopt;
    ball.offsets.push_back(*offset);
  }
  if (hides_pole(literal)) return std::nullopt;
  ball.radius_squared = constant / -squares.front().factor;
  return ball;
}

}  // namespace

std::optional<Offset> as_offset(Expr expr) {
  const auto [varying, constant] = split_constant(expr);
  if (varying.size() != 1 || abs(varying.front().factor) != 1) return std::nullopt;
  const Expr variable = varying.front().rest;
  if ((variable.op() != Op::variable && !variable.is_coordinate()) || variable.shape() != expr.shape())
    return std::nullopt;
  return Offset{variable, -varying.front().factor * constant};
}

std::vector<Ball> balls_of(const Goal& goal) {
  std::vector<Ball> balls;
  for (std::size_t literal = 0; literal < goal.literals().size(); ++literal) {
    if (auto ball = as_ball(goal.literals()[literal])) {
      ball->literal = literal;
      balls.push_back(std::move(*ball));
    }
  }
  return balls;
}

std::optional<Ball> find_ball(const Goal& goal, Expr variable) {
  for (Ball& ball : balls_of(goal)) {
    if (ball.offsets.size() == 1 && ball.variable() == variable) return std::move(ball);
  }
  return std::nullopt;
}

std::vector<Bound> bounds_of(const Goal& goal) {
  std::vector<Bound> bounds;
  for (std::size_t index = 0; index < goal.literals().size(); ++index) {
    const Formula& literal = goal.literals()[index];
    if (!is_plain_comparison(literal)) continue;
    const auto [varying, constant] = split_constant(literal.term());
    if (varying.size() != 1 || varying.front().rest.shape() != constant.shape()) continue;
    const auto selection = selected(varying.front().rest);
    if (!selection || hides_pole(literal)) continue;
    const Rational& slope = varying.front().factor;
    for (const bool is_lower : {true, false}) {
      if (literal.relation() != Relation::zero && is_lower != (slope.sign() > 0)) continue;
      bounds.push_back({index, selection->first, selection->second, constant / -slope, is_lower});
    }
  }
  return bounds;
}

template <class T>
ExprMap<std::vector<T>> enclose_variables(const Goal& goal, const Arithmetic<T>& arithmetic) {
  const T nonnegative = arithmetic.from(Interval::between(0, std::numeric_limits<double>::infinity()));
  ExprMap<std::vector<T>> boxes;
  for (const Expr variable : goal.variables()) boxes[variable].assign(variable.size(), T::whole());
  // With nothing in common there is no solution, and then any interval will do.
  const auto narrow = [](T& box, const T& allowed) { box = intersect(box, allowed.with_defined(true)).value_or(box); };
  Evaluator<T> evaluate(arithmetic);
  for (const Bound& bound : bounds_of(goal)) {
    const std::vector<T>& values = evaluate(bound.value);
    for (std::size_t i = 0; i < values.size(); ++i) {
      narrow(boxes[bound.variable][bound.positions[i]],
             bound.is_lower ? values[i] + nonnegative : values[i] - nonnegative);
    }
  }
  for (const Ball& ball : balls_of(goal)) {
    const T radius = sqrt(evaluate(ball.radius_squared).front());
    for (const auto& [part, centre] : ball.offsets) {
      const auto [variable, positions] = *selected(part);
      const std::vector<T>& values = evaluate(centre);
      for (std::size_t i = 0; i < values.size(); ++i)
        narrow(boxes[variable][positions[i]], values[i] + hull(-radius, radius));
    }
  }
  return boxes;
}

template ExprMap<std::vector<Interval>> enclose_variables(const Goal&, const Arithmetic<Interval>&);
template ExprMap<std::vector<BigInterval>> enclose_variables(const Goal&, const Arithmetic<BigInterval>&);

}  // namespace basin
