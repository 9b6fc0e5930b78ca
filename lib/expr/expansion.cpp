#include <algorithm>

#include "expr/build.hpp"
#include "expr/polynomial.hpp"
#include "expr/transform.hpp"

namespace basin {
namespace {

bool is_sum(Expr node) { return node.op() == Op::add || node.op() == Op::subtract; }

/// 1 / t with the division moved onto t's factors, which are nonzero wherever t is. Null if t has none.
Expr reciprocal_by_factors(Expr t) {
  if (t.op() == Op::multiply) return (1 / t.operand(0)) * (1 / t.operand(1));
  if (t.op() == Op::power) return pow(1 / t.operand(), t.index());
  if (t.op() == Op::divide) return t.operand(1) / t.operand(0);
  return {};
}

std::vector<Expr> sources_of(Expr node) {
  if (is_leaf_term(node)) return {};
  if (node.op() == Op::divide) {
    if (!node.operand(0).is(1)) return {node.operand(0), 1 / node.operand(1)};
    if (const Expr factored = reciprocal_by_factors(node.operand(1))) return {factored};
  }
  if (!is_sum(node)) return {node.operands().begin(), node.operands().end()};
  std::vector<Expr> rests;
  for (const Addend& addend : addends_of(node)) rests.push_back(addend.rest);
  return rests;
}

/// The monomials as terms, with their coefficients, in an order that does not depend on the symbols' numbers.
std::vector<Addend> canonical_addends(Graph& graph, const Polynomial& polynomial, std::span<const Expr> symbols) {
  std::vector<Addend> addends;
  for (const auto& [monomial, coefficient] : polynomial.terms()) {
    std::vector<Expr> powers;
    for (auto rest = monomial.factors(); !rest.empty(); rest = rest.subspan(monomial.exponent(rest.front()))) {
      powers.push_back(pow(symbols[rest.front()], static_cast<int>(monomial.exponent(rest.front()))));
    }
    std::sort(powers.begin(), powers.end(), StructuralOrder());
    Expr product = graph.constant(1);
    for (const Expr power : powers) product = product * power;
    addends.push_back({coefficient, product});
  }
  std::sort(addends.begin(), addends.end(),
            [](const Addend& a, const Addend& b) { return StructuralOrder()(a.rest, b.rest); });
  return addends;
}

}  // namespace

Expansion::Expansion(Graph& graph, std::span<const Expr> coordinates, std::size_t max_work)
    : graph_(&graph), work_left_(max_work) {
  for (const Expr coordinate : coordinates) static_cast<void>(number_of(coordinate));
}

std::size_t Expansion::number_of(Expr symbol) {
  const auto [known, is_new] = numbers_.try_emplace(symbol, symbols_.size());
  if (is_new) symbols_.push_back(symbol);
  return known->second;
}

Expr Expansion::to_term(const Polynomial& polynomial) const {
  std::vector<Expr> terms;
  for (const auto& [factor, rest] : canonical_addends(*graph_, polynomial, symbols_)) terms.push_back(factor * rest);
  return sum(*graph_, terms);
}

const Polynomial& Expansion::operator()(Expr term) {
  if (!term.is_term()) term = term_of(term);
  for (std::vector<Expr> pending{term}; !pending.empty();) {
    const Expr node = pending.back();
    if (expanded_.contains(node)) {
      pending.pop_back();
      continue;
    }
    const std::vector<Expr> sources = sources_of(node);
    std::copy_if(sources.rbegin(), sources.rend(), std::back_inserter(pending),
                 [&](Expr source) { return !expanded_.contains(source); });
    if (pending.back() == node) expanded_.emplace(node, expand_node(node));
  }
  return expanded_.at(term);
}

Polynomial Expansion::product(const Polynomial& a, const Polynomial& b) {
  const std::size_t work = a.terms().size() * b.terms().size();
  if (work > work_left_) throw TooLarge("the polynomial is too long to expand");
  work_left_ -= work;
  if (work > 100) graph_->deadline.check();
  return a * b;
}

Polynomial Expansion::expand_node(Expr node) {
  if (node.op() == Op::constant) return node.value();
  if (is_leaf_term(node)) return Monomial::of(number_of(node));
  if (is_sum(node)) {
    std::vector<Polynomial::Term> terms;
    for (const auto& [factor, rest] : addends_of(node)) {
      const Polynomial scaled = product(expanded_.at(rest), factor);
      terms.insert(terms.end(), scaled.terms().begin(), scaled.terms().end());
    }
    return Polynomial(std::move(terms));
  }
  const std::vector<Expr> sources = sources_of(node);
  const Polynomial &a = expanded_.at(sources.front()), &b = expanded_.at(sources.back());
  if (node.op() == Op::multiply || (node.op() == Op::divide && !node.operand(0).is(1))) return product(a, b);
  if (node.op() == Op::divide && sources.size() == 1) return a;
  if (node.op() == Op::power) {
    if (node.index() > 1000) throw TooLarge("the polynomial's degree is too high");
    Polynomial result = a;
    for (int done = 1; done < node.index(); ++done) result = product(result, a);
    return result;
  }

  std::vector<Expr> arguments;
  for (const Expr source : sources) {
    // A leading factor comes out of these, so that 1 / (2x + 2) and 1 / (x + 1) share a symbol.
    const Polynomial& argument = expanded_.at(source);
    const bool homogeneous = node.op() == Op::divide || node.op() == Op::abs || node.op() == Op::sign;
    const Rational lead =
        homogeneous && !argument.is_zero() ? canonical_addends(*graph_, argument, symbols_).front().factor : 1;
    arguments.push_back(lead * to_term(argument * (1 / lead)));
  }
  const auto [factor, rest] = split_factor(rebuild(node, arguments));
  const bool is_symbol =
      rest.op() == node.op() && (rest == node || rest.op() != Op::divide || sources_of(rest).size() == 2);
  if (!is_symbol) return (*this)(rest)*factor;
  for (const Expr operand : rest.operands()) static_cast<void>((*this)(operand));  // inner symbols come first
  return {Monomial::of(number_of(rest)), factor};
}

}  // namespace basin
