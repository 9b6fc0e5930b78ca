#include "clarke/branches.hpp"

#include <algorithm>
#include <map>

#include "clarke/lipschitz.hpp"
#include "clarke/set_bounds.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/polynomial.hpp"

namespace basin::clarke {
namespace {

// Nothing unless the term is a polynomial in the parameter's entries, with rational coefficients.
std::optional<Polynomial> polynomial_in(Expr term, Expr parameter) {
  Expansion expand(term.graph(), entries(parameter));
  const Polynomial& polynomial = expand(term);
  for (const Polynomial::Term& part : polynomial.terms()) {
    if (part.monomial.degree() > 0 && part.monomial.factors().back() >= parameter.size()) return std::nullopt;
  }
  return polynomial;
}

class BranchSearch {
 public:
  BranchSearch(Expr parameter, std::size_t max_count) : parameter_(parameter), max_count_(max_count) {}

  // Takes the innermost kink first, so that its argument is analytic: zero throughout, or almost nowhere.
  bool descend(const Branch& branch, std::size_t depth) {
    const std::vector<Expr> nodes = postorder({&branch.body, 1}, is_leaf_term);
    const auto kink = std::find_if(nodes.begin(), nodes.end(), [](Expr node) {
      return !node.is_constant() && (node.op() == Op::abs || node.op() == Op::max);
    });
    if (kink == nodes.end()) {
      found.push_back(branch);
      return found.size() <= max_count_;
    }
    if (depth > max_count_) return false;
    const Expr first = kink->operand(), second = kink->op() == Op::abs ? -first : kink->operand(1);
    for (const Expr chosen : {first, second}) {
      parameter_.graph().deadline.check();
      const Expr lead = chosen == first ? first - second : second - first;
      Branch next{substitute(branch.body, {{*kink, chosen}}), branch.closure, branch.interior, branch.core};
      const auto wall = polynomial_in(lead, parameter_);
      if (wall && wall->is_zero()) return descend(next, depth + 1);
      next.closure = next.closure && is_nonnegative(lead);
      next.interior = next.interior && (wall ? is_positive(lead) : is_nonnegative(lead));
      next.core = next.core && is_positive(lead);
      if (wall) walls_.push_back(*wall);
      if ((!wall || may_all_be_positive()) && !descend(next, depth + 1)) return false;
      if (wall) walls_.pop_back();
    }
    return true;
  }

  std::vector<Branch> found;

 private:
  // They cannot if a convex combination of them and of 1 is the zero polynomial.
  [[nodiscard]] bool may_all_be_positive() const {
    std::map<Monomial, std::size_t> places = {{Monomial(), 0}};
    for (const Polynomial& wall : walls_) {
      for (const Polynomial::Term& part : wall.terms()) places.emplace(part.monomial, places.size());
    }
    std::vector<Vector> rows = {unit_vector(places.size(), 0)};
    for (const Polynomial& wall : walls_) {
      rows.emplace_back(places.size());
      for (const Polynomial::Term& part : wall.terms()) rows.back()[places.at(part.monomial)] = part.coefficient;
    }
    return !OpenCone::whole(places.size()).narrowed(parameter_.graph(), rows).obstruction;
  }

  Expr parameter_;
  std::size_t max_count_;
  std::vector<Polynomial> walls_;
};

std::optional<std::vector<Extreme>> gradients_of(const ConvexSet& set, std::size_t max_count) {
  const ScalarFunction function = set.function();
  if (!NormedBody(function).norms.empty() || !may_be_singular(function, set.point()).is_false()) return std::nullopt;
  const auto branches = branches_of(function, max_count);
  if (!branches) return std::nullopt;
  const Substitution at_point = {{function.parameter, set.point()}};
  std::vector<Extreme> extremes;
  for (const Branch& branch : *branches) {
    const Expr slope = stack(gradient(branch.body, entries(function.parameter)), set.shape());
    extremes.push_back(
        {substitute(slope, at_point), branch.closure.substitute(at_point), branch.core.substitute(at_point)});
  }
  return extremes;
}

}  // namespace

std::optional<std::vector<Branch>> branches_of(const ScalarFunction& function, std::size_t max_count) {
  BranchSearch search(function.parameter, max_count);
  if (!search.descend({term_of(function.body), {}, {}, {}}, 0)) return std::nullopt;
  return std::move(search.found);
}

bool vanishes_rarely(Expr term, Expr parameter) {
  const auto polynomial = polynomial_in(term, parameter);
  return polynomial && !polynomial->is_zero();
}

std::optional<std::vector<Extreme>> extremes_of(const ConvexSet& set, std::size_t max_count) {
  if (set.kind() == ConvexSet::Kind::clarke) return gradients_of(set, max_count);
  if (set.kind() == ConvexSet::Kind::goldstein) return std::nullopt;
  std::vector<Extreme> all;
  if (set.kind() == ConvexSet::Kind::hull) {
    for (const Vector& row : rows_of(set)) all.push_back({array_of(set.graph(), row, set.shape())});
    return all.size() <= max_count ? std::optional(all) : std::nullopt;
  }
  const auto first = extremes_of(set.parts().front(), max_count);
  if (!first || first->empty()) return first;
  if (set.kind() == ConvexSet::Kind::sum) {
    const auto second = extremes_of(set.parts().back(), max_count / first->size());
    if (!second) return std::nullopt;
    for (const Extreme& a : *first) {
      for (const Extreme& b : *second) all.push_back({a.member + b.member, a.where && b.where, a.surely && b.surely});
    }
    return all;
  }
  const bool is_multiple = set.kind() == ConvexSet::Kind::multiple;
  for (const Extreme& a : *first) {
    all.push_back({is_multiple ? set.factor() * a.member : tangent_part(set.point(), a.member), a.where, a.surely});
  }
  return all;
}

}  // namespace basin::clarke
