#include "kernel/rules/algebra/facts.hpp"

#include <algorithm>
#include <string>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/tape.hpp"
#include "kernel/ranges.hpp"
#include "kernel/rules/algebra/squaring.hpp"
#include "kernel/rules/algebra/terms.hpp"

namespace basin {
namespace {

using Origin = Fact::Origin;

constexpr std::size_t max_squares = 24;
constexpr std::size_t max_related_symbols = 12;
constexpr std::size_t max_terms_of_nonzero = 8;
constexpr int range_bits = 32;

const Polynomial& one() {
  static const Polynomial value{Rational(1)};
  return value;
}

Polynomial raised(const Polynomial& base, std::int64_t exponent) {
  Polynomial result = one();
  for (std::int64_t i = 0; i < exponent; ++i) result = result * base;
  return result;
}

bool is_even_power(Expr node) { return node.op() == Op::power && node.index() % 2 == 0; }

bool is_polynomial_operation(Expr node) {
  return node.op() == Op::add || node.op() == Op::subtract || node.op() == Op::multiply || node.op() == Op::power;
}

// The range of each symbol wherever it is defined. Multiprecision, so that search and replay get the same facts.
std::vector<Range> ranges_of(const Goal& goal, std::span<const Expr> symbols) {
  const std::vector<Expr> inputs = coordinates_of(symbols);
  ExprMap<Range> known;
  for (std::size_t i = 0; i < goal.coordinates().size(); ++i) known[goal.coordinates()[i]] = goal.ranges()[i];
  const Tape tape(inputs, symbols);
  TapeRunner<BigInterval> runner(tape, 64);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Range& range = known[inputs[i]];
    runner.input(i) = is_empty(range) ? BigInterval::whole(64) : enclosing(range, 64);
  }
  runner.run();
  std::vector<Range> ranges;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    ranges.push_back({runner.output(i).exact_lower(), runner.output(i).exact_upper()});
  }
  return ranges;
}

}  // namespace

std::vector<std::size_t> written_degrees(std::span<const Atom> atoms) {
  const std::vector<Expr> terms = terms_of(atoms);
  ExprMap<std::size_t> degrees;
  for (const Expr node : postorder(terms, is_leaf_term)) {
    const auto of = [&](std::size_t operand) { return degrees.at(node.operand(operand)); };
    std::size_t degree = node.op() == Op::constant ? 0 : 1;
    if (node.op() == Op::add || node.op() == Op::subtract) degree = std::max(of(0), of(1));
    if (node.op() == Op::multiply) degree = of(0) + of(1);
    if (node.op() == Op::divide) degree = of(0) + 1;
    if (node.op() == Op::power) degree = of(0) * static_cast<std::size_t>(node.index());
    degrees[node] = std::min(degree, Monomial::max_degree + 1);
  }
  std::vector<std::size_t> result;
  for (const Expr term : terms) result.push_back(degrees.at(term));
  return result;
}

FactScope FactScope::of(const Step& step) {
  return {step.index("degree", Monomial::max_degree + 1), step.index("squared", 2) == 1};
}

Step FactScope::step(const char* rule) const {
  return Step(rule).set("degree", Rational(degree)).set("squared", Rational(squared ? 1 : 0));
}

// The atoms' terms are defined at a solution, hence so are their symbols and the arguments of those.
Facts::Facts(const Goal& goal, FactScope scope, std::size_t max_work) : expansion_(goal.graph(), {}, max_work) {
  const std::vector<std::size_t> degrees = written_degrees(goal.atoms());
  std::vector<Expr> terms;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    if (degrees[i] > scope.degree) continue;
    const auto [term, relation] = goal.atoms()[i];
    terms.push_back(term);
    const bool squares = scope.squared && (relation == Relation::positive || relation == Relation::nonnegative);
    add(squares ? with_sides_squared(goal, term, expansion_) : expansion_(term), relation, Origin::atom);
  }
  add_squares(goal, terms);

  std::vector<Expr> elementary;
  for (std::size_t i = 0; i < used_.size(); ++i) {  // definitions bring further symbols
    goal.graph().deadline.check();
    const Expr symbol = symbols()[used_[i]];
    define_algebraic(symbol);
    if (is_elementary(symbol.op()) && symbol.op() != Op::sqrt) {
      estimate_elementary(symbol);
      elementary.push_back(symbol);
    }
  }
  add_ranges(goal);
  if (elementary.size() > max_related_symbols) return;
  for (std::size_t i = 0; i < elementary.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) relate(goal, elementary[i], elementary[j]);
  }
}

void Facts::add(Polynomial polynomial, Relation relation, Origin origin) {
  if (relation == Relation::nonzero) {
    if (polynomial.terms().size() > max_terms_of_nonzero || 2 * polynomial.degree() > Monomial::max_degree) return;
    polynomial = polynomial * polynomial;
    relation = Relation::positive;
  }
  is_used_.resize(symbols().size());
  for (const Polynomial::Term& term : polynomial.terms()) {
    for (const std::size_t symbol : term.monomial.factors()) {
      if (std::exchange(is_used_[symbol], 1) == 0) used_.push_back(symbol);
    }
  }
  facts_.push_back({std::move(polynomial), relation, origin});
}

Polynomial Facts::polynomial_of_symbol(Expr symbol) { return {Monomial::of(expansion_.number_of(symbol))}; }

// Expansion hides the squares that were written, and they are often the ones that a proof needs.
void Facts::add_squares(const Goal& goal, std::span<const Expr> terms) {
  const std::vector<Expr> nodes = postorder(terms, [](Expr node) { return !is_polynomial_operation(node); });
  const std::unordered_set<Expr> present(nodes.begin(), nodes.end());
  std::vector<Expr> squares;
  for (const Formula& literal : goal.literals()) {
    if (literal.kind() != Formula::Kind::every_entry) continue;
    const Expr root = literal.term();
    for (const Expr node : postorder({&root, 1}, [](Expr below) { return below.is_constant(); })) {
      if (node.op() != Op::sum || node.is_constant() || !is_even_power(node.operand())) continue;
      if (present.contains(term_of(node))) squares.push_back(term_of(node));
    }
  }
  for (const Expr node : nodes) {
    if (is_even_power(node) && is_polynomial_operation(node.operand())) squares.push_back(node);
  }
  std::unordered_set<Expr> added;
  for (const Expr square : squares) {
    if (added.size() < max_squares && added.insert(square).second && expansion_(square).terms().size() > 1) {
      add(expansion_(square), Relation::nonnegative, Origin::estimate);
    }
  }
}

void Facts::define_algebraic(Expr symbol) {
  if (!is_elementwise(symbol.op()) || symbol.op() > Op::sqrt) return;
  const auto holds = [&](Polynomial p, Relation relation) { add(std::move(p), relation, Origin::definition); };
  const Polynomial s = polynomial_of_symbol(symbol);
  const Polynomial t = expansion_(symbol.operand());
  if (t.terms().size() > 200 && symbol.op() != Op::sqrt) return;  // too long to square
  switch (symbol.op()) {
    case Op::divide: {
      const Polynomial divisor = expansion_(symbol.operand(1));
      holds(s * divisor - t, Relation::zero);
      add(divisor, Relation::nonzero, Origin::estimate);
      break;
    }
    case Op::sqrt:
      holds(s, Relation::nonnegative);
      holds(s * s - t, Relation::zero);
      break;
    case Op::abs:
      holds(s, Relation::nonnegative);
      holds(s - t, Relation::nonnegative);
      holds(s + t, Relation::nonnegative);
      holds(s * s - t * t, Relation::zero);
      break;
    case Op::max: {
      const Polynomial other = expansion_(symbol.operand(1));
      holds(s - t, Relation::nonnegative);
      holds(s - other, Relation::nonnegative);
      holds((s - t) * (s - other), Relation::zero);
      break;
    }
    case Op::sign: {  // both hold at t = 0 whatever the sign is there
      const Polynomial size = expansion_(abs(symbol.operand()));
      holds(s * t - size, Relation::zero);
      holds(s * size - t, Relation::zero);
      break;
    }
    case Op::real_power: {  // s = t^(p/q) with t >= 0
      holds(s, Relation::nonnegative);
      if (symbol.operand(1).op() != Op::constant || t.terms().size() > 4 || t.degree() > 2) break;
      const Rational& exponent = symbol.operand(1).value();
      if (abs(exponent.numerator()) > 8 || exponent.denominator() > 8) break;
      if (exponent.numerator() == 1) {
        holds(raised(s, *exponent.denominator().to_integer()) - t, Relation::zero);
        break;
      }
      const Expr root = pow(symbol.operand(), symbol.graph().constant(1 / exponent.denominator()));
      const Polynomial power = raised(expansion_(root), *abs(exponent.numerator()).to_integer());
      holds(exponent > 0 ? s - power : s * power - one(), Relation::zero);
      break;
    }
    default:
      break;
  }
}

// The textbook bounds, each valid on the whole domain of its function.
void Facts::estimate_elementary(Expr symbol) {
  const auto at_least_zero = [&](Polynomial p) { add(std::move(p), Relation::nonnegative, Origin::estimate); };
  const Polynomial s = polynomial_of_symbol(symbol);
  const Polynomial t = expansion_(symbol.operand());
  if (symbol.op() == Op::exp) add(s, Relation::positive, Origin::definition);
  if (t.terms().size() > 16 || t.degree() > 8) return;
  const Polynomial half_square = Polynomial(Rational(1, 2)) * t * t;
  switch (symbol.op()) {
    case Op::exp:
      at_least_zero(s - one() - t);
      at_least_zero(one() - s + s * t);
      break;
    case Op::log:
      add(t, Relation::positive, Origin::estimate);
      at_least_zero(t - one() - s);
      at_least_zero(t * s - t + one());
      break;
    case Op::sin:
      at_least_zero(t * t - s * s);
      at_least_zero(t * (t - s));
      break;
    case Op::cos:
      at_least_zero(s - one() + half_square);
      break;
    case Op::cosh:
      at_least_zero(s - one() - half_square);
      break;
    case Op::sinh:
      at_least_zero(t * (s - t));
      break;
    case Op::tanh:
      add(one() - s * s, Relation::positive, Origin::estimate);
      [[fallthrough]];
    case Op::atan:  // s lies between 0 and t
      at_least_zero(s * (t - s));
      break;
    default:
      break;
  }
}

// Two values of one function differ by a slope times the difference of the arguments. The slope becomes a symbol of
// its own: at every solution some value fits it, which is all that a contradiction needs.
void Facts::relate(const Goal& goal, Expr first, Expr second) {
  const auto are = [&](Op a, Op b) {
    return (first.op() == a && second.op() == b) || (first.op() == b && second.op() == a);
  };
  const auto at_least_zero = [&](Polynomial p) { add(std::move(p), Relation::nonnegative, Origin::estimate); };
  Polynomial f = polynomial_of_symbol(first), g = polynomial_of_symbol(second);
  Polynomial a = expansion_(first.operand()), b = expansion_(second.operand());
  if (a.terms().size() + b.terms().size() > 16 || std::max(a.degree(), b.degree()) > 8) return;
  // s = log(t) says that t is the value of exp at s.
  const auto function_of = [](Expr symbol) { return symbol.op() == Op::log ? Op::exp : symbol.op(); };
  if (first.op() == Op::log) std::swap(f, a);
  if (second.op() == Op::log) std::swap(g, b);
  const Polynomial rise = f - g, run = a - b;
  if (run.is_zero() && are(Op::sin, Op::cos)) add(f * f + g * g - one(), Relation::zero, Origin::definition);
  if (run.is_zero() && are(Op::sinh, Op::cosh)) {
    add((first.op() == Op::cosh ? f * f - g * g : g * g - f * f) - one(), Relation::zero, Origin::definition);
  }
  const Op op = function_of(first);
  if (op != function_of(second)) return;

  if (op == Op::sin || op == Op::cos) at_least_zero(run * run - rise * rise);
  if (op == Op::tanh || op == Op::atan) at_least_zero(rise * (run - rise));
  if (op == Op::exp) {  // above its tangents
    at_least_zero(rise - g * run);
    at_least_zero(f * run - rise);
  }
  if (op == Op::exp || op == Op::sinh || op == Op::tanh || op == Op::atan || op == Op::asin) {
    const Polynomial slope = polynomial_of_symbol(goal.fresh_variable("slope" + std::to_string(facts_.size())));
    add(slope, Relation::positive, Origin::estimate);
    add(rise - slope * run, Relation::zero, Origin::estimate);
  }
}

// A coordinate gets its sign only: its bounds follow from atoms that are facts already.
void Facts::add_ranges(const Goal& goal) {
  const std::vector<Range> ranges = ranges_of(goal, symbols());
  for (const std::size_t i : std::vector(used_)) {
    const auto bound_below = [&](const Polynomial& p, const Rational& bound) {
      if (bound >= 0) add(p, bound > 0 ? Relation::positive : Relation::nonnegative, Origin::estimate);
      if (bound.is_zero() || symbols()[i].is_coordinate() || bound.bit_size() > 256) return;
      add(p - Polynomial(round_to_bits(bound, range_bits, Round::down)), Relation::nonnegative, Origin::estimate);
    };
    const Polynomial symbol{Monomial::of(i)};
    if (ranges[i].lower) bound_below(symbol, *ranges[i].lower);
    if (ranges[i].upper) bound_below(-symbol, -*ranges[i].upper);
  }
}

}  // namespace basin
