// Decides that a constant array is exactly zero, without expanding a large one into terms.
#include <algorithm>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/identity.hpp"
#include "expr/transform.hpp"
#include "kernel/spectral/combination.hpp"

namespace basin::spectral {
namespace {

/// Constants with more entries than this, in all their nodes, are not expanded.
constexpr std::size_t max_expanded = 20'000;

/// The terms gathered as the sum of matrix @ rows. The key of the terms that are no such product is the number 1.
std::map<Expr, Expr, StructuralOrder> by_matrix(const Combination& terms) {
  std::map<Expr, Expr, StructuralOrder> groups;
  for (const auto& [term, factor] : terms) {
    const bool is_product = term.op() == Op::matmul;
    const Expr rows = factor * (is_product ? term.operand(1) : term);
    Expr& group = groups[is_product ? term.operand(0) : term.graph().constant(1)];
    group = group ? group + rows : rows;
  }
  return groups;
}

/// Whether the entrywise operations at the top of `rows` give 0 whatever they are applied to.
bool cancels_entrywise(Expr rows) {
  ExprMap<Expr> scalars;
  for (const Expr node : postorder({&rows, 1}, [](Expr below) { return !is_elementwise(below.op()); })) {
    Expr scalar;
    if (node.op() == Op::constant) {
      scalar = node.graph().constant(node.value());
    } else if (!is_elementwise(node.op())) {
      scalar = node.graph().variable("entry#" + std::to_string(scalars.size()));
    } else {
      const Expr a = scalars.at(node.operands().front()), b = scalars.at(node.operands().back());
      scalar = node.op() == Op::tanh ? 1 - 2 / (1 + exp(2 * a)) : apply_operation(node.op(), a, b, node.index());
    }
    scalars.emplace(node, scalar);
  }
  return is_identically_zero(scalars.at(rows), 100'000);
}

/// The short rational that a / b may be. Only a guess.
Rational likely_ratio(Expr a, Expr b) {
  const UpwardRounding rounding;
  Evaluator<Interval> evaluate;
  const std::vector<Interval> tops = evaluate(a), bottoms = evaluate(b);
  for (std::size_t i = 0; i < tops.size(); ++i) {
    const Interval ratio = tops[i] / bottoms[i];
    if (ratio.is_finite()) return simplest_between(*ratio.exact_lower(), *ratio.exact_upper());
  }
  return 1;
}

/// Whether `terms` is a rational multiple of `zero`.
bool is_multiple_of(Combination terms, const Combination& zero) {
  if (zero.empty()) return false;
  if (const auto shared = terms.find(zero.begin()->first); shared != terms.end()) {
    add_to(terms, zero, -shared->second / zero.begin()->second);
  } else {
    const auto ours = by_matrix(terms), theirs = by_matrix(zero);
    const auto match = ours.find(theirs.begin()->first);
    if (match == ours.end()) return false;
    add_to(terms, zero, -likely_ratio(match->second, theirs.begin()->second));
  }
  const auto groups = by_matrix(terms);
  return std::all_of(groups.begin(), groups.end(), [](const auto& group) { return cancels_entrywise(group.second); });
}

}  // namespace

bool vanishes(Expr constant) {
  const Combination terms = terms_of(normal_form(constant));
  if (terms.empty()) return true;
  std::size_t entry_count = 0;
  for (const Expr node : postorder(constant)) {
    entry_count += node.size();
    const Expr zero = node.op() == Op::implicit ? node.implicit().vanishing(node) : Expr();
    if (zero && zero.shape() == constant.shape() && is_multiple_of(terms, terms_of(normal_form(zero)))) return true;
  }
  // A saving only: floating point can show that exact arithmetic is not worth trying.
  Evaluator<Interval> evaluate;
  const std::vector<Interval>& enclosures = evaluate(constant);
  if (!std::all_of(enclosures.begin(), enclosures.end(), [](const Interval& x) { return contains(x, 0); }))
    return false;
  if (const auto values = exact_values(constant)) {
    return std::all_of(values->begin(), values->end(), [](const Rational& value) { return value.is_zero(); });
  }
  if (entry_count > max_expanded) return false;
  const std::vector<Expr> expanded = entries(constant);
  return std::all_of(expanded.begin(), expanded.end(), [](Expr term) { return is_identically_zero(term, 100'000); });
}

}  // namespace basin::spectral
