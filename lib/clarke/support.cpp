#include "clarke/support.hpp"

#include "clarke/curvature.hpp"
#include "clarke/lipschitz.hpp"
#include "clarke/set_bounds.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"

namespace basin::clarke {
namespace {

class Bracket final : public Implicit {
 public:
  Bracket(BigInterval range, std::string name, std::vector<Expr> parameters)
      : range_(std::move(range)), name_(std::move(name)), parameters_(std::move(parameters)) {}

  [[nodiscard]] std::string kind() const override { return name_; }
  [[nodiscard]] std::vector<Expr> parameters() const override { return parameters_; }
  [[nodiscard]] std::vector<Interval> enclose() const override { return {range_.to_interval()}; }
  [[nodiscard]] std::vector<BigInterval> enclose(int bits) const override { return {range_.with_bits(bits)}; }

 private:
  BigInterval range_;
  std::string name_;
  std::vector<Expr> parameters_;
};

// The one-sided derivative of a term along a direction, and whether the term or its negative is regular.
struct Change {
  Expr rate;
  bool is_regular = true, is_regular_negated = true;

  [[nodiscard]] bool is_smooth() const { return is_regular && is_regular_negated; }
};

class OneSidedDerivative {
 public:
  OneSidedDerivative(const ScalarFunction& function, Expr point, Expr direction)
      : at_point_{{function.parameter, point}}, zero_(direction.graph().constant(0)) {
    for (std::size_t i = 0; i < direction.size(); ++i)
      changes_[entries(function.parameter)[i]] = {entries(direction)[i]};
  }

  Change operator()(Expr term) {
    for (const Expr node : postorder({&term, 1}, [this](Expr n) { return is_leaf_term(n) || changes_.contains(n); })) {
      if (!changes_.contains(node)) changes_.emplace(node, is_leaf_term(node) ? Change{zero_} : of_node(node));
    }
    return changes_.at(term);
  }

 private:
  [[nodiscard]] Expr of_abs(Expr t, Expr rate) const {
    return term_of(substitute(t, at_point_)).is(0) ? abs(rate) : sign(t, sign(rate, zero_)) * rate;
  }

  Change of_node(Expr node) {
    const Expr first = node.operands().front(), second = node.operands().back();
    const Change a = changes_.at(first), b = changes_.at(second);
    if (node.op() == Op::sign || node.is_constant()) return {zero_};
    if (node.op() == Op::abs) return {of_abs(first, a.rate), a.is_smooth(), false};
    if (node.op() == Op::max) {
      return {(a.rate + b.rate + of_abs(first - second, a.rate - b.rate)) / 2, a.is_regular && b.is_regular, false};
    }
    if (const auto form = norm_form(node)) return of_norm(node, *form);
    Change total{zero_};
    for (std::size_t which = 0; which < node.operands().size(); ++which) {
      const Change& part = which == 0 ? a : b;
      const Expr slope = partial(node, which);
      total.rate = total.rate + slope * part.rate;
      if (part.is_smooth()) continue;
      const Curvature signs = curvature_of(slope, {});
      const bool rises = signs.is_nonnegative, falls = signs.is_nonpositive;
      total.is_regular = total.is_regular && ((rises && part.is_regular) || (falls && part.is_regular_negated));
      total.is_regular_negated =
          total.is_regular_negated && ((rises && part.is_regular_negated) || (falls && part.is_regular));
    }
    return total;
  }

  Change of_norm(Expr node, const NormForm& form) {
    if (form.p != 2 || form.degree != 1) throw TooLarge("the support of this power is known only at a constant point");
    Change total{zero_, true, false};
    Expr along = zero_, speed = zero_;
    for (const Expr component : form.components) {
      const Change part = (*this)(component);
      along = along + component * part.rate;
      speed = speed + square(part.rate);
      total.is_regular = total.is_regular && part.is_smooth();
    }
    const Expr at_zero = 1 - sign(node, zero_);
    total.rate = along / (node + at_zero) + at_zero * sqrt(speed);
    return total;
  }

  Substitution at_point_;
  Expr zero_;
  ExprMap<Change> changes_;
};

// The support is at least the slope ahead and the slope behind. One of them is the support if the function or its
// negative is regular, and on a line, where there is one piece on each side.
LowerSupport by_derivatives(const ScalarFunction& function, Expr point, Expr direction) {
  const Expr term = term_of(function.body);
  const Change ahead = OneSidedDerivative(function, point, direction)(term);
  const Expr behind = -OneSidedDerivative(function, point, -direction)(term).rate;
  const Expr value = ahead.is_regular ? ahead.rate : ahead.is_regular_negated ? behind : max(ahead.rate, behind);
  return {substitute(value, {{function.parameter, point}}),
          ahead.is_regular || ahead.is_regular_negated || point.size() == 1, may_lack_support_formula(function, point)};
}

}  // namespace

// The formula is made from scalar terms, in which norm([t, sqrt(p)]) is the root of t^2 + p, and no longer a norm.
Formula may_lack_support_formula(const ScalarFunction& function, Expr point) {
  return may_be_singular({function.parameter, term_of(function.body)}, point);
}

LowerSupport lower_support(const ConvexSet& set, Expr direction) {
  Graph& graph = set.graph();
  switch (set.kind()) {
    case ConvexSet::Kind::hull:
      return {support(graph, hull_of(rows_of(set)), vector_of(direction)).term(graph)};
    case ConvexSet::Kind::sum: {
      const LowerSupport a = lower_support(set.parts()[0], direction), b = lower_support(set.parts()[1], direction);
      return {a.value + b.value, a.is_exact && b.is_exact, a.singular || b.singular};
    }
    case ConvexSet::Kind::multiple:
      return lower_support(set.parts().front(), set.factor() * direction);
    case ConvexSet::Kind::tangent:
      return lower_support(set.parts().front(), tangent_part(set.point(), direction));
    default:
      break;
  }
  if (set.is_constant()) {
    const SetBounds bounds = bounds_of(set, many_pieces);
    return {support(graph, bounds.inner(), vector_of(direction)).term(graph), bounds.is_exact()};
  }
  LowerSupport found = by_derivatives(set.function(), set.point(), direction);
  found.is_exact = found.is_exact && set.kind() == ConvexSet::Kind::clarke;
  return found;
}

Expr support_of(const ConvexSet& set, Expr direction) {
  if (direction.shape() != set.shape()) {
    throw ShapeError("the direction is " + direction.shape().describe() + ", but each member of the set is " +
                     set.shape().describe());
  }
  if (!set.is_constant() || !direction.is_constant()) {
    const LowerSupport found = lower_support(set, direction);
    if (found.is_exact) return found.value;
    throw TooLarge("this support has no closed form in its variables; write 'var v in SET' and bound dot(v, w)");
  }
  const SetBounds bounds = bounds_of(set);
  const Vector w = vector_of(direction);
  SupportBound upper = bounds.support_bound(w);
  if (bounds.is_exact()) return upper.value.term(set.graph());
  for (Vector& hint : bounds.propose(w)) upper.hints.push_back(std::move(hint));
  std::vector<Expr> parameters = set.operands();
  parameters.push_back(direction);
  return between(support(set.graph(), bounds.inner(upper.hints), w), upper.value, "support of " + set.structure(),
                 std::move(parameters));
}

Expr between(const Real& lower, const Real& upper, std::string name, std::vector<Expr> parameters) {
  Graph& graph = parameters.front().graph();
  if ((upper - lower).known_sign() == 0) return lower.term(graph);
  const BigInterval range = hull(enclose(lower.term(graph)), enclose(upper.term(graph)));
  return graph.implicit(std::make_shared<Bracket>(range, std::move(name), std::move(parameters)), {});
}

}  // namespace basin::clarke
