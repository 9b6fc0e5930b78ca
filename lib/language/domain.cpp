#include "language/domain.hpp"

#include <algorithm>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"

namespace basin {
namespace {

constexpr unsigned negative = Domains::negative;
constexpr unsigned zero = Domains::zero;
constexpr unsigned positive = Domains::positive;
constexpr unsigned any = Domains::any;

unsigned of_sign(int sign) { return sign < 0 ? negative : sign == 0 ? zero : positive; }
unsigned negated(unsigned a) { return (a & zero) | (a & negative ? positive : 0) | (a & positive ? negative : 0); }
unsigned of_magnitude(unsigned a) { return (a & zero) | (a & ~zero ? positive : 0); }

unsigned of_sum(unsigned a, unsigned b) {
  const unsigned nonzero = (a | b) & ~zero;
  return nonzero == (negative | positive) ? any : nonzero | (a & b & zero);
}

unsigned of_product(unsigned a, unsigned b) {
  return (a & zero) | (a & positive ? b : 0) | (a & negative ? negated(b) : 0);
}

unsigned of_block(const Block& block) {
  unsigned found = 0;
  for (std::size_t i = 0; i < block.size() && found != any; ++i) {
    const double nearest = block.nearest()[i];
    found |= nearest > 0 ? positive : nearest < 0 ? negative : block.is_binary() ? zero : of_sign(block[i].sign());
  }
  return found;
}

// Whether evaluating it at once costs next to nothing.
bool is_small_constant(Expr expr) {
  if (!expr.is_constant() || !expr.shape().is_scalar()) return false;
  std::size_t entries = 0;
  const auto too_many = [&](Expr node) { return (entries += node.op() == Op::implicit ? 10'000 : node.size()) > 2000; };
  static_cast<void>(postorder({&expr, 1}, too_many));
  return entries <= 2000;
}

std::optional<bool> decide_comparison(const Formula& formula) {
  if (!formula.term().is_constant()) return std::nullopt;
  const bool every = formula.kind() == Formula::Kind::every_entry;
  bool known = true;
  for (const Expr term : entries(formula.term())) {
    const std::optional<int> sign = certain_sign(term);
    if (sign && satisfies(*sign, formula.relation()) != every) return !every;
    known &= sign.has_value();
  }
  return known ? std::optional(every) : std::nullopt;
}

}  // namespace

unsigned Domains::signs_of_node(Expr node) const {
  const auto operand = [&](std::size_t which) { return signs_.at(node.operand(which)); };
  // clang-format off
  switch (node.op()) {
    case Op::constant: return of_sign(node.value().sign());
    case Op::data: return of_block(node.block());
    case Op::pi: case Op::exp: case Op::cosh: return positive;
    case Op::add: return of_sum(operand(0), operand(1));
    case Op::subtract: return of_sum(operand(0), negated(operand(1)));
    case Op::multiply:
      return node.operand(0) == node.operand(1) ? of_magnitude(operand(0)) : of_product(operand(0), operand(1));
    case Op::outer: return of_product(operand(0), operand(1));
    case Op::divide: return operand(1) == zero ? any : of_product(operand(0), operand(1) & ~zero);
    case Op::power: return node.index() % 2 == 0 ? of_magnitude(operand(0)) : operand(0);
    case Op::abs: case Op::sqrt: case Op::real_power: return of_magnitude(operand(0));
    case Op::acos: return zero | positive;
    case Op::max:
      return (operand(0) & operand(1) & negative) | ((operand(0) | operand(1)) & positive) |
             (operand(0) == positive || operand(1) == positive ? 0 : (operand(0) | operand(1)) & zero);
    case Op::asin: case Op::atan: case Op::sinh: case Op::tanh:
    case Op::transpose: case Op::entry: case Op::gather: return operand(0);
    case Op::sum: return of_sum(operand(0), operand(0));
    case Op::scatter: return of_sum(operand(0), operand(0)) | zero;
    case Op::matmul: return of_sum(of_product(operand(0), operand(1)), of_product(operand(0), operand(1)));
    case Op::stack: {
      unsigned found = 0;
      for (const Expr part : node.operands()) found |= signs_.at(part);
      return found;
    }
    default: return any;
  }
  // clang-format on
}

unsigned Domains::signs(Expr expr) {
  if (expr.op() == Op::constant) return of_sign(expr.value().sign());
  for (const Expr node : postorder({&expr, 1}, [&](Expr below) { return signs_.contains(below); })) {
    if (!signs_.contains(node)) signs_.emplace(node, signs_of_node(node));
  }
  return signs_.at(expr);
}

unsigned Domains::signs_or_value(Expr expr) {
  const unsigned found = signs(expr);
  if (found == negative || found == zero || found == positive || !is_small_constant(expr)) return found;
  const std::optional<int> sign = certain_sign(expr, 256);
  return sign ? of_sign(*sign) : found;
}

// A product is split into its factors, and a power or root stands for its base: the search finds simple zeros best.
Formula Domains::vanishes(Expr expr) {
  if (expr.op() == Op::constant) return Formula::truth(expr.value().is_zero());
  std::vector<Formula> cases;
  std::unordered_set<Expr> seen;
  for (std::vector<Expr> pending{expr}; !pending.empty();) {
    const Expr factor = pending.back();
    pending.pop_back();
    if (!seen.insert(factor).second || (signs_or_value(factor) & zero) == 0) continue;
    const Op op = factor.op();
    if (op == Op::multiply) pending.push_back(factor.operand(1));
    if (op == Op::multiply || op == Op::divide || op == Op::power || op == Op::real_power || op == Op::sqrt ||
        op == Op::abs) {
      pending.push_back(factor.operand(0));
    } else {
      cases.push_back(Formula::some_entry(factor, Relation::zero));
    }
  }
  return Formula::any(std::move(cases));
}

Formula Domains::below_zero(Expr expr, bool or_zero) {
  if ((signs_or_value(expr) & negative) == 0) return or_zero ? vanishes(expr) : Formula::truth(false);
  return Formula::some_entry(-expr, or_zero ? Relation::nonnegative : Relation::positive);
}

// The base must be positive, or zero with a positive exponent.
Formula Domains::undefined_power(Expr base, Expr exponent) {
  const unsigned of_exponent = signs_or_value(exponent);
  if (of_exponent == positive || (of_exponent & positive) == 0) return below_zero(base, of_exponent != positive);
  if (base.shape().is_scalar() && exponent.shape().is_scalar()) {
    return below_zero(base, false) || (vanishes(base) && is_nonnegative(-exponent));
  }
  return below_zero(base, false) || vanishes(abs(base) + relu(exponent));
}

Formula Domains::undefined(Op op, Expr a, Expr b) {
  // clang-format off
  switch (op) {
    case Op::divide: return vanishes(b);
    case Op::real_power: return undefined_power(a, b);
    case Op::sqrt: return below_zero(a, false);
    case Op::log: return below_zero(a, true);
    case Op::tan: return vanishes(cos(a));
    case Op::asin: case Op::acos:
      if (a.op() == Op::sin || a.op() == Op::cos || a.op() == Op::tanh) return Formula::truth(false);
      return below_zero(1 - a, false) || below_zero(1 + a, false);
    default: return Formula::truth(false);
  }
  // clang-format on
}

std::string Domains::reason(Op op) {
  // clang-format off
  switch (op) {
    case Op::divide: return "it divides by zero";
    case Op::real_power: return "its base is negative, or zero with an exponent that is not positive";
    case Op::sqrt: return "its argument is negative";
    case Op::log: return "its argument is not positive";
    case Op::tan: return "its argument is at a pole";
    default: return "its argument is outside [-1, 1]";
  }
  // clang-format on
}

std::optional<bool> decide(const Formula& formula) {
  if (formula.is_predicate()) return std::nullopt;
  if (formula.is_comparison()) return decide_comparison(formula);
  const bool all = formula.kind() == Formula::Kind::all;
  bool known = true;
  for (const Formula& part : formula.parts()) {
    const std::optional<bool> truth = decide(part);
    if (truth == !all) return truth;
    known &= truth.has_value();
  }
  return known ? std::optional(all) : std::nullopt;
}

}  // namespace basin
