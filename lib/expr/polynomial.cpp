#include "expr/polynomial.hpp"

#include <algorithm>
#include <unordered_map>

namespace basin {
namespace {

void require_degree(std::size_t degree) {
  if (degree > Monomial::max_degree) throw TooLarge("the polynomial's degree is too high");
}

bool by_monomial(const Polynomial::Term& a, const Polynomial::Term& b) { return a.monomial < b.monomial; }

}  // namespace

Monomial Monomial::of(std::size_t symbol, std::size_t exponent) {
  require_degree(exponent);
  if (symbol >= max_symbols) throw TooLarge("the polynomial has too many symbols");
  Monomial result;
  result.degree_ = static_cast<std::uint16_t>(exponent);
  std::fill_n(result.factors_, exponent, static_cast<std::uint16_t>(symbol));
  return result;
}

std::size_t Monomial::exponent(std::size_t symbol) const { return std::count(factors_, factors_ + degree_, symbol); }

std::optional<Monomial> Monomial::divided_by(const Monomial& divisor) const {
  Monomial result;
  const auto* end = std::set_difference(factors_, factors_ + degree_, divisor.factors_,
                                        divisor.factors_ + divisor.degree_, result.factors_);
  result.degree_ = static_cast<std::uint16_t>(end - result.factors_);
  return result.degree_ + divisor.degree_ == degree_ ? std::optional(result) : std::nullopt;
}

std::size_t Monomial::hash() const {
  std::uint64_t hash = degree_;
  for (const std::uint16_t factor : factors()) hash = hash * 1'000'003 + factor;
  return hash;
}

Monomial operator*(const Monomial& a, const Monomial& b) {
  require_degree(a.degree() + b.degree());
  Monomial result;
  result.degree_ = a.degree_ + b.degree_;
  std::merge(a.factors_, a.factors_ + a.degree_, b.factors_, b.factors_ + b.degree_, result.factors_);
  return result;
}

Polynomial::Polynomial(const Rational& constant) : Polynomial(Monomial(), constant) {}

Polynomial::Polynomial(const Monomial& monomial, const Rational& coefficient) {
  if (!coefficient.is_zero()) terms_.push_back({monomial, coefficient});
}

Polynomial::Polynomial(std::vector<Term> terms) {
  if (!std::is_sorted(terms.begin(), terms.end(), by_monomial)) std::sort(terms.begin(), terms.end(), by_monomial);
  terms_.reserve(terms.size());
  for (Term& term : terms) {
    if (!terms_.empty() && terms_.back().monomial == term.monomial) {
      terms_.back().coefficient += term.coefficient;
    } else {
      terms_.push_back(std::move(term));
    }
  }
  std::erase_if(terms_, [](const Term& term) { return term.coefficient.is_zero(); });
}

Rational Polynomial::coefficient(const Monomial& monomial) const {
  const auto found = std::lower_bound(terms_.begin(), terms_.end(), Term{monomial, {}}, by_monomial);
  return found != terms_.end() && found->monomial == monomial ? found->coefficient : Rational();
}

Polynomial operator-(const Polynomial& a) { return a * Rational(-1); }
Polynomial operator-(const Polynomial& a, const Polynomial& b) { return a + -b; }

Polynomial operator+(const Polynomial& a, const Polynomial& b) {
  std::vector<Polynomial::Term> terms;
  terms.reserve(a.terms().size() + b.terms().size());
  std::merge(a.terms().begin(), a.terms().end(), b.terms().begin(), b.terms().end(), std::back_inserter(terms),
             by_monomial);
  return Polynomial(std::move(terms));
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  std::vector<Polynomial::Term> terms;
  std::unordered_map<Monomial, std::size_t> places;
  const bool may_collide = a.terms().size() > 1 && b.terms().size() > 1;
  for (const auto& left : a.terms()) {
    for (const auto& right : b.terms()) {
      const Monomial monomial = left.monomial * right.monomial;
      const std::size_t place = may_collide ? places.try_emplace(monomial, terms.size()).first->second : terms.size();
      if (place == terms.size()) terms.push_back({monomial, {}});
      terms[place].coefficient += left.coefficient * right.coefficient;
    }
  }
  return Polynomial(std::move(terms));
}

}  // namespace basin
