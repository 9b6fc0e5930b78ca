#include "clarke/curvature.hpp"

#include <algorithm>
#include <unordered_set>

#include "clarke/norm_form.hpp"
#include "clarke/predicates.hpp"
#include "expr/build.hpp"
#include "expr/singularities.hpp"

namespace basin::clarke {
namespace {

Curvature negated(const Curvature& a) {
  return {a.is_fixed, a.is_concave, a.is_convex, a.is_nonpositive, a.is_nonnegative};
}

// Of a sum, or of a list.
Curvature common(const Curvature& a, const Curvature& b) {
  return {a.is_fixed && b.is_fixed, a.is_convex && b.is_convex, a.is_concave && b.is_concave,
          a.is_nonnegative && b.is_nonnegative, a.is_nonpositive && b.is_nonpositive};
}

Curvature product(const Curvature& a, const Curvature& b) {
  if (b.is_fixed && !a.is_fixed) return product(b, a);
  Curvature result = a.is_nonnegative ? b : a.is_nonpositive ? negated(b) : common(b, negated(b));
  if (!a.is_fixed) result.is_fixed = result.is_convex = result.is_concave = false;
  return result;
}

// Of a function that is convex, even and nonnegative.
Curvature bowl(const Curvature& a) {
  const bool is_convex = a.is_affine() || (a.is_convex && a.is_nonnegative) || (a.is_concave && a.is_nonpositive);
  return {false, is_convex, false, true, false};
}

class CurvatureRules {
 public:
  explicit CurvatureRules(std::span<const Expr> variables) {
    for (const Expr variable : variables) known_[variable] = {false, true, true};
  }

  Curvature operator()(Expr root) {
    for (const Expr node : postorder({&root, 1}, [this](Expr below) { return known_.contains(below); })) {
      if (known_.contains(node)) continue;
      const auto operands = node.operands();
      const bool is_fixed =
          std::all_of(operands.begin(), operands.end(), [this](Expr a) { return known_.at(a).is_fixed; });
      Curvature found = operands.empty() ? of_leaf(node) : of_operation(node, is_fixed);
      found.is_fixed = is_fixed;
      if (is_fixed) found.is_convex = found.is_concave = true;
      // A norm is recognised after like terms cancel, which would hide that sqrt(x^2 + log(x) + x^4 - log(x)) has a
      // pole.
      if (!is_fixed && may_lack_value(node, found)) {
        partial_.insert(node);
        found.is_convex = found.is_concave = false;
      }
      known_[node] = found;
    }
    return known_.at(root);
  }

 private:
  static Curvature of_leaf(Expr node) {
    Curvature found{true, true, true, node.op() == Op::pi, false};
    if (node.op() != Op::constant && node.op() != Op::data) return found;
    found.is_nonnegative = found.is_nonpositive = true;
    for (std::size_t i = 0; i < (node.op() == Op::data ? node.size() : 1); ++i) {
      const int sign = (node.op() == Op::data ? node.block()[i] : node.value()).sign();
      found.is_nonnegative = found.is_nonnegative && sign >= 0;
      found.is_nonpositive = found.is_nonpositive && sign <= 0;
      if (!found.is_nonnegative && !found.is_nonpositive) break;
    }
    return found;
  }

  Curvature of_operation(Expr node, bool is_fixed) {
    const Curvature a = known_.at(node.operands().front()), b = known_.at(node.operands().back());
    switch (node.op()) {
      case Op::subtract:
        return common(a, negated(b));
      case Op::multiply:
      case Op::matmul:
      case Op::outer:
        return product(a, b);
      case Op::divide:
        return product(a, {b.is_fixed, b.is_fixed, b.is_fixed, b.is_nonnegative, b.is_nonpositive});
      case Op::max:
        return {false, a.is_convex && b.is_convex, false, a.is_nonnegative || b.is_nonnegative, false};
      case Op::sign:  // with its first operand fixed, a constant or its second
        return {false, a.is_fixed && b.is_convex, a.is_fixed && b.is_concave};
      case Op::abs:
      case Op::cosh:
        return bowl(a);
      case Op::power:
        return node.index() % 2 == 0 || a.is_nonnegative ? bowl(a) : Curvature{};
      case Op::exp:
        return {false, a.is_convex, false, true, false};
      case Op::sqrt:
      case Op::real_power:
        return {false, !is_fixed && is_convex_norm(node), false, true, false};
      default:
        break;
    }
    if (node.op() != Op::add && is_elementwise(node.op())) return {};
    Curvature all = a;
    for (const Expr operand : node.operands()) all = common(all, known_.at(operand));
    return all;
  }

  [[nodiscard]] bool may_lack_value(Expr node, const Curvature& found) const {
    if (std::ranges::any_of(node.operands(), [this](Expr a) { return partial_.contains(a); })) return true;
    if (!is_partial(node.op()) || found.is_convex) return false;
    const Expr last = node.operands().back();
    if (node.op() == Op::divide) return !known_.at(last).is_fixed;
    const bool is_root =
        node.op() == Op::sqrt || (node.op() == Op::real_power && last.op() == Op::constant && last.value().sign() > 0);
    return !is_root || !known_.at(node.operand()).is_nonnegative;
  }

  bool is_convex_norm(Expr node) {
    if (const Expr array = array_in_norm(node)) return bowl(known_.at(array)).is_convex;
    const auto form = node.shape().is_scalar() ? norm_form(term_of(node)) : std::nullopt;
    return form && std::all_of(form->components.begin(), form->components.end(),
                               [this](Expr component) { return bowl((*this)(component)).is_convex; });
  }

  ExprMap<Curvature> known_;
  std::unordered_set<Expr> partial_;
};

bool is_smooth(Expr expr) {
  const std::vector<Expr> nodes = postorder(expr);
  return std::all_of(nodes.begin(), nodes.end(), [](Expr node) {
    const Op op = node.op();
    return node.is_constant() || (op != Op::abs && op != Op::max && op != Op::sign && op != Op::jump &&
                                  op != Op::sqrt && op != Op::real_power && op != Op::asin && op != Op::acos);
  });
}

bool involves(const Formula& formula, Expr variable) {
  const std::vector<Expr> variables = formula.variables();
  return std::find(variables.begin(), variables.end(), variable) != variables.end();
}

// What to add to |g|, or to a sum of them, to make it twice a positive part of convex functions.
Expr convexifier(Expr addend, Expr parameter) {
  const Expr kink = addend.op() == Op::sum ? addend.operand() : addend;
  if (kink.op() != Op::abs || !is_smooth(kink.operand())) return {};
  const Curvature inside = curvature_of(kink.operand(), {&parameter, 1});
  return inside.is_convex ? sum(kink.operand()) : inside.is_concave ? -sum(kink.operand()) : Expr();
}

}  // namespace

Curvature curvature_of(Expr expr, std::span<const Expr> variables) { return CurvatureRules(variables)(expr); }

// A convex function is greatest at an end, and the complement of a convex set holds an end.
bool holds_at_an_extreme(const Formula& formula, Expr variable) {
  if (!involves(formula, variable)) return true;
  if (formula.is_comparison()) {
    if (formula.kind() == Formula::Kind::every_entry && formula.term().size() > 1) return false;
    const Curvature found = curvature_of(formula.term(), {&variable, 1});
    return formula.relation() == Relation::nonzero ? found.is_affine()
                                                   : formula.relation() != Relation::zero && found.is_convex;
  }
  if (formula.is_predicate()) {
    const auto* membership = formula.predicate_as<Membership>();
    if (membership == nullptr || formula.kind() != Formula::Kind::fails) return false;
    const std::vector<Expr> others = membership->set.free_variables();
    return std::find(others.begin(), others.end(), variable) == others.end() &&
           curvature_of(membership->element, {&variable, 1}).is_affine();
  }
  const auto parts = formula.parts();
  const auto count = std::count_if(parts.begin(), parts.end(), [&](const Formula& f) { return involves(f, variable); });
  return (formula.kind() == Formula::Kind::any || count == 1) &&
         std::all_of(parts.begin(), parts.end(), [&](const Formula& f) { return holds_at_an_extreme(f, variable); });
}

std::optional<ConvexSplit> split_convex(const ScalarFunction& function, bool prefers_convex) {
  const Expr zero = function.body.graph().constant(0);
  ConvexSplit split{zero, zero};
  for (const auto& [factor, rest] : addends_of(function.body)) {
    const Expr addend = factor * rest;
    const bool is_convex = curvature_of(addend, {&function.parameter, 1}).is_convex;
    if (is_smooth(addend) && !(is_convex && prefers_convex)) {
      split.smooth = split.smooth + addend;
    } else if (is_convex) {
      split.convex = split.convex + addend;
    } else if (const Expr extra = factor > 0 ? convexifier(rest, function.parameter) : Expr()) {
      split.convex = split.convex + addend + factor * extra;
      split.smooth = split.smooth - factor * extra;
    } else {
      return std::nullopt;
    }
  }
  return split;
}

}  // namespace basin::clarke
