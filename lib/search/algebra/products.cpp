#include "search/algebra/products.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

namespace basin {
namespace {

// Up to this many monomials, a Gram matrix uses all those that the degree allows.
constexpr std::size_t max_plain_basis = 70;
constexpr std::size_t max_multiplier_basis = 10;

std::vector<Monomial> divisors_of(const Monomial& monomial) {
  std::vector<Monomial> divisors{Monomial()};
  const auto factors = monomial.factors();
  std::size_t start = 0;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (i == 0 || factors[i] != factors[i - 1]) start = 0;
    const std::size_t end = divisors.size();
    for (std::size_t j = start; j < end; ++j) divisors.push_back(divisors[j] * Monomial::of(factors[i]));
    start = end;
  }
  return divisors;
}

// All monomials up to a degree, or none if there are more than `limit`.
std::vector<Monomial> all_monomials(const Facts& facts, std::size_t degree, std::size_t limit) {
  std::vector<Monomial> monomials{Monomial()};
  for (std::size_t i = 0; i < monomials.size() && monomials[i].degree() < degree; ++i) {
    for (const std::size_t symbol : facts.used_symbols()) {
      if (i > 0 && symbol < monomials[i].factors().back()) continue;
      if (monomials.size() == limit) return {};
      monomials.push_back(monomials[i] * Monomial::of(symbol));
    }
  }
  return monomials;
}

bool is_sign_fact(const Fact& fact) {
  return fact.relation != Relation::zero && fact.polynomial.terms().size() == 1 && fact.polynomial.degree() == 1;
}

Relation relation_of_product(Relation a, Relation b) {
  return a == Relation::positive && b == Relation::positive ? Relation::positive : Relation::nonnegative;
}

}  // namespace

// A *base* is a product of facts. It is used times monomials whose sign is known: squares times signed symbols.
class Products::Builder {
 public:
  Builder(Products& products, const Reach& reach, Budget& budget)
      : products_(products), facts_(products.facts_->all()), budget_(budget) {
    make_bases(reach);
    family_for(0, Monomial());
    for (std::size_t base = 0; base < bases_.size(); ++base) {
      if (reach.broad || bases_[base].facts.size() <= 1) use(base, Monomial());
    }
    if (reach.broad) scale_conclusion();
    if (reach.rounds > 0) index_bases();
    std::size_t done = 0;
    for (std::size_t round = 0; round < reach.rounds; ++round) {
      for (const std::size_t end = support().size(); done < end; ++done) cancel(Monomial(support()[done]));
    }
    for (std::size_t i = 0; i < support().size(); ++i) use(0, Monomial(support()[i]));
  }

 private:
  std::vector<Monomial>& support() { return products_.support_; }

  // Which facts may be factors: all but the signs, which enter through the monomials, and repeats.
  std::vector<std::size_t> useful_facts() {
    std::vector<std::size_t> useful;
    std::unordered_map<Monomial, std::vector<std::size_t>> by_leading_monomial;
    for (std::size_t i = 0; i < facts_.size(); ++i) {
      const Fact& fact = facts_[i];
      if (fact.polynomial.degree() > products_.degree_) continue;
      if (is_sign_fact(fact)) {
        const Fact& best = facts_[*products_.sign_facts_[fact.polynomial.terms()[0].monomial.factors()[0]]];
        if (best.polynomial.terms()[0].coefficient.sign() == fact.polynomial.terms()[0].coefficient.sign()) continue;
      }
      auto& alike =
          by_leading_monomial[fact.polynomial.is_zero() ? Monomial() : fact.polynomial.terms().back().monomial];
      budget_.spend_on_terms(alike.size() / 8 + 1);
      const auto is_same = [&](std::size_t j) {
        return facts_[j].relation == fact.relation && facts_[j].polynomial == fact.polynomial;
      };
      if (std::any_of(alike.begin(), alike.end(), is_same)) continue;
      alike.push_back(i);
      useful.push_back(i);
    }
    return useful;
  }

  void make_bases(const Reach& reach) {
    const std::size_t max_factors = reach.factors;
    std::vector<std::size_t> useful = useful_facts();
    if (!reach.estimates)
      std::erase_if(useful, [&](std::size_t fact) { return facts_[fact].origin == Fact::Origin::estimate; });
    const auto cost_of = [&](std::size_t fact) -> std::size_t {
      return facts_[fact].origin == Fact::Origin::estimate ? 2 : 1;
    };
    bases_.push_back({{}, Polynomial(Rational(1)), Relation::positive, {}});
    std::vector<std::size_t> costs{0};
    for (std::size_t base = 0; base < bases_.size(); ++base) {
      if (bases_[base].relation == Relation::zero || costs[base] >= max_factors) continue;
      budget_.spend(static_cast<double>(useful.size()));
      for (const std::size_t index : useful) {
        const Fact& fact = facts_[index];
        Family product{bases_[base].facts, {}, fact.relation, {}};
        if (base != 0) {
          if (index < product.facts.back() || fact.relation == Relation::zero) continue;
          if (costs[base] + cost_of(index) > max_factors) continue;
          if (bases_[base].product.degree() + fact.polynomial.degree() > products_.degree_) continue;
          product.relation = relation_of_product(bases_[base].relation, fact.relation);
        }
        budget_.spend_on_terms(2 + bases_[base].product.terms().size() * fact.polynomial.terms().size());
        product.facts.push_back(index);
        product.product = bases_[base].product * fact.polynomial;
        bases_.push_back(std::move(product));
        costs.push_back(costs[base] + cost_of(index));
      }
    }
  }

  void index_bases() {
    for (std::size_t base = 1; base < bases_.size(); ++base) {
      for (const Polynomial::Term& term : bases_[base].product.terms()) bases_with_[term.monomial].push_back(base);
    }
  }

  // Some proofs first multiply the conclusion by something positive.
  void scale_conclusion() {
    std::size_t last = 0;
    for (std::size_t base = 1; base < bases_.size() && bases_[base].facts.size() == 1; ++base) {
      if (facts_[bases_[base].facts[0]].origin == Fact::Origin::atom) last = base;
    }
    for (const Monomial& monomial : all_monomials(*products_.facts_, 2, 300)) use(last, monomial);
  }

  // Uses every base that, times some monomial, contains this one.
  void cancel(const Monomial& target) {
    for (const Monomial& divisor : divisors_of(target)) {
      budget_.spend_on_terms(1);
      const auto found = bases_with_.find(divisor);
      if (found == bases_with_.end()) continue;
      const Monomial multiplier = *target.divided_by(divisor);
      budget_.spend(20.0 * static_cast<double>(found->second.size()));
      for (const std::size_t base : found->second) use(base, multiplier);
    }
  }

  void use(std::size_t base, const Monomial& multiplier) {
    if (bases_[base].product.degree() + multiplier.degree() > products_.degree_) return;
    Monomial signed_part, root = multiplier;
    if (bases_[base].relation != Relation::zero) {
      root = Monomial();
      const auto factors = multiplier.factors();
      for (std::size_t i = 0; i < factors.size(); ++i) {
        if (i + 1 < factors.size() && factors[i] == factors[i + 1]) {
          root = root * Monomial::of(factors[i++]);
        } else if (products_.sign_facts_[factors[i]]) {
          signed_part = signed_part * Monomial::of(factors[i]);
        } else {
          return;
        }
      }
    }
    const std::size_t family = family_for(base, signed_part);
    if (!used_[family].insert(root).second) return;
    budget_.spend_on_terms(2 + bases_[base].product.terms().size());
    products_.families_[family].monomials.push_back(root);
    for (const Polynomial::Term& term : bases_[base].product.terms()) {
      const Monomial monomial = term.monomial * multiplier;
      if (met_.insert(monomial).second) support().push_back(monomial);
    }
  }

  std::size_t family_for(std::size_t base, const Monomial& signed_part) {
    const auto [known, is_new] = numbers_.emplace(std::pair(base, signed_part), products_.families_.size());
    if (!is_new) return known->second;
    Family family = bases_[base];
    for (const std::size_t symbol : signed_part.factors()) {
      const std::size_t index = *products_.sign_facts_[symbol];
      budget_.spend_on_terms(family.product.terms().size());
      family.facts.push_back(index);
      family.product = family.product * facts_[index].polynomial;
      family.relation = relation_of_product(family.relation, facts_[index].relation);
    }
    products_.families_.push_back(std::move(family));
    used_.emplace_back();
    return known->second;
  }

  Products& products_;
  std::span<const Fact> facts_;
  Budget& budget_;
  std::vector<Family> bases_;
  std::unordered_map<Monomial, std::vector<std::size_t>> bases_with_;
  std::map<std::pair<std::size_t, Monomial>, std::size_t> numbers_;
  std::vector<std::set<Monomial>> used_;
  std::unordered_set<Monomial> met_;
};

Products::Products(const Facts& facts, const Reach& reach, Budget& budget)
    : facts_(&facts), broad_(reach.broad), sign_facts_(facts.symbols().size()) {
  for (std::size_t i = 0; i < facts.all().size(); ++i) {
    const Fact& fact = facts.all()[i];
    if (fact.origin != Fact::Origin::estimate) degree_ = std::max(degree_, fact.polynomial.degree());
    if (!is_sign_fact(fact)) continue;
    std::optional<std::size_t>& best = sign_facts_[fact.polynomial.terms()[0].monomial.factors()[0]];
    if (!best || (fact.relation == Relation::positive && facts.all()[*best].relation != Relation::positive)) best = i;
  }
  degree_ = std::min(degree_ + reach.extra_degree, Monomial::max_degree);
  const Builder builder(*this, reach, budget);
}

void Products::widen_squares(Budget& budget) {
  for (Family& family : families_) {
    const bool plain = family.facts.empty();
    if (!plain && (!broad_ || family.relation == Relation::zero)) continue;
    std::set<Monomial> basis(family.monomials.begin(), family.monomials.end());
    const std::size_t degree = (degree_ - std::min(degree_, family.product.degree())) / 2;
    const std::size_t limit = plain ? max_plain_basis : max_multiplier_basis;
    for (const Monomial& monomial : all_monomials(*facts_, degree, limit)) basis.insert(monomial);
    budget.spend_on_terms(basis.size());
    family.monomials.assign(basis.begin(), basis.end());
  }
  std::vector<Monomial>& monomials = families_[0].monomials;
  std::set<Monomial> basis(monomials.begin(), monomials.end());
  for (const Monomial& monomial : support_) {
    for (const Monomial& divisor : divisors_of(monomial)) {
      budget.spend_on_terms(1);
      if (2 * divisor.degree() <= degree_) basis.insert(divisor);
    }
  }
  monomials.assign(basis.begin(), basis.end());
}

bool Products::is_strict(const Family& family, const Monomial& monomial) const {
  const auto is_nonzero_symbol = [&](std::size_t symbol) {
    return sign_facts_[symbol] && facts_->all()[*sign_facts_[symbol]].relation == Relation::positive;
  };
  return family.relation == Relation::positive &&
         std::all_of(monomial.factors().begin(), monomial.factors().end(), is_nonzero_symbol);
}

Summand Products::summand(const Family& family, const Monomial& monomial, const Rational& weight) const {
  if (!is_strict(family, monomial)) return {weight, family.facts, Polynomial(monomial)};
  Summand result{weight, family.facts, Polynomial(Rational(1))};
  for (const std::size_t symbol : monomial.factors()) {
    result.facts.insert(result.facts.end(), 2, *sign_facts_[symbol]);
    result.weight /= square(facts_->all()[*sign_facts_[symbol]].polynomial.terms()[0].coefficient);
  }
  return result;
}

}  // namespace basin
