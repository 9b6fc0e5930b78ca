#include "checks/run/selection.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/derivative.hpp"

namespace basin {
namespace {

bool is_norm(Expr node) {
  if (node.op() != Op::sqrt) return false;
  const std::vector<Addend> addends = addends_of(node.operand());
  return std::all_of(addends.begin(), addends.end(), [](const Addend& addend) {
    const Expr squared = addend.rest.op() == Op::sum ? addend.rest.operand() : addend.rest;
    return addend.factor.sign() > 0 && squared.op() == Op::power && squared.index() % 2 == 0;
  });
}

/// What vanishes at the node's kink. Null for a smooth node.
Expr kink_of(Expr node) {
  if (node.op() == Op::max) return node.operand(0) - node.operand(1);
  return node.op() == Op::abs || is_norm(node) ? node.operand() : Expr();
}

/// At 0 a norm's slope is a quotient of zeros; dividing by 1 there makes it 0.
Expr slope_of(Expr body, Expr variable) {
  const Expr slope = gradient(body, variable);
  return rewrite({&slope, 1},
                 [](Expr original, Expr rebuilt) {
                   if (original.op() != Op::divide || rebuilt.op() != Op::divide || !is_norm(original.operand(1)))
                     return rebuilt;
                   return rebuilt.operand(0) / (rebuilt.operand(1) + indicator_of_zero(rebuilt.operand(1)));
                 })
      .front();
}

// Near a point, f is a smooth function of x and of the kinks r_j = |T_j| that are active there, so its directional
// derivative is <g, u> + sum a_j |T_j'(u)|, where g is this slope and a_j the derivative in r_j. If no a_j is negative
// then f'(u) >= <g, u> for all u, so g is a Clarke subgradient. If none is positive, the same goes for -f. With both
// signs it need not be one.
Selection select_subgradient(const ScalarFunction& function, Expr point) {
  Graph& graph = point.graph();
  std::vector<Expr> rising, falling;
  for (const Expr node : postorder(function.body)) {
    const Expr kink = node.is_constant() ? Expr() : kink_of(node);
    if (!kink || !mentions(kink, function.parameter)) continue;
    const Expr weight = slope_of(function.body, node);
    rising.push_back(sum(relu(weight) * indicator_of_zero(kink)));
    falling.push_back(sum(relu(-weight) * indicator_of_zero(kink)));
  }
  const Substitution there{{function.parameter, point}};
  const Formula mixed = is_positive(sum(graph, rising)) && is_positive(sum(graph, falling));
  return {substitute(slope_of(function.body, function.parameter), there),
          {{mixed.substitute(there), Formula::truth(false), "the chain rule's vector",
            "kinks of both signs meet there, so it may not be a subgradient"}}};
}

}  // namespace

Expr indicator_of_zero(Expr expr) { return 1 - abs(sign(expr, expr.graph().constant(0))); }

Selection select_member(const ConvexSet& set) {
  if (set.kind() == ConvexSet::Kind::clarke || set.kind() == ConvexSet::Kind::goldstein)
    return select_subgradient(set.function(), set.point());
  if (set.kind() == ConvexSet::Kind::hull) {
    std::vector<std::uint32_t> first(set.shape().size());
    for (std::uint32_t i = 0; i < first.size(); ++i) first[i] = i;
    return {gather(set.points(), std::move(first), set.shape()), {}};
  }
  Selection selection = select_member(set.parts().front());
  if (set.kind() == ConvexSet::Kind::sum) {
    const Selection other = select_member(set.parts().back());
    selection.member = selection.member + other.member;
    selection.doubts.insert(selection.doubts.end(), other.doubts.begin(), other.doubts.end());
  } else {
    selection.member = set.kind() == ConvexSet::Kind::tangent ? tangent_part(set.point(), selection.member)
                                                              : set.factor() * selection.member;
  }
  return selection;
}

}  // namespace basin
