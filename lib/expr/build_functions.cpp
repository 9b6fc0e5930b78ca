// The builders of elementary functions and of functions with a kink.
#include <array>
#include <limits>

#include "expr/elementwise.hpp"

namespace basin {
namespace {

/// t as a rational times a term that t and -t have in common.
Scaled orient(Expr t) {
  auto [factor, rest] = split_factor(t);
  if (rest.op() == Op::subtract) {
    const Expr first = rest.operand(0), second = rest.operand(1);
    if (first.op() == Op::constant || StructuralOrder()(second, first)) return {-factor, second - first};
  }
  return {factor, rest};
}

bool is_plainly_nonnegative(Expr a) {
  return a.op() == Op::abs || a.op() == Op::sqrt || a.op() == Op::exp || (a.op() == Op::power && a.index() % 2 == 0);
}

Expr odd_function(Op op, Expr a) {
  return split_factor(a).factor.sign() < 0 ? -elementwise(op, -a) : elementwise(op, a);
}

Expr even_function(Op op, Expr a) { return elementwise(op, split_factor(a).factor.sign() < 0 ? -a : a); }

/// sin(a + shift * pi / 12), if that is a multiple of 30 or 45 degrees.
Expr sine_of_known_angle(Expr a, int shift) {
  const auto [factor, rest] = split_factor(a);
  const auto twelfths = rest.op() == Op::pi ? (factor * 12).to_integer() : std::nullopt;
  if (!twelfths) return {};
  const auto turn = static_cast<int>((*twelfths % 24 + 24 + shift) % 24);
  const int acute = std::min(turn % 12, 12 - turn % 12);
  if (acute == 1 || acute == 5) return {};
  constexpr std::array<int, 7> twice_squared = {0, 0, 1, 2, 3, 0, 4};
  return Rational(turn < 12 ? 1 : -1, 2) * sqrt(a.graph().constant(twice_squared[acute]));
}

/// The sine or the cosine. A rational multiple of pi is brought into [0, pi / 2], so that equal values are one node.
Expr of_acute_angle(Op op, Expr a) {
  const auto [factor, rest] = split_factor(a);
  if (rest.op() != Op::pi) return op == Op::sin ? odd_function(op, a) : even_function(op, a);
  const Rational half_turns = floor(factor + Rational(1, 2)), acute = factor - half_turns;
  const bool flips = (half_turns / 2).is_integer() == (op == Op::sin && acute.sign() < 0);
  return Rational(flips ? -1 : 1) * elementwise(op, abs(acute) * rest);
}

}  // namespace

Expr pow(Expr a, Expr b) {
  const auto [base, exponent, shape] = align(Op::real_power, a, b);
  if (exponent.op() != Op::constant) return broadcast_to(elementwise(Op::real_power, base, exponent), shape);
  const Rational& value = exponent.value();
  if (value.is_integer()) {
    if (abs(value) > std::numeric_limits<int>::max()) throw TooLarge("the exponent is too large");
    return broadcast_to(pow(base, static_cast<int>(*value.to_integer())), shape);
  }
  if (value == Rational(1, 2)) return broadcast_to(sqrt(base), shape);
  if (base.op() == Op::sqrt) return broadcast_to(pow(base.operand(), exponent / 2), shape);
  return broadcast_to(elementwise(Op::real_power, base, exponent), shape);
}

Expr max(Expr a, Expr b) {
  auto [x, y, shape] = align(Op::max, a, b);
  if (x.op() == Op::constant || (y.op() != Op::constant && StructuralOrder()(y, x))) std::swap(x, y);
  if (x == y || (y.is(0) && is_plainly_nonnegative(x))) return broadcast_to(x, shape);
  return broadcast_to(x == -y ? abs(x) : elementwise(Op::max, x, y), shape);
}

Expr min(Expr a, Expr b) { return -max(-a, -b); }
Expr relu(Expr a) { return max(a, a.graph().constant(0)); }

Expr sign(Expr t, Expr at_zero) {
  const auto [argument, otherwise, shape] = align(Op::sign, t, at_zero);
  if (argument.op() == Op::constant) {
    return argument.is(0) ? broadcast_to(otherwise, shape) : t.graph().constant(argument.value().sign(), shape);
  }
  const auto [factor, rest] = orient(argument);
  const Rational flip = factor.sign();
  return broadcast_to(flip * elementwise(Op::sign, rest, flip * otherwise), shape);
}

Expr jump(Expr t) { return elementwise(Op::jump, t.op() == Op::constant ? t : orient(t).rest); }

Expr abs(Expr a) {
  if (a.op() == Op::constant) return elementwise(Op::abs, a);
  const auto [factor, rest] = orient(a);
  return abs(factor) * (is_plainly_nonnegative(rest) ? rest : elementwise(Op::abs, rest));
}

Expr sqrt(Expr a) {
  if (a.op() == Op::power && a.index() % 2 == 0) return abs(pow(a.operand(), a.index() / 2));
  if (const auto [factor, rest] = split_factor(a); factor.sign() > 0 && factor != 1 && a.op() != Op::constant) {
    if (const auto root = exact_root(factor, 2)) return *root * sqrt(rest);
  }
  return elementwise(Op::sqrt, a);
}

Expr exp(Expr a) { return a.op() == Op::log ? a.operand() : elementwise(Op::exp, a); }
Expr log(Expr a) { return a.op() == Op::exp ? a.operand() : elementwise(Op::log, a); }

Expr sin(Expr a) {
  const Expr known = sine_of_known_angle(a, 0);
  return known ? known : of_acute_angle(Op::sin, a);
}

Expr cos(Expr a) {
  const Expr known = sine_of_known_angle(a, 6);
  return known ? known : of_acute_angle(Op::cos, a);
}

Expr tan(Expr a) { return sine_of_known_angle(a, 0) && !cos(a).is(0) ? sin(a) / cos(a) : odd_function(Op::tan, a); }

Expr asin(Expr a) { return a.is(1) || a.is(-1) ? a * a.graph().pi() / 2 : odd_function(Op::asin, a); }
Expr acos(Expr a) { return a.is(0) || a.is(-1) ? (1 - a) * a.graph().pi() / 2 : elementwise(Op::acos, a); }
Expr atan(Expr a) { return a.is(1) || a.is(-1) ? a * a.graph().pi() / 4 : odd_function(Op::atan, a); }
Expr sinh(Expr a) { return odd_function(Op::sinh, a); }
Expr cosh(Expr a) { return even_function(Op::cosh, a); }
Expr tanh(Expr a) { return odd_function(Op::tanh, a); }

}  // namespace basin
