#include "kernel/rules/algebra/univariate.hpp"

#include <algorithm>

namespace basin {
namespace {

constexpr std::size_t max_root_count = 80;

// Coefficients from the constant up, with no zero at the end.
using Dense = std::vector<Rational>;

int sign_at(const Dense& p, const Rational& x) {
  Rational value;
  for (auto coefficient = p.rbegin(); coefficient != p.rend(); ++coefficient) value = value * x + *coefficient;
  return value.sign();
}

Dense derivative(const Dense& p) {
  Dense result;
  for (std::size_t i = 1; i < p.size(); ++i) result.push_back(p[i] * Rational(i));
  return result;
}

Dense product(const Dense& a, const Dense& b) {
  Dense result(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) result[i + j] += a[i] * b[j];
  }
  return result;
}

// The positive multiple with coprime integer coefficients, which keeps remainder sequences short.
Dense primitive(Dense p) {
  Rational numerators, denominators = 1;
  for (const Rational& coefficient : p) {
    numerators = gcd(numerators, coefficient.numerator());
    denominators = lcm(denominators, coefficient.denominator());
  }
  for (Rational& coefficient : p) coefficient = coefficient * denominators / numerators;
  return p;
}

struct Division {
  Dense quotient, remainder;
};

Division divide(Dense a, const Dense& b) {
  Dense quotient(a.size() < b.size() ? 0 : a.size() - b.size() + 1);
  for (std::size_t i = quotient.size(); i-- > 0;) {
    quotient[i] = a[i + b.size() - 1] / b.back();
    for (std::size_t j = 0; j < b.size(); ++j) a[i + j] -= quotient[i] * b[j];
  }
  while (!a.empty() && a.back().is_zero()) a.pop_back();
  return {std::move(quotient), std::move(a)};
}

// a, b, and the negated remainders, up to positive factors. The last is the greatest common divisor.
std::vector<Dense> remainder_sequence(Dense a, Dense b, const Deadline& deadline) {
  std::vector<Dense> sequence{std::move(a)};
  while (!b.empty()) {
    deadline.check();
    Dense next = primitive(divide(sequence.back(), b).remainder);
    for (Rational& coefficient : next) coefficient = -coefficient;
    sequence.push_back(std::move(b));
    b = std::move(next);
  }
  return sequence;
}

// The part of a that shares no root with b, if the roots of a are simple.
Dense without_common_factor(const Dense& a, const Dense& b, const Deadline& deadline) {
  return primitive(divide(a, remainder_sequence(a, b, deadline).back()).quotient);
}

int sign_changes(const std::vector<Dense>& sturm, const Rational& x) {
  int changes = 0, previous = 0;
  for (const Dense& p : sturm) {
    const int sign = sign_at(p, x);
    if (sign * previous < 0) ++changes;
    if (sign != 0) previous = sign;
  }
  return changes;
}

// Holds exactly one root, and neither end is a root.
struct Bracket {
  Rational lower, upper;
};

// All real roots of a polynomial whose roots are simple.
std::vector<Bracket> isolate_roots(const Dense& p, const Deadline& deadline) {
  const std::vector<Dense> sturm = remainder_sequence(p, derivative(p), deadline);
  Rational bound = 2;  // above Cauchy's
  for (const Rational& coefficient : p) bound = max(bound, ceil(abs(coefficient / p.back())) + 1);
  struct Piece {
    Bracket ends;
    int changes_below, changes_above;
  };
  std::vector<Piece> open{{{-bound, bound}, sign_changes(sturm, -bound), sign_changes(sturm, bound)}};
  std::vector<Bracket> brackets;
  while (!open.empty()) {
    deadline.check();
    const Piece piece = std::move(open.back());
    open.pop_back();
    const int roots = piece.changes_below - piece.changes_above;
    if (roots == 1) brackets.push_back(piece.ends);
    if (roots <= 1) continue;
    const Rational quarter = (piece.ends.upper - piece.ends.lower) / 4;
    Rational middle = simplest_between(piece.ends.lower + quarter, piece.ends.upper - quarter);
    while (sign_at(p, middle) == 0) middle = (middle + piece.ends.upper) / 2;
    const int changes = sign_changes(sturm, middle);
    open.push_back({{piece.ends.lower, middle}, piece.changes_below, changes});
    open.push_back({{middle, piece.ends.upper}, changes, piece.changes_above});
  }
  return brackets;
}

Rational approximate_root(const Dense& p, Bracket bracket) {
  const int sign_below = sign_at(p, bracket.lower);
  for (int step = 0; step < 256; ++step) {
    const Rational middle = (bracket.lower + bracket.upper) / 2;
    (sign_at(p, middle) == sign_below ? bracket.lower : bracket.upper) = middle;
  }
  return simplest_between(bracket.lower, bracket.upper);
}

struct Condition {
  Dense polynomial;
  Dense simple_roots;  ///< has the same roots, each once
  Relation relation;
};

std::vector<Condition> conditions_on(const Facts& facts, std::size_t symbol, const Deadline& deadline) {
  std::vector<Condition> conditions;
  for (const Fact& fact : facts.all()) {
    const auto terms = fact.polynomial.terms();
    const auto is_power = [&](const Polynomial::Term& term) {
      return term.monomial.exponent(symbol) == term.monomial.degree();
    };
    if (terms.empty() || !std::all_of(terms.begin(), terms.end(), is_power)) continue;
    Dense p(fact.polynomial.degree() + 1);
    for (const Polynomial::Term& term : terms) p[term.monomial.degree()] = term.coefficient;
    p = primitive(std::move(p));
    conditions.push_back({p, without_common_factor(p, derivative(p), deadline), fact.relation});
  }
  return conditions;
}

}  // namespace

// Between neighbouring roots no condition changes, and each such stretch holds an end of a bracket. A bracket holds one
// root of all the polynomials together: each of them vanishes there, or keeps its sign across the bracket.
std::optional<Rational> solve_univariate(const Facts& facts, std::size_t symbol, const Deadline& deadline) {
  const std::vector<Condition> conditions = conditions_on(facts, symbol, deadline);
  Dense all_roots{1};
  for (const Condition& condition : conditions) {
    all_roots = product(all_roots, without_common_factor(condition.simple_roots, all_roots, deadline));
    if (all_roots.size() > max_root_count) throw TooLarge("the polynomials have too many roots");
  }
  const auto all_hold = [&](const auto& sign_of) {
    return std::all_of(conditions.begin(), conditions.end(),
                       [&](const Condition& condition) { return satisfies(sign_of(condition), condition.relation); });
  };
  const std::vector<Bracket> brackets = isolate_roots(all_roots, deadline);
  std::vector<Rational> samples{0};
  for (const Bracket& bracket : brackets) samples.insert(samples.end(), {bracket.lower, bracket.upper});
  for (const Rational& x : samples) {
    if (all_hold([&](const Condition& condition) { return sign_at(condition.polynomial, x); })) return x;
  }
  for (const Bracket& bracket : brackets) {
    const auto sign_at_root = [&](const Condition& condition) {
      const bool vanishes =
          sign_at(condition.simple_roots, bracket.lower) != sign_at(condition.simple_roots, bracket.upper);
      return vanishes ? 0 : sign_at(condition.polynomial, bracket.lower);
    };
    if (all_hold(sign_at_root)) return approximate_root(all_roots, bracket);
  }
  return std::nullopt;
}

// Sound because a solution of the goal gives the symbol a real value at which all the facts hold.
std::vector<Goal> univariate_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Facts facts(goal, FactScope::of(step));
  require(!solve_univariate(facts, step.index("symbol", facts.symbols().size()), goal.graph().deadline),
          "the conditions on the symbol have a solution");
  return {};
}

}  // namespace basin
