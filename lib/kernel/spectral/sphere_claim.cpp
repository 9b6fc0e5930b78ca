#include "kernel/spectral/sphere_claim.hpp"

#include <array>

#include "clarke/predicates.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/identity.hpp"
#include "kernel/regions.hpp"

namespace basin::spectral {
namespace {

/// Rewrites scalars in the coordinates of three orthonormal vectors: e, w, and one that completes the subgradient.
class Plane {
 public:
  Plane(const SphereClaim& claim, std::span<const Rational> atom) : claim_(claim), atom_(atom) {
    const Expr zero = claim.point.graph().constant(0);
    vectors_[claim.point] = {cosine, sine, zero};
    if (claim.subgradient) vectors_[claim.subgradient] = {along_atom, along_direction, symbol("across")};
  }

  /// Nothing if the scalar depends on more than inner products of q, e, the subgradient, and on `objective`.
  std::optional<Expr> operator()(Expr scalar, Expr objective = {}) {
    if (objective) scalars_[objective] = value;
    for (const Expr node :
         postorder({&scalar, 1}, [&](Expr below) { return below.is_constant() || below == objective; })) {
      if (scalars_.contains(node) || vectors_.contains(node)) continue;
      if (node.shape().is_scalar()) {
        if (const Expr known = of_scalar(node)) scalars_[node] = known;
      } else if (node.shape() == claim_.point.shape()) {
        if (const auto known = of_vector(node)) vectors_[node] = *known;
      }
    }
    return scalars_.contains(scalar) ? std::optional(scalars_.at(scalar)) : std::nullopt;
  }

  /// Whether a scalar in these coordinates is 0 wherever it is defined, except perhaps at q = -e.
  [[nodiscard]] bool is_zero_on_circle(Expr scalar) const {
    const Expr t = symbol("tangent");
    return is_identically_zero(
        substitute(scalar, {{cosine, (1 - square(t)) / (1 + square(t))}, {sine, 2 * t / (1 + square(t))}}), 100'000);
  }

  [[nodiscard]] Expr symbol(const std::string& name) const { return claim_.point.graph().variable("plane#" + name); }

 private:
  using Coordinates = std::array<Expr, 3>;

  [[nodiscard]] Expr of_scalar(Expr node) const {
    if (node.is_constant()) return node;
    if (is_elementwise(node.op())) {
      const auto a = scalars_.find(node.operands().front()), b = scalars_.find(node.operands().back());
      return a == scalars_.end() || b == scalars_.end()
                 ? Expr()
                 : apply_operation(node.op(), a->second, b->second, node.index());
    }
    if (node.op() == Op::entry && vectors_.contains(node.operand()) && abs(atom_[node.index()]) == 1) {
      return atom_[node.index()] * vectors_.at(node.operand())[0];
    }
    const Expr product = node.op() == Op::sum ? node.operand() : node;
    if (product == node || (product.op() != Op::multiply && (product.op() != Op::power || product.index() != 2)))
      return {};
    if (product.op() == Op::power && is_all_but_atom(product.operand())) return square(sine);
    const auto a = vectors_.find(product.operands().front()), b = vectors_.find(product.operands().back());
    if (a == vectors_.end() || b == vectors_.end()) return {};
    return a->second[0] * b->second[0] + a->second[1] * b->second[1] + a->second[2] * b->second[2];
  }

  [[nodiscard]] bool is_all_but_atom(Expr slice) const {
    if (slice.op() != Op::gather || slice.operand() != claim_.point || slice.size() + 1 != atom_.size()) return false;
    const auto positions = slice.positions();
    return std::adjacent_find(positions.begin(), positions.end(), std::greater_equal()) == positions.end() &&
           std::all_of(positions.begin(), positions.end(),
                       [&](std::uint32_t position) { return atom_[position].is_zero(); });
  }

  [[nodiscard]] std::optional<Coordinates> of_vector(Expr node) const {
    if (node.is_constant()) return of_constant(node);
    if (!is_binary(node.op())) return std::nullopt;
    const Expr a = node.operand(0), b = node.operand(1);
    const bool is_sum =
        (node.op() == Op::add || node.op() == Op::subtract) && vectors_.contains(a) && vectors_.contains(b);
    const bool is_multiple = node.op() == Op::multiply && scalars_.contains(a) && vectors_.contains(b);
    const bool is_quotient = node.op() == Op::divide && vectors_.contains(a) && scalars_.contains(b);
    if (!is_sum && !is_multiple && !is_quotient) return std::nullopt;
    Coordinates result;
    for (std::size_t k = 0; k < result.size(); ++k) {
      result[k] = apply_operation(node.op(), is_multiple ? scalars_.at(a) : vectors_.at(a)[k],
                                  is_quotient ? scalars_.at(b) : vectors_.at(b)[k], 0);
    }
    return result;
  }

  [[nodiscard]] std::optional<Coordinates> of_constant(Expr node) const {
    const auto values = exact_values(node);
    if (!values) return std::nullopt;
    Rational along, squares;
    for (std::size_t i = 0; i < atom_.size(); ++i) {
      along += (*values)[i] * atom_[i];
      squares += square((*values)[i]);
    }
    const Expr zero = node.graph().constant(0);
    return square(along) == squares ? std::optional(Coordinates{zero + along, zero, zero}) : std::nullopt;
  }

  const SphereClaim& claim_;
  std::span<const Rational> atom_;
  ExprMap<Coordinates> vectors_;
  ExprMap<Expr> scalars_;

 public:
  const Expr cosine = symbol("cosine"), sine = symbol("sine"), value = symbol("value");
  const Expr along_atom = symbol("along_atom"), along_direction = symbol("along_direction");
};

/// A, if the term is sum(abs(A @ point)).
Expr matrix_of_objective(Expr term, Expr point) {
  if (term.op() != Op::sum || term.operand().op() != Op::abs) return {};
  const Expr product = term.operand().operand();
  return product.op() == Op::matmul && product.operand(0).is_constant() && product.operand(1) == point
             ? product.operand(0)
             : Expr();
}

/// Finds the objective and its subgradient, and returns the slack in terms of a subgradient of the unscaled objective.
Expr read_objective(const Goal& goal, SphereClaim& claim) {
  Expr slack = -goal.literals().back().term();
  for (const Formula& literal : goal.literals()) {
    const auto* member = literal.kind() == Formula::Kind::holds ? literal.predicate_as<Membership>() : nullptr;
    if (member == nullptr || member->element.op() != Op::variable || member->element == claim.point ||
        claim.subgradient)
      continue;
    const bool is_tangent = member->set.kind() == ConvexSet::Kind::tangent && member->set.point() == claim.point;
    const ConvexSet& set = is_tangent ? member->set.parts().front() : member->set;
    if (set.kind() != ConvexSet::Kind::clarke || set.point() != claim.point ||
        mentions(set.function().body, claim.point))
      continue;
    const Multiple objective = without_factors(normal_form(set.function()(claim.point)));
    claim.matrix = matrix_of_objective(objective.rest, claim.point);
    claim.subgradient = member->element;
    const Expr scaled = objective.factor * claim.subgradient;
    slack = substitute(slack, {{claim.subgradient, is_tangent ? tangent_part(claim.point, scaled) : scaled}});
  }
  slack = normal_form(slack);
  for (const Expr node : claim.subgradient ? std::vector<Expr>() : postorder(slack)) {
    if (const Expr matrix = matrix_of_objective(node, claim.point)) claim.matrix = matrix;
  }
  require(static_cast<bool>(claim.matrix), "there is no sum of absolute values of linear forms");
  return slack;
}

/// Reads the four coefficients from the slack, and checks that they account for all of it.
void read_coefficients(Expr slack, Plane& plane, SphereClaim& claim) {
  const Expr objective = sum(abs(matmul(claim.matrix, claim.point))), zero = slack.graph().constant(0);
  const std::optional<Expr> flat = plane(slack, objective);
  require(flat.has_value(), "the inequality depends on more than inner products");
  const Expr chord = plane.symbol("chord"), height = plane.symbol("height");
  const Expr named = rewrite({&*flat, 1}, [&](Expr, Expr node) {
                       if (node.is_constant() || (node.op() != Op::sqrt && node.op() != Op::abs)) return node;
                       if (plane.is_zero_on_circle(square(node) - (2 - 2 * plane.cosine))) return chord;
                       return plane.is_zero_on_circle(square(node) - square(plane.sine)) ? height : node;
                     }).front();
  const Substitution quarter{{plane.cosine, zero}, {plane.sine, zero + 1}};
  const auto coefficient_of = [&](Expr symbol, const Rational& sign) {
    const Expr coefficient = sign * substitute(gradient(named, symbol), quarter);
    require(coefficient.is_constant() && certain_sign(coefficient, 256).value_or(-1) >= 0,
            "a coefficient has the wrong sign");
    return coefficient;
  };
  claim.slope = coefficient_of(plane.along_atom, -1);
  claim.growth = coefficient_of(plane.value, 1);
  claim.chord = coefficient_of(chord, -1);
  claim.sine = coefficient_of(height, -1);
  const Expr turning = plane.cosine * plane.along_direction - plane.sine * plane.along_atom;
  const Expr least = substitute(objective, {{claim.point, claim.atom}});
  const Expr expected = claim.slope * plane.sine * turning + claim.growth * (plane.value - least) -
                        claim.chord * chord - claim.sine * height;
  require(plane.is_zero_on_circle(named - expected), "the inequality is not one of sharpness");
}

/// No solution has a smaller cosine than this.
template <class T>
Rational least_cosine(const SphereClaim& claim, const Arithmetic<T>& arithmetic) {
  Evaluator<T> evaluate(arithmetic);
  Rational reached = -1, step = 1;
  for (int tries = 0; tries < 400 && reached < 1 && step > ldexp(Rational(1), -44); ++tries) {
    const Rational next = min(reached + step, 1);
    evaluate.bind(claim.cosine, {hull(arithmetic.from(reached), arithmetic.from(next))});
    const bool is_empty = std::any_of(claim.limits.begin(), claim.limits.end(),
                                      [&](Expr limit) { return certainly_negative(evaluate(limit).front()); });
    if (is_empty) reached = next;
    step = ldexp(step, is_empty ? 1 : -2);
  }
  return reached;
}

}  // namespace

Frame SphereClaim::frame() const { return {{point, atom, atom, point.graph().constant(4), {}, {}}, std::nullopt, {}}; }

Expr sphere_variable(const Goal& goal) {
  for (const Ball& ball : balls_of(goal)) {
    const Expr variable = ball.variable();
    if (ball.is_sphere && ball.offsets.size() == 1 && variable.shape().rank() == 1 && variable.size() > 1 &&
        ball.centre().is(0) && ball.radius_squared.is(1)) {
      return variable;
    }
  }
  return {};
}

std::vector<Expr> assumptions_on(const Goal& goal, Expr point) {
  std::vector<Expr> terms;
  for (const Formula& literal : goal.literals().first(goal.literals().size() - 1)) {
    if (literal.kind() != Formula::Kind::every_entry || literal.variables() != std::vector{point}) continue;
    if (literal.relation() == Relation::positive || literal.relation() == Relation::nonnegative)
      terms.push_back(literal.term());
  }
  return terms;
}

SphereClaim sphere_claim_of(const Goal& goal, std::span<const Rational> atom) {
  SphereClaim claim;
  claim.point = sphere_variable(goal);
  require(claim.point && claim.point.size() == atom.size(), "there is no unit sphere of the atom's dimension");
  const Formula& last = goal.literals().back();
  require(is_scalar_inequality(last) && last.relation() == Relation::positive,
          "the last literal is not a strict inequality");
  Rational squares;
  for (const Rational& entry : atom) squares += square(entry);
  require(squares == 1, "the atom is not a unit vector");
  claim.atom = goal.graph().data(Block(std::vector(atom.begin(), atom.end())), claim.point.shape());
  const Expr slack = read_objective(goal, claim);
  Plane plane(claim, atom);
  claim.cosine = plane.cosine;
  for (const Expr term : assumptions_on(goal, claim.point)) {
    if (const auto limit = plane(term))
      claim.limits.push_back(substitute(*limit, {{plane.sine, sqrt(1 - square(plane.cosine))}}));
  }
  read_coefficients(slack, plane, claim);
  return claim;
}

// Let g be the least slope of f at e along unit vectors orthogonal to e. By convexity f(q) >= f(e) cos + g sin. For a
// subgradient u, <u, q> = f(q) and <u, e> <= f(e), so sin D = cos <u, q> - <u, e> >= sin (g cos - f(e) sin). Dividing
// the claim by sin leaves a lower limit for g that grows with the angle.
template <class T>
AbsoluteSum<T> cap_condition(const SphereClaim& claim, Setting<T>& setting) {
  const Arithmetic<T>& arithmetic = setting.arithmetic;
  const Rational lowest = least_cosine(claim, arithmetic);
  require(lowest.sign() > 0, "the region is not within a cap");
  const std::vector<T> heights = values_with_zeros(matmul(claim.matrix, claim.atom), setting);
  AbsoluteSum<T> sum{Rows<T>(claim.matrix, setting), {}, {},
                     std::vector<T>(heights.size()), {}, setting.values(claim.atom)};
  std::vector<T> signs;
  T least{};
  for (const T& height : heights) {
    require(certainly_zero(height) || !contains(height, 0), "a row may or may not be orthogonal to the atom");
    signs.push_back(sign(height, T{}));
    sum.kinks.push_back(arithmetic.from(certainly_zero(height) ? 1 : 0));
    least += abs(height);
  }
  sum.slope = sum.rows.transpose_times(signs);
  const auto value = [&](Expr coefficient) { return setting.values(coefficient).front(); };
  const T cosine = arithmetic.from(lowest), sine = sqrt(arithmetic.from(1 - square(lowest)));
  const T demand = value(claim.chord) * sqrt(arithmetic.from(2 / (1 + lowest))) + value(claim.sine);
  const T loss = least * sine * (value(claim.slope) + value(claim.growth) / arithmetic.from(1 + lowest));
  sum.needed = (demand + loss) / (value(claim.slope) * cosine + value(claim.growth));
  return sum;
}

template AbsoluteSum<Interval> cap_condition(const SphereClaim&, Setting<Interval>&);
template AbsoluteSum<BigInterval> cap_condition(const SphereClaim&, Setting<BigInterval>&);

}  // namespace basin::spectral
