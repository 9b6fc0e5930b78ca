#include "kernel/cover/kinked_term.hpp"

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/singularities.hpp"

namespace basin {
namespace {

/// Of nested maxima, and enough for the greatest of a million entries.
constexpr int max_depth = 24;

/// Between -1 and 1, and constant on a box.
Expr side_at_centre(Expr argument, const Substitution& to_centre) {
  return sign(substitute(argument, to_centre), argument.graph().constant(0));
}

// For any s in [-1, 1], |t| >= s t, and max(a, b) is at least the mean of a and b with the weights (1 +- s) / 2.
Expr without_concave_kinks(Expr term, const Substitution& to_centre, ExprMap<Expr>& known, int depth = 0) {
  if (term.is_constant() || depth == max_depth) return term;
  if (const auto found = known.find(term); found != known.end()) return found->second;
  const auto above = [&](Expr part) { return without_concave_kinks(part, to_centre, known, depth + 1); };
  std::vector<Expr> parts;
  for (const auto& [factor, rest] : addends_of(term)) {
    if (factor.sign() < 0 && rest.op() == Op::abs) {
      parts.push_back(factor * side_at_centre(rest.operand(), to_centre) * rest.operand());
    } else if (factor.sign() < 0 && rest.op() == Op::max) {
      const Expr a = rest.operand(0), b = rest.operand(1), side = side_at_centre(a - b, to_centre);
      const Expr first = (1 + side) * above(-a);
      parts.push_back(-factor / 2 * (first + (1 - side) * above(-b)));
    } else {
      parts.push_back(factor * rest);
    }
  }
  return known[term] = sum(term.graph(), parts);
}

/// The p >= 0 for which coefficient + p * argument has the least slope at the centre.
Expr flattening_multiple(Expr coefficient, Expr argument, std::span<const Expr> expanded,
                         const Substitution& to_centre) {
  Graph& graph = argument.graph();
  const std::vector<Expr> normal = gradient(argument, expanded), slopes = gradient(coefficient, expanded);
  Expr along = graph.constant(0), length = graph.constant(ldexp(Rational(1), -200));
  for (std::size_t i = 0; i < normal.size(); ++i) {
    along = along + normal[i] * slopes[i];
    length = length + square(normal[i]);
  }
  return relu(substitute(-along / length, to_centre));
}

}  // namespace

KinkedTerm::KinkedTerm(Expr term) : affine_(term.graph().constant(0)), others_(term) {
  Graph& graph = term.graph();
  for (const Expr node : postorder(term)) {
    if (node.op() != Op::sign) continue;
    stand_ins_.push_back(hide_[node] = graph.variable("#sign" + std::to_string(signs_.size())));
    signs_.push_back(node);
  }
  if (signs_.empty()) return;
  affine_ = substitute(term, hide_);
  others_ = graph.constant(0);
  if (!is_affine(affine_, stand_ins_)) {
    std::vector<Expr> affine, others;
    for (const auto& [factor, rest] : addends_of(affine_))
      (is_affine(rest, stand_ins_) ? affine : others).push_back(factor * rest);
    affine_ = sum(graph, affine);
    others_ = sum(graph, others);
  }
  coefficients_ = gradient(affine_, stand_ins_);
}

Expr KinkedTerm::collected() const {
  if (coefficients_.empty()) return others_;
  Graph& graph = affine_.graph();
  Substitution to_zero;
  std::vector<Expr> products;
  for (std::size_t i = 0; i < coefficients_.size(); ++i) {
    to_zero[stand_ins_[i]] = graph.constant(0);
    products.push_back(stand_ins_[i] * coefficients_[i]);
  }
  return substitute(affine_, to_zero) + sum(graph, products) + others_;
}

// With s in place of a sign S of t, the affine part falls short by (S - s) k. Since (S - s) t = |t| - s t >= 0, that is
// at most (S - s)(k + p t) for any p >= 0. In the product of a subgradient with a step, k often vanishes with t, and
// then little is left.
Expr KinkedTerm::above_by_tangents(std::span<const Expr> expanded, const Substitution& to_centre) const {
  Substitution to_sides;
  std::vector<Expr> corrections;
  for (std::size_t i = 0; i < coefficients_.size(); ++i) {
    const Expr argument = substitute(signs_[i].operand(), hide_), coefficient = coefficients_[i];
    const Expr side = to_sides[stand_ins_[i]] = side_at_centre(argument, to_centre);
    const Expr multiple = flattening_multiple(coefficient, argument, expanded, to_centre);
    corrections.push_back((stand_ins_[i] - side) * (coefficient + multiple * argument));
  }
  ExprMap<Expr> known;
  const Expr on_branches = without_concave_kinks(substitute(affine_, to_sides) + others_, to_centre, known);
  return on_branches + sum(affine_.graph(), corrections);
}

std::vector<Expr> KinkedTerm::revealed(std::vector<Expr> terms) const {
  Substitution reveal;
  for (std::size_t i = 0; i < signs_.size(); ++i)
    reveal[stand_ins_[i]] = affine_.graph().make(Op::max, {}, signs_[i], signs_[i]);
  return reveal.empty() ? std::move(terms) : substitute(terms, reveal);
}

}  // namespace basin
