#include "expr/power_divider.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/identity.hpp"
#include "expr/transform.hpp"

namespace basin {
namespace {

constexpr int max_depth = 2000, max_exponent = 64;

template <class Compute>
Expr memoised(ExprMap<Expr>& known, Expr term, int& depth, Compute compute) {
  if (const auto found = known.find(term); found != known.end()) return found->second;
  if (++depth > max_depth) throw TooLarge("the term is nested too deeply to divide");
  const Expr result = compute();
  --depth;
  return known[term] = result;
}

bool is_entire(Op op) {
  return op == Op::exp || op == Op::sin || op == Op::cos || op == Op::atan || (op >= Op::sinh && op <= Op::tanh);
}

}  // namespace

PowerDivider::PowerDivider(Expr r, int max_order, std::function<Expr()> make_unknown)
    : r_(r), max_order_(max_order), make_unknown_(std::move(make_unknown)) {}

void PowerDivider::confine(Expr variable, std::vector<BigInterval> ranges) {
  is_known_[variable] = true;
  ranges_.bind(variable, std::move(ranges));
  std::vector<BigInterval> values;
  for (std::size_t i = 0; i < variable.size(); ++i) values.push_back(sample_value(variable, i));
  sample_.bind(variable, std::move(values));
}

PowerDivider::Factored PowerDivider::factor(Expr term) {
  for (const Expr variable : variables_of(term)) {
    if (!is_known_[variable]) confine(variable, std::vector(variable.size(), BigInterval::whole()));
  }
  const auto change = [&](Expr, Expr node) { return memoised(prepared_, node, depth_, [&] { return prepare(node); }); };
  return divide_out(rewrite({&term, 1}, change).front(), max_order_);
}

PowerDivider::Factored PowerDivider::divide_out(Expr term, int max_order) {
  Factored result{0, term};
  for (; result.order < max_order && !result.quotient.is(0); ++result.order) {
    const Expr first = start(result.quotient);
    if (!first || !first.is(0)) break;
    result.quotient = slope(result.quotient);
  }
  return result;
}

Expr PowerDivider::start(Expr quotient) {
  return memoised(starts_, quotient, depth_, [&] { return compute_start(quotient); });
}

/// The cached sample rules out nearly every start, which keeps the whole division linear in the size of the term.
bool PowerDivider::vanishes(Expr start) {
  return start.op() != Op::constant && contains(sample_(start).front(), 0) && is_identically_zero(start);
}

std::optional<int> PowerDivider::sign_at_start(Expr term) {
  const Expr first = start(term);
  if (!first) return std::nullopt;
  if (first.is_constant()) return certain_sign(first, 256);
  const BigInterval range = ranges_(first).front();
  if (!range.defined() || contains(range, 0)) return std::nullopt;
  return certainly_positive(range) ? 1 : -1;
}

Expr PowerDivider::compute_start(Expr term) {
  const Expr zero = term.graph().constant(0);
  if (term == r_) return zero;
  if (term.is_constant() || is_leaf_term(term)) return term;
  const Expr a = term.operands().front(), b = term.operands().back(), a0 = start(a), b0 = start(b);
  if (a0 == a && b0 == b) return term;
  if (term.op() == Op::multiply && (a0 == zero || b0 == zero)) return zero;
  if (term.op() == Op::divide && a0 == zero && (b0 == b || sign_at_start(b).value_or(0) != 0)) return zero;
  if (!a0 || !b0) return {};
  switch (term.op()) {
    case Op::add:
    case Op::subtract: {
      const Expr first = apply_operation(term.op(), a0, b0, 0);
      return vanishes(first) ? zero : first;
    }
    case Op::multiply:
      return a0 * b0;
    case Op::divide:
      return b0 == b || sign_at_start(b).value_or(0) != 0 ? a0 / b0 : Expr();
    case Op::power:
      return a0 == zero || term.index() <= max_exponent ? pow(a0, term.index()) : Expr();
    case Op::sqrt:
      return sign_at_start(a) == 1 ? sqrt(a0) : Expr();
    default:
      return {};
  }
}

Expr PowerDivider::slope(Expr term) {
  return memoised(slopes_, term, depth_, [&] { return compute_slope(term); });
}

// Each line is an identity, given x = start(x) + r * slope(x) for the operands.
Expr PowerDivider::compute_slope(Expr term) {
  if (term == r_) return term.graph().constant(1);
  if (start(term) == term) return term.graph().constant(0);
  const Expr a = term.operands().front(), b = term.operands().back(), a0 = start(a), b0 = start(b);
  switch (term.op()) {
    case Op::multiply:
      if (a0 && a0.is(0)) return slope(a) * b;
      if (b0 && b0.is(0)) return a * slope(b);
      return slope(a) * b + a0 * slope(b);
    case Op::divide:
      return a0.is(0) ? slope(a) / b : (slope(a) - a0 / b0 * slope(b)) / b;
    case Op::power: {
      if (a0.is(0)) return slope(a) * pow(a, term.index() - 1);
      Expr total = term.graph().constant(1);
      for (int k = 1; k < term.index(); ++k) total = total * a + pow(a0, k);
      return slope(a) * total;
    }
    case Op::sqrt:
      return slope(a) / (term + sqrt(a0));
    default:
      return apply_operation(term.op(), slope(a), slope(b), 0);
  }
}

/// An equal term in which a function of r is replaced by operations that `slope` can divide.
Expr PowerDivider::prepare(Expr node) {
  const Op op = node.op();
  if (!is_elementwise(op) || op <= Op::multiply || op == Op::power || start(node) == node) return node;
  const Expr a = node.operands().front(), b = node.operands().back();
  if (op == Op::jump) return node.graph().constant(0);
  if (op == Op::tan) return prepare(prepare(sin(a)) / prepare(cos(a)));
  if (op == Op::real_power && b.op() != Op::constant) {
    return a.is_constant() && certain_sign(a, 256) == 1 ? prepare(exp(b * log(a))) : node;
  }
  if (is_entire(op)) return start(a) ? taylor(node) : node;

  const Expr argument = op == Op::max ? a - b : op == Op::divide ? b : a;
  const auto side = sign_at_start(argument);
  if (!side) return node;
  if (op == Op::asin || op == Op::acos) return sign_at_start(1 - square(a)) == 1 ? taylor(node) : node;
  if (*side == 0) return prepare_at_zero(node, argument);
  // A kink away from r = 0 is its branch there, plus a correction that only counts beyond the kink.
  const Rational branch = *side;
  if (op == Op::abs) return branch * a + 2 * prepare_positive_part(a, *side);
  if (op == Op::max) return (*side > 0 ? a : b) + prepare_positive_part(argument, *side);
  if (op == Op::sign) return branch + (node - branch) * crossing_ratio(a, *side);
  return (op == Op::log || op == Op::real_power) && *side > 0 ? taylor(node) : node;
}

/// A multiple of r^max_order that is exactly 1 once t has lost the sign that it starts with.
Expr PowerDivider::crossing_ratio(Expr t, int sign) {
  const Expr approach = Rational(-sign) * slope(t);
  return pow(r_, max_order_) * pow(approach / max(r_ * approach, Rational(sign) * start(t)), max_order_);
}

/// By how much t has passed zero from the side where it starts.
Expr PowerDivider::prepare_positive_part(Expr t, int sign) {
  return relu(Rational(-sign) * t) * crossing_ratio(t, sign);
}

/// For a function of `argument` = r^k q. Since r > 0, its powers pass through kinks and roots.
Expr PowerDivider::prepare_at_zero(Expr node, Expr argument) {
  const auto [k, q] = divide_out(argument, 2 * max_order_);
  const Expr b = node.operands().back();
  switch (node.op()) {
    case Op::abs:
      return pow(r_, k) * abs(q);
    case Op::max:
      return b + pow(r_, k) * relu(q);
    case Op::sign:
      return sign(q, b);
    case Op::sqrt:
      return pow(r_, k / 2) * sqrt(pow(r_, k % 2) * q);
    case Op::divide: {
      const auto [shared, top] = divide_out(node.operand(0), k + max_order_);
      return shared >= k ? pow(r_, shared - k) * (top / q) : node;
    }
    case Op::real_power: {
      const Rational total = b.value() * k;
      if (total.sign() <= 0 || total > max_exponent) return node;
      return pow(r_, static_cast<int>(*floor(total).to_integer())) *
             (pow(r_, b.graph().constant(total - floor(total))) * pow(q, b));
    }
    default:
      return node;
  }
}

/// Taylor's theorem on the segment from the argument's start to its value. The function is smooth there, except perhaps
/// at the far end, because the start is interior to its domain and that domain is an interval.
Expr PowerDivider::taylor(Expr node) {
  const Expr a0 = start(node.operand()), rate = slope(node.operand());
  const Expr t = node.graph().variable("#taylor");
  const Expr unknown = unknowns_.emplace_back(make_unknown_());
  confine(unknown, {BigInterval::between(0, 1)});
  const int degree = max_order_ + 2;
  std::vector<Expr> coefficients;
  Expr derivative = apply_operation(node.op(), t, node.operands().back(), 0);
  for (int k = 0; k < degree; ++k) {
    coefficients.push_back(substitute(derivative, {{t, a0}}));
    derivative = gradient(derivative, t) / Rational(k + 1);
  }
  const Expr step = r_ * rate;
  Expr total = substitute(derivative, {{t, a0 + unknown * step}});
  for (auto coefficient = coefficients.rbegin(); coefficient != coefficients.rend(); ++coefficient) {
    total = *coefficient + step * total;
  }
  return total;
}

}  // namespace basin
