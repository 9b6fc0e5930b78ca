#include "kernel/rules/algebra/combination.hpp"

#include <map>

#include "kernel/field_reader.hpp"
#include "linalg/exact.hpp"

namespace basin {
namespace {

constexpr std::size_t max_factors = 64;
constexpr std::size_t max_products = 20'000'000;
constexpr std::size_t max_terms = 2'000'000;
constexpr std::size_t max_quadratic_symbols = 1000;

std::vector<Summand> read_summands(const Step& step, const Facts& facts) {
  FieldReader fact_counts(step, "fact_counts"), indices(step, "facts"), term_counts(step, "term_counts");
  FieldReader coefficients(step, "coefficients"), degrees(step, "degrees"), symbols(step, "symbols");
  std::vector<Summand> summands;
  for (const Rational& weight : step.numbers("weights")) {
    std::vector<std::size_t> factors(fact_counts.index(max_factors + 1));
    for (std::size_t& factor : factors) factor = indices.index(facts.all().size());
    std::vector<Polynomial::Term> terms;
    for (const Rational& coefficient : coefficients.take(term_counts.index(max_terms + 1))) {
      Monomial monomial;
      for (std::size_t left = degrees.index(Monomial::max_degree + 1); left > 0; --left) {
        monomial = monomial * Monomial::of(symbols.index(facts.symbols().size()));
      }
      terms.push_back({monomial, coefficient});
    }
    summands.push_back({weight, std::move(factors), Polynomial(std::move(terms))});
  }
  for (const FieldReader* reader : {&fact_counts, &indices, &term_counts, &coefficients, &degrees, &symbols})
    reader->finish();
  return summands;
}

// A quadratic is (1, x)' M (1, x), which is nonnegative if M is semidefinite.
bool is_nonnegative_quadratic(const Polynomial& polynomial) {
  if (polynomial.degree() > 2) return false;
  std::map<std::size_t, std::size_t> rows;
  for (const Polynomial::Term& term : polynomial.terms()) {
    for (const std::size_t symbol : term.monomial.factors()) rows.emplace(symbol, rows.size() + 1);
  }
  if (rows.size() > max_quadratic_symbols) throw TooLarge("a quadratic form has too many variables");
  Matrix<Rational> form(rows.size() + 1, rows.size() + 1);
  for (const Polynomial::Term& term : polynomial.terms()) {
    const auto factors = term.monomial.factors();
    form(factors.empty() ? 0 : rows[factors[0]], factors.size() < 2 ? 0 : rows[factors[1]]) = term.coefficient;
  }
  return decide_semidefinite(form).positive_semidefinite;
}

}  // namespace

Step combination_step(FactScope scope, std::span<const Summand> summands) {
  std::vector<Rational> weights, fact_counts, facts, term_counts, coefficients, degrees, symbols;
  for (const Summand& summand : summands) {
    weights.push_back(summand.weight);
    fact_counts.emplace_back(summand.facts.size());
    facts.insert(facts.end(), summand.facts.begin(), summand.facts.end());
    term_counts.emplace_back(summand.multiplier.terms().size());
    for (const Polynomial::Term& term : summand.multiplier.terms()) {
      coefficients.push_back(term.coefficient);
      degrees.emplace_back(term.monomial.degree());
      symbols.insert(symbols.end(), term.monomial.factors().begin(), term.monomial.factors().end());
    }
  }
  Step step = scope.step("combination");
  step.set("weights", weights).set("fact_counts", fact_counts).set("facts", facts);
  step.set("term_counts", term_counts)
      .set("coefficients", coefficients)
      .set("degrees", degrees)
      .set("symbols", symbols);
  return step;
}

// Sound because at a solution every summand is at least 0: it has a factor that is 0, or only factors that are at
// least 0. One whose factors are all positive makes the sum positive there, which the sum's own form rules out.
std::vector<Goal> combination_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Facts facts(goal, FactScope::of(step));
  std::size_t products = 0;
  const auto times = [&](const Polynomial& a, const Polynomial& b) {
    goal.graph().deadline.check();
    const std::size_t count = a.terms().size() * b.terms().size();
    products += count;
    if (count > max_terms || products > max_products) throw TooLarge("the combination is too long to multiply out");
    return a * b;
  };

  std::unordered_map<Monomial, Rational> total;
  bool some_positive = false;
  for (const Summand& summand : read_summands(step, facts)) {
    Polynomial product = times(Polynomial(summand.weight), summand.multiplier);
    bool vanishes = false, positive = !summand.multiplier.is_zero() && summand.multiplier.degree() == 0;
    for (const std::size_t index : summand.facts) {
      const Fact& fact = facts.all()[index];
      product = times(product, fact.polynomial);
      vanishes = vanishes || fact.relation == Relation::zero;
      positive = positive && fact.relation == Relation::positive;
    }
    if (!vanishes) {
      require(summand.weight > 0, "the weight of an inequality is not positive");
      product = times(product, summand.multiplier);
    }
    some_positive = some_positive || positive;
    for (const Polynomial::Term& term : product.terms()) total[term.monomial] += term.coefficient;
    if (total.size() > max_terms) throw TooLarge("the combination is too long to multiply out");
  }
  require(some_positive, "no summand is strictly positive");
  std::vector<Polynomial::Term> rest;
  for (const auto& [monomial, coefficient] : total) rest.push_back({monomial, -coefficient});
  require(is_nonnegative_quadratic(Polynomial(std::move(rest))), "the summands do not cancel");
  return {};
}

}  // namespace basin
