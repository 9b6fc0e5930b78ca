#include "clarke/norm_form.hpp"

#include <algorithm>

#include "clarke/real.hpp"
#include "expr/build.hpp"
#include "expr/polynomial.hpp"
#include "expr/transform.hpp"

namespace basin::clarke {
namespace {

// factor * |base|^exponent.
struct Magnitude {
  Rational factor;
  Expr base;
  Rational exponent;
};

bool is_plainly_nonnegative(Expr term) {
  if (term.op() == Op::max) return term.operand(0).is(0) || term.operand(1).is(0);
  return term.op() == Op::abs || term.op() == Op::sqrt;
}

std::optional<Magnitude> magnitude_of(const Addend& addend) {
  Magnitude found{addend.factor, addend.rest, 1};
  const Op op = addend.rest.op();
  if (op == Op::power || (op == Op::real_power && addend.rest.operand(1).op() == Op::constant)) {
    found.base = addend.rest.operand();
    found.exponent = op == Op::power ? Rational(addend.rest.index()) : addend.rest.operand(1).value();
  }
  if (addend.factor <= 0 || found.exponent <= 0) return std::nullopt;
  if (!is_plainly_nonnegative(found.base) && !(found.exponent / 2).is_integer()) return std::nullopt;
  if (found.base.op() == Op::abs) found.base = found.base.operand();
  return found;
}

std::optional<std::vector<Magnitude>> written_magnitudes(Expr term) {
  std::vector<Magnitude> all;
  for (const Addend& addend : addends_of(term)) {
    const auto magnitude = magnitude_of(addend);
    if (!magnitude) return std::nullopt;
    all.push_back(*magnitude);
  }
  return all;
}

// Completes squares, one symbol at a time. Nothing may be left over.
std::optional<std::vector<Magnitude>> completed_squares(Expr term) {
  constexpr std::size_t max_work = 100'000;
  Expansion expand(term.graph(), {}, max_work);
  Polynomial rest;
  try {
    rest = expand(term);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
  if (rest.degree() != 2) return std::nullopt;
  std::vector<Magnitude> all;
  for (std::size_t symbol = 0; symbol < expand.symbols().size(); ++symbol) {
    term.graph().deadline.check();
    const Rational pivot = rest.coefficient(Monomial::of(symbol, 2));
    if (pivot <= 0) continue;
    std::vector<Polynomial::Term> linear;
    for (const Polynomial::Term& part : rest.terms()) {
      if (const auto other = part.monomial.divided_by(Monomial::of(symbol))) {
        linear.push_back({*other, part.coefficient * part.monomial.exponent(symbol) / (2 * pivot)});
      }
    }
    const Polynomial base(std::move(linear));
    rest = rest - Polynomial(pivot) * base * base;
    all.push_back({pivot, expand.to_term(base), 2});
  }
  return rest.is_zero() ? std::optional(all) : std::nullopt;
}

}  // namespace

std::optional<NormForm> norm_form(Expr term) {
  const bool is_root = term.op() == Op::sqrt;
  if (!is_root && (term.op() != Op::real_power || term.operand(1).op() != Op::constant)) return std::nullopt;
  auto parts = written_magnitudes(term.operand());
  if (!parts) parts = completed_squares(term.operand());
  if (!parts || parts->empty()) return std::nullopt;

  NormForm form{{}, parts->front().exponent, 0};
  for (const Magnitude& part : *parts) form.p = min(form.p, part.exponent);
  form.degree = form.p * (is_root ? Rational(1, 2) : term.operand(1).value());
  if (form.p < 1 || form.degree < 1) return std::nullopt;
  Graph& graph = term.graph();
  for (const Magnitude& part : *parts) {
    const Rational excess = part.exponent / form.p;
    const Expr base = pow(excess.is_integer() ? part.base : abs(part.base), graph.constant(excess));
    form.components.push_back(power(graph, part.factor, 1 / form.p).term(graph) * base);
  }
  return form;
}

Expr array_in_norm(Expr node) {
  if (node.op() != Op::sqrt || node.operand().op() != Op::sum) return {};
  const Expr squares = node.operand().operand();
  return squares.op() == Op::power && squares.index() == 2 ? squares.operand() : Expr();
}

}  // namespace basin::clarke
