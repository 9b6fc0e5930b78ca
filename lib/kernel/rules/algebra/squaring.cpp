#include "kernel/rules/algebra/squaring.hpp"

#include <algorithm>
#include <functional>

#include "expr/build.hpp"

namespace basin {
namespace {

constexpr int max_rounds = 2;
constexpr std::size_t max_terms_before = 60;
constexpr std::size_t max_terms_after = 2000;
constexpr std::size_t max_degree_before = 6;

bool is_radical(Expr symbol) { return symbol.op() == Op::sqrt || symbol.op() == Op::abs; }

bool is_nonnegative_symbol(const Goal& goal, Expr symbol) {
  const std::span<const Expr> coordinates = goal.coordinates();
  const auto found = std::find(coordinates.begin(), coordinates.end(), symbol);
  if (found == coordinates.end()) return is_radical(symbol);
  return goal.ranges()[static_cast<std::size_t>(found - coordinates.begin())].lower.value_or(-1) >= 0;
}

// Puts t for the square of sqrt(t), and t^2 for that of abs(t).
Polynomial without_squared_radicals(const Polynomial& polynomial, Expansion& expansion) {
  std::vector<Polynomial::Term> terms;
  for (const Polynomial::Term& term : polynomial.terms()) {
    Polynomial product(term.coefficient);
    for (auto rest = term.monomial.factors(); !rest.empty();) {
      const Expr symbol = expansion.symbols()[rest[0]];
      const bool squared = is_radical(symbol) && rest.size() > 1 && rest[0] == rest[1];
      const Polynomial factor = squared ? expansion(symbol.operand()) : Polynomial(Monomial::of(rest[0]));
      for (int times = squared && symbol.op() == Op::abs ? 2 : 1; times > 0; --times) {
        if (product.terms().size() * factor.terms().size() > max_terms_after) return polynomial;
        product = product * factor;
      }
      rest = rest.subspan(squared ? 2 : 1);
    }
    terms.insert(terms.end(), product.terms().begin(), product.terms().end());
  }
  return Polynomial(std::move(terms));
}

}  // namespace

// Write the polynomial as a - b with b >= 0. Then a >= b gives a^2 >= b^2, and a > b gives a^2 > b^2. For b it takes
// the plainly negative terms with a square root; failing those, all that are plainly negative.
Polynomial with_sides_squared(const Goal& goal, Expr term, Expansion& expansion) {
  const auto has_root = [&](const Polynomial::Term& part) {
    const auto factors = part.monomial.factors();
    return std::any_of(factors.begin(), factors.end(), [&](std::size_t i) {
      return expansion.symbols()[i].op() == Op::sqrt && !expansion.symbols()[i].is_constant();
    });
  };
  const auto is_negative = [&](const Polynomial::Term& part) {
    const auto factors = part.monomial.factors();
    return part.coefficient < 0 && std::all_of(factors.begin(), factors.end(), [&](std::size_t i) {
             return part.monomial.exponent(i) % 2 == 0 || is_nonnegative_symbol(goal, expansion.symbols()[i]);
           });
  };
  Polynomial polynomial = expansion(term);
  for (int round = 0; round < max_rounds; ++round) {
    const auto terms = polynomial.terms();
    if (terms.size() > max_terms_before || polynomial.degree() > max_degree_before) break;
    if (std::none_of(terms.begin(), terms.end(), has_root)) break;
    std::vector<Polynomial::Term> negative;
    std::copy_if(terms.begin(), terms.end(), std::back_inserter(negative), is_negative);
    if (std::any_of(negative.begin(), negative.end(), has_root)) std::erase_if(negative, std::not_fn(has_root));
    if (negative.empty()) break;
    const Polynomial b = -Polynomial(std::move(negative)), a = polynomial + b;
    polynomial = without_squared_radicals(a * a - b * b, expansion);
  }
  return polynomial;
}

std::optional<NormComparison> as_norm_comparison(const Goal& goal) {
  if (goal.literals().empty()) return std::nullopt;
  const Formula& last = goal.literals().back();
  if (last.kind() != Formula::Kind::every_entry || !last.term().shape().is_scalar() ||
      (last.relation() != Relation::positive && last.relation() != Relation::nonnegative))
    return std::nullopt;
  const std::vector<Addend> addends = addends_of(last.term());
  for (std::size_t which = 0; which < 2 && addends.size() == 2; ++which) {
    const Addend &left = addends[which], &right = addends[1 - which];
    if (left.factor.sign() < 0 || left.rest.op() != Op::sqrt || right.rest.op() != Op::multiply) continue;
    Expr factor = right.rest.operand(0), root = right.rest.operand(1);
    if (root.op() != Op::sqrt || root.is_constant()) std::swap(factor, root);
    if (root.op() == Op::sqrt && !factor.is_constant())
      return NormComparison{square(left.factor) * left.rest.operand(), -right.factor * factor, root.operand()};
  }
  return std::nullopt;
}

// At a solution c is defined. Unless it is negative, neither side is, so their squares compare as they do.
std::vector<Goal> square_sides_rule(const Goal& goal, const Step& /*step*/, Precision /*precision*/) {
  const std::optional<NormComparison> sides = as_norm_comparison(goal);
  require(sides.has_value(), "the last literal does not compare two roots");
  const std::size_t last = goal.literals().size() - 1;
  const Expr difference = sides->left_square - square(sides->factor) * sides->radicand;
  return {goal.replacing(last, is_positive(-sides->factor)),
          goal.replacing(last, Formula::every_entry(difference, goal.literals().back().relation()))};
}

}  // namespace basin
