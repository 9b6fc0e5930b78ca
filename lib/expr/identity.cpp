#include "expr/identity.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/polynomial.hpp"
#include "expr/transform.hpp"

namespace basin {
namespace {

constexpr int max_multiple = 8;

/// Most terms are not zero, and one evaluation shows it.
bool is_visibly_nonzero(Expr term) {
  Evaluator<BigInterval> evaluate({64});
  for (const Expr variable : variables_of(term)) {
    std::vector<BigInterval> values;
    for (std::size_t i = 0; i < variable.size(); ++i) {
      values.push_back(sample_value(variable, i));
    }
    evaluate.bind(variable, std::move(values));
  }
  const BigInterval value = evaluate(term).front();
  return value.defined() && !contains(value, 0);
}

/// An argument as a sum of small integer multiples of simpler ones.
std::vector<std::pair<int, Expr>> multiples_in(Expr argument, Expansion& expansion) {
  std::vector<std::pair<int, Expr>> multiples;
  for (const auto& [factor, rest] : addends_of(expansion.to_term(expansion(argument)))) {
    const bool is_small = abs(factor.numerator()) <= max_multiple;
    const Rational count = is_small ? factor.numerator() : factor.sign();
    multiples.emplace_back(static_cast<int>(*count.to_integer()), factor / count * rest);
  }
  return multiples;
}

Expr exp_as_product(Expr argument, Expansion& expansion) {
  Expr product = argument.graph().constant(1);
  for (const auto& [count, unit] : multiples_in(argument, expansion)) product = product * pow(exp(unit), count);
  return product;
}

/// The sine and the cosine, by the addition formulas.
std::pair<Expr, Expr> rotation_by(Expr angle, Expansion& expansion) {
  Expr sine = angle.graph().constant(0), cosine = angle.graph().constant(1);
  for (const auto& [count, unit] : multiples_in(angle, expansion)) {
    Expr s = sin(unit), c = cos(unit);
    if (unit.op() == Op::asin) s = unit.operand(), c = sqrt(1 - square(s));
    if (unit.op() == Op::acos) c = unit.operand(), s = sqrt(1 - square(c));
    if (count < 0) s = -s;
    for (int turn = 0; turn < std::abs(count); ++turn) {
      std::tie(sine, cosine) = std::pair(sine * c + cosine * s, cosine * c - sine * s);
    }
  }
  return {sine, cosine};
}

/// Passes each small prime of a positive rational, with its exponent, to `take`; then what is left of each part.
template <class Take>
void for_each_prime(const Rational& value, Take take) {
  for (const int side : {1, -1}) {
    Rational rest = side > 0 ? value.numerator() : value.denominator();
    for (int prime = 2; prime < 100 && rest != 1 && rest.bit_size() < 256; ++prime) {
      int count = 0;
      for (; (rest / prime).is_integer(); rest /= prime) ++count;
      if (count != 0) take(Rational(prime), side * count);
    }
    take(rest, side);
  }
}

/// Takes the positive factors out of the logarithm of a single product: its coefficient, and exponentials.
Expr log_as_sum(Expr node, Expansion& expansion) {
  const Polynomial argument = expansion(node.operand());
  if (argument.terms().size() != 1) return node;
  const auto& [monomial, coefficient] = argument.terms().front();
  Graph& graph = node.graph();
  Expr total = graph.constant(0), rest = graph.constant(coefficient.sign());
  for_each_prime(abs(coefficient),
                 [&](const Rational& p, int k) { total = total + Rational(k) * log(graph.constant(p)); });
  for (const std::size_t number : monomial.factors()) {
    const Expr symbol = expansion.symbols()[number];
    if (symbol.op() == Op::exp) {
      total = total + symbol.operand();
    } else {
      rest = rest * symbol;
    }
  }
  return total + log(rest);
}

/// The absolute value, without a kink if the argument is a constant whose sign shows.
Expr magnitude(Expr term) {
  const BigInterval value = term.is_constant() ? enclose(term) : BigInterval::undefined();
  if (!value.defined() || contains(value, 0)) return abs(term);
  return certainly_positive(value) ? term : -term;
}

/// The same value in fewer kinds of function, defined wherever the node is.
Expr in_basic_functions(Expr node, Expansion& expansion) {
  if (!is_elementwise(node.op())) return node;
  const Expr a = node.operands().front(), b = node.operands().back();
  const auto growth = [&](int factor) { return exp_as_product(Rational(factor) * a, expansion); };
  const bool of_number = a.op() == Op::constant && a.value().sign() > 0;
  Graph& graph = node.graph();
  Expr result = graph.constant(1);
  // clang-format off
  switch (node.op()) {
    case Op::abs: return magnitude(a);
    case Op::max: return (a + b + magnitude(a - b)) / 2;
    case Op::exp: return growth(1);
    case Op::sinh: return (growth(1) - growth(-1)) / 2;
    case Op::cosh: return (growth(1) + growth(-1)) / 2;
    case Op::tanh: return (growth(2) - 1) / (growth(2) + 1);
    case Op::sin: return rotation_by(a, expansion).first;
    case Op::cos: return rotation_by(a, expansion).second;
    case Op::tan: return rotation_by(a, expansion).first / rotation_by(a, expansion).second;
    // clang-format on
    case Op::sqrt:
      if (!of_number) return node;
      for_each_prime(a.value(), [&](const Rational& p, int k) { result = result * pow(sqrt(graph.constant(p)), k); });
      return result;
    case Op::log:
      return log_as_sum(node, expansion);
    default:
      return node;
  }
}

/// Decides identities with the relations between symbols. Each step multiplies by something nonzero or subtracts zero.
class Reducer {
 public:
  Reducer(Graph& graph, std::size_t max_work) : expansion_(graph, {}, max_work), graph_(graph), work_left_(max_work) {}

  bool is_zero(Expr term, const std::vector<Expr>& known_zeros) {
    const Polynomial plain = expansion_(term);
    if (plain.is_zero()) return true;
    if (remainder(plain, known_zeros, [&](Expr zero) { return expansion_(zero); }).is_zero()) return true;
    return remainder(reduced(term), known_zeros, [&](Expr zero) { return reduced(zero); }).is_zero();
  }

 private:
  Polynomial times(const Polynomial& a, const Polynomial& b) {
    spend(a.terms().size() * b.terms().size());
    return a * b;
  }

  void spend(std::size_t work) {
    if (work > work_left_) throw TooLarge("the identity is too long to check");
    work_left_ -= work;
    graph_.deadline.check();
  }

  Polynomial reduced(Expr term) {
    const auto basic = rewrite({&term, 1}, [&](Expr, Expr node) { return in_basic_functions(node, expansion_); });
    Polynomial polynomial = expansion_(basic.front());
    // A symbol's argument has only earlier symbols, so one pass from the last removes all that can go.
    for (std::size_t symbol = expansion_.symbols().size(); symbol-- > 0;) polynomial = eliminate(polynomial, symbol);
    return polynomial;
  }

  Polynomial eliminate(const Polynomial& polynomial, std::size_t number) {
    const Expr symbol = expansion_.symbols()[number];
    const bool is_reciprocal = symbol.op() == Op::divide;
    if (!is_reciprocal && symbol.op() != Op::sqrt && symbol.op() != Op::abs && symbol.op() != Op::cos)
      return polynomial;
    const Expr t = symbol.operands().back();
    // The polynomial as a sum of parts[k] times the kth power of 1 / t, or of the symbol's square.
    const std::size_t stride = is_reciprocal ? 1 : 2;
    std::vector<std::vector<Polynomial::Term>> parts(1);
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
      const std::size_t k = monomial.exponent(number) / stride;
      parts.resize(std::max(parts.size(), k + 1));
      parts[k].push_back({*monomial.divided_by(Monomial::of(number, k * stride)), coefficient});
    }
    if (parts.size() == 1) return polynomial;
    const Polynomial base = expansion_(symbol.op() == Op::cos   ? 1 - square(sin(t))
                                       : symbol.op() == Op::abs ? square(t)
                                                                : t);
    if (!is_reciprocal) std::reverse(parts.begin(), parts.end());
    Polynomial result;
    for (auto& part : parts) result = times(result, base) + Polynomial(std::move(part));
    return result;
  }

  /// Subtracts multiples of the zeros while one's leading monomial divides the polynomial's.
  template <class Expand>
  Polynomial remainder(Polynomial polynomial, const std::vector<Expr>& known_zeros, Expand expand) {
    if (polynomial.is_zero()) return polynomial;
    std::vector<Polynomial> divisors;
    for (const Expr zero : known_zeros) {
      if (Polynomial rest = divide(expand(zero), divisors); !rest.is_zero()) divisors.push_back(std::move(rest));
    }
    return divide(std::move(polynomial), divisors);
  }

  Polynomial divide(Polynomial polynomial, const std::vector<Polynomial>& divisors) {
    for (auto divisor = divisors.begin(); divisor != divisors.end() && !polynomial.is_zero();) {
      const auto &lead = polynomial.terms().back(), &divisor_lead = divisor->terms().back();
      const auto quotient = lead.monomial.divided_by(divisor_lead.monomial);
      if (!quotient) {
        ++divisor;
        continue;
      }
      spend(polynomial.terms().size());
      polynomial = polynomial - times(*divisor, {*quotient, lead.coefficient / divisor_lead.coefficient});
      divisor = divisors.begin();
    }
    return polynomial;
  }

  Expansion expansion_;
  Graph& graph_;
  std::size_t work_left_;
};

}  // namespace

BigInterval sample_value(Expr variable, std::size_t position) {
  return BigInterval::enclosing(Rational(1 + combine_hash(variable.hash(), position) % 1'000'003) / (1 << 20), 64);
}

std::vector<Expr> known_zeros(std::span<const Expr> terms) {
  std::vector<Expr> zeros;
  for (const Expr node : postorder(terms)) {
    const Expr vanishing = node.op() == Op::implicit ? node.implicit().vanishing(node) : Expr();
    if (vanishing) zeros.insert(zeros.end(), entries(vanishing).begin(), entries(vanishing).end());
  }
  return zeros;
}

bool is_identically_zero(Expr term, std::size_t max_work) {
  try {
    term = term_of(term);
    if (term.op() == Op::constant) return term.is(0);
    if (is_visibly_nonzero(term)) return false;
    const std::vector<Expr> zeros = known_zeros({&term, 1});
    Substitution by_zero;
    for (const Expr zero : zeros) {
      if (zero.op() != Op::constant) by_zero.emplace(split_factor(zero).rest, term.graph().constant(0));
    }
    const Expr simpler = substitute(term, by_zero);
    return simpler.is(0) || Reducer(term.graph(), max_work).is_zero(simpler, zeros);
  } catch (const TooLarge&) {
    return false;
  }
}

}  // namespace basin
