// Chooses the products of facts and monomials among which to look for a combination.
#pragma once

#include <optional>
#include <vector>

#include "kernel/rules/algebra/combination.hpp"
#include "search/algebra/budget.hpp"

namespace basin {

/// How far to look.
struct Reach {
  std::size_t factors = 1;       ///< facts in one product, signs of symbols aside; an estimate counts twice
  std::size_t extra_degree = 0;  ///< above that of the facts
  std::size_t rounds = 0;        ///< of adding the products that can cancel a monomial met so far
  bool broad = false;            ///< start from every product, not only from the facts
  bool estimates = true;         ///< use the facts of that origin too
};

/// A product of facts, to be multiplied by the square of a combination of `monomials`, or, if it is an equation, by
/// the combination itself.
struct Family {
  std::vector<std::size_t> facts;
  Polynomial product;
  Relation relation = Relation::nonnegative;
  std::vector<Monomial> monomials;
};

class Products {
 public:
  Products(const Facts& facts, const Reach& reach, Budget& budget);

  /// The first has no facts: it holds the plain squares.
  [[nodiscard]] const std::vector<Family>& families() const { return families_; }
  [[nodiscard]] const Facts& facts() const { return *facts_; }
  /// Gives the families the further monomials that only cross terms can use.
  void widen_squares(Budget& budget);

  /// Whether the family times the square of this monomial is positive at every solution.
  [[nodiscard]] bool is_strict(const Family& family, const Monomial& monomial) const;
  /// That product with a weight, written so that the kernel sees if it is strict.
  [[nodiscard]] Summand summand(const Family& family, const Monomial& monomial, const Rational& weight) const;

 private:
  class Builder;

  const Facts* facts_;
  bool broad_;
  std::size_t degree_ = 2;
  std::vector<std::optional<std::size_t>> sign_facts_;  ///< by symbol, the best fact that compares it with 0
  std::vector<Family> families_;
  std::vector<Monomial> support_;
};

}  // namespace basin
