// The builders of sums, products, quotients and integer powers.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "expr/elementwise.hpp"
#include "expr/fold.hpp"

namespace basin {
namespace {

bool is_number(Expr a) { return a.op() == Op::constant; }
Expr number(Expr near, const Rational& value) { return near.graph().constant(value); }

/// c + x, with the constants of x's outermost sum merged into c.
Expr add_number(const Rational& c, Expr x) {
  if (c.is_zero()) return x;
  if (is_number(x)) return elementwise(Op::add, number(x, c), x);
  const auto [factor, rest] = split_factor(x);
  if (abs(factor) == 1 && (rest.op() == Op::add || rest.op() == Op::subtract) && is_number(rest.operand(0))) {
    const Rational inner_factor = rest.op() == Op::add ? factor : -factor;
    return add_number(c + factor * rest.operand(0).value(), inner_factor * rest.operand(1));
  }
  return factor.sign() < 0 ? elementwise(Op::subtract, number(x, c), -x) : elementwise(Op::add, number(x, c), x);
}

/// If `part` cancels one operand of the sum or difference `whole`, what is left of whole + sign * part.
Expr cancelled(Expr whole, int sign, Expr part) {
  if (whole.op() != Op::add && whole.op() != Op::subtract) return {};
  const int second_sign = whole.op() == Op::add ? 1 : -1;
  if (whole.operand(1) == part && second_sign == -sign) return whole.operand(0);
  if (whole.operand(0) == part && sign < 0) return Rational(second_sign) * whole.operand(1);
  return {};
}

Expr add_aligned(Expr a, Expr b) {
  if (is_number(a)) return add_number(a.value(), b);
  if (is_number(b)) return add_number(b.value(), a);
  const Scaled left = split_factor(a), right = split_factor(b);
  if (left.rest == right.rest) return (left.factor + right.factor) * left.rest;
  if (left.factor.sign() < 0) return right.factor.sign() < 0 ? -((-a) + (-b)) : add_aligned(b, a);
  const int sign = right.factor.sign();
  if (sign < 0) b = -b;
  if (const Expr left_over = cancelled(a, sign, b)) return left_over;
  if (const Expr left_over = cancelled(b, sign, a)) return Rational(sign) * left_over;
  if (sign < 0) return elementwise(Op::subtract, a, b);
  return StructuralOrder()(b, a) ? elementwise(Op::add, b, a) : elementwise(Op::add, a, b);
}

Expr scale(const Rational& factor, Expr x) {
  if (factor.is_zero()) return number(x, 0);
  if (factor == 1) return x;
  if (is_number(x)) return elementwise(Op::multiply, number(x, factor), x);
  const auto [inner, rest] = split_factor(x);
  const auto product = fold(Op::multiply, factor, inner, 0);
  if (!product) return elementwise(Op::multiply, number(x, factor), x);
  return *product == 1 ? rest : elementwise(Op::multiply, number(x, *product), rest);
}

Expr multiply_aligned(Expr a, Expr b) {
  if (is_number(a)) return scale(a.value(), b);
  if (is_number(b)) return scale(b.value(), a);
  const Scaled left = split_factor(a), right = split_factor(b);
  if (left.factor != 1 || right.factor != 1) return scale(left.factor, scale(right.factor, left.rest * right.rest));
  const auto base_of = [](Expr x) { return x.op() == Op::power ? x.operand() : x; };
  const auto exponent_of = [](Expr x) { return x.op() == Op::power ? x.index() : 1; };
  if (base_of(a) == base_of(b) && std::max(exponent_of(a), exponent_of(b)) < std::numeric_limits<int>::max() / 2) {
    return pow(base_of(a), exponent_of(a) + exponent_of(b));
  }
  const bool swap = a.shape() == b.shape() ? StructuralOrder()(b, a) : b.shape().is_scalar();
  return swap ? elementwise(Op::multiply, b, a) : elementwise(Op::multiply, a, b);
}

Expr divide_aligned(Expr a, Expr b) {
  if (b.is(0)) return elementwise(Op::divide, a, b);
  if (is_number(b)) return scale(1 / b.value(), a);
  if (a.is(0)) return a;
  const Scaled top = split_factor(a), bottom = split_factor(b);
  const Expr quotient = top.rest == bottom.rest ? number(a, 1) : elementwise(Op::divide, top.rest, bottom.rest);
  return scale(top.factor / bottom.factor, quotient);
}

}  // namespace

Aligned align(Op op, Expr a, Expr b) {
  if (a.shape().is_scalar() && b.shape().is_scalar()) return {a, b, {}};
  const auto shape = broadcast(a.shape(), b.shape());
  if (!shape) {
    throw ShapeError(fmt::format("cannot combine {} and {} entry by entry (in '{}')", a.shape().describe(),
                                 b.shape().describe(), name_of(op)));
  }
  const auto fitted = [&](Expr x) {
    if (is_number(x)) return number(x, x.value());
    return x.shape().is_scalar() ? x : broadcast_to(x, *shape);
  };
  return {fitted(a), fitted(b), *shape};
}

Expr elementwise(Op op, Expr a, Expr b, int exponent) {
  const Shape& shape = b && a.shape().is_scalar() ? b.shape() : a.shape();
  if (is_number(a) && (!b || is_number(b))) {
    if (const auto value = fold(op, a.value(), b ? b.value() : Rational(), exponent)) {
      return a.graph().constant(*value, shape);
    }
  }
  return a.graph().make(op, shape, a, b, exponent);
}

Scaled split_factor(Expr expr) {
  if (is_number(expr)) return {expr.value(), expr.graph().constant(1, expr.shape())};
  if (expr.op() == Op::multiply && is_number(expr.operand(0))) return {expr.operand(0).value(), expr.operand(1)};
  return {1, expr};
}

Expr operator-(Expr a) { return scale(-1, a); }

Expr operator+(Expr a, Expr b) {
  const auto [x, y, shape] = align(Op::add, a, b);
  return broadcast_to(add_aligned(x, y), shape);
}

Expr operator-(Expr a, Expr b) {
  const auto [x, y, shape] = align(Op::subtract, a, b);
  return broadcast_to(add_aligned(x, -y), shape);
}

Expr operator*(Expr a, Expr b) {
  const auto [x, y, shape] = align(Op::multiply, a, b);
  return broadcast_to(multiply_aligned(x, y), shape);
}

Expr operator/(Expr a, Expr b) {
  const auto [x, y, shape] = align(Op::divide, a, b);
  return broadcast_to(divide_aligned(x, y), shape);
}

Expr square(Expr a) { return pow(a, 2); }

Expr pow(Expr a, int exponent) {
  if (exponent == std::numeric_limits<int>::min()) throw TooLarge("the exponent is too large");
  if (exponent < 0) return 1 / pow(a, -exponent);
  if (exponent == 0) return a.graph().constant(1, a.shape());
  if (exponent == 1) return a;
  if (const auto [factor, rest] = split_factor(a); factor != 1 && !is_number(a)) {
    return pow(number(a, factor), exponent) * pow(rest, exponent);
  }
  if (a.op() == Op::abs && exponent % 2 == 0) return pow(a.operand(), exponent);
  if (a.op() == Op::sqrt && exponent % 2 == 0) return pow(a.operand(), exponent / 2);
  if (a.op() == Op::power && a.index() <= std::numeric_limits<int>::max() / exponent) {
    return pow(a.operand(), a.index() * exponent);
  }
  return elementwise(Op::power, a, {}, exponent);
}

}  // namespace basin
