// Arithmetic operators, and lists.
#include <fmt/core.h>

#include <algorithm>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "language/builtins/builtins.hpp"

namespace basin {
namespace {

Expr integer_power(const Call& call, Expr base, const Rational& exponent) {
  const Rational factor = split_factor(base).factor;
  const bool stays_short = factor.is_zero() || abs(factor) == 1;
  const bool trivial = stays_short && base.op() == Op::constant;
  if (!trivial && abs(exponent) > limits::exponent) {
    fail(call[1].span, fmt::format("this exponent is too large: the limit is {}", limits::exponent));
  }
  // A power of -1, 0 or 1 depends on the exponent's sign and parity alone.
  const int count =
      trivial ? exponent.sign() * ((exponent / 2).is_integer() ? 2 : 1) : static_cast<int>(*exponent.to_integer());
  if (!stays_short && (factor.bit_size() - 1) * static_cast<std::size_t>(std::abs(count)) > 2 * limits::number_bits) {
    call.fail(fmt::format("this number is too long: the limit is {} bits", limits::number_bits));
  }
  if (count >= 0) return pow(base, count);
  return call.checked(Op::divide, call.graph().constant(1), pow(base, -count));
}

Expr rational_power(const Call& call, Expr base, const Rational& exponent) {
  if (exponent.is_integer()) return integer_power(call, base, exponent);
  if (abs(exponent) > limits::exponent) {
    fail(call[1].span, fmt::format("this exponent is too large: the limit is {}", limits::exponent));
  }
  return call.checked(Op::real_power, base, call.graph().constant(exponent));
}

// An integer may be written in other ways, as log2(4) is, and then it allows a negative base.
Expr constant_power(const Call& call, Expr base, Expr exponent) {
  if (const std::optional<Rational> known = exact_value(exponent)) return rational_power(call, base, *known);
  const BigInterval value = enclose(exponent);
  const std::optional<Rational> lower = value.exact_lower(), upper = value.exact_upper();
  if (!value.defined() || (lower && upper && floor(*upper) < *lower))
    return call.checked(Op::real_power, base, exponent);
  const std::optional<int> side = upper ? certain_sign(exponent - floor(*upper)) : std::nullopt;
  if (side == 0) return integer_power(call, base, floor(*upper));
  const Formula outside = call.elaborator.domains().undefined(Op::real_power, base, exponent);
  const bool is_fractional = side && lower && *upper - *lower < 1;
  call.record(outside, is_fractional ? outside : Formula::truth(false), Domains::reason(Op::real_power));
  return pow(base, exponent);
}

Expr power(const Call& call, Expr base, Expr exponent) {
  const std::optional<Shape> shape = broadcast(base.shape(), exponent.shape());
  if (!shape) {
    throw ShapeError(fmt::format("cannot raise {} to {}", base.shape().describe(), exponent.shape().describe()));
  }
  if (exponent.op() == Op::constant) return broadcast_to(rational_power(call, base, exponent.value()), *shape);
  if (!exponent.is_constant()) return call.checked(Op::real_power, base, exponent);
  // Whether a negative base is allowed differs from entry to entry.
  call.elaborator.charge(4 * shape->size() * (exponent.size() > 1 ? 1 : 0), call.span);
  if (exponent.size() == 1) return broadcast_to(constant_power(call, base, entry(exponent, 0)), *shape);
  const Expr bases = broadcast_to(base, *shape);
  const Expr exponents = broadcast_to(exponent, *shape);
  std::vector<Expr> powers;
  for (std::size_t i = 0; i < shape->size(); ++i)
    powers.push_back(constant_power(call, entry(bases, i), entry(exponents, i)));
  return stack(std::move(powers), *shape);
}

// In a paper, a dot or a cross between arrays never means the product entry by entry.
Expr product(const Call& call, Expr a, Expr b) {
  const Span &left = call[0].span, &right = call[1].span;
  if (a.size() > 1 && b.size() > 1 && left.source == right.source && left.end < right.begin) {
    const Span sign{left.source, left.end, right.begin};
    for (const std::string_view written : {"·", "⋅", "×"}) {
      if (sign.view().substr(0, sign.view().find('#')).find(written) == std::string_view::npos) continue;
      fail(sign, fmt::format("{} between two arrays could mean several products", written),
           {"write dot(u, v), A @ B for matrices, or u * v entry by entry"});
    }
  }
  return a * b;
}

// As in Python, the remainder has the sign of the divisor.
Expr divide_whole(const Call& call) {
  const Rational a = call[0].rational();
  const Rational b = call[1].rational();
  if (b.is_zero()) call.fail("division by zero");
  return call.graph().constant(call.name == "//" ? floor(a / b) : a - b * floor(a / b));
}

Value negative(const Operand& operand) {
  if (!operand.is<BoxEnd>()) return -operand.array();
  BoxEnd bound = std::get<BoxEnd>(operand.value);
  bound.finite = -bound.finite;
  for (int& side : bound.infinite) side = -side;
  return bound;
}

// Numbers written out become one block of data, like a file's.
Expr stack_or_data(std::vector<Expr> parts, const Shape& shape) {
  const auto is_literal = [](Expr part) { return part.op() == Op::constant || part.op() == Op::data; };
  if (shape.size() > limits::loop_count || !std::all_of(parts.begin(), parts.end(), is_literal)) {
    return stack(std::move(parts), shape);
  }
  std::vector<Rational> values;
  values.reserve(shape.size());
  for (const Expr part : parts) {
    for (std::size_t i = 0; i < part.size(); ++i)
      values.push_back(part.op() == Op::data ? part.block()[i] : part.value());
  }
  return parts[0].graph().data(Block(std::move(values)), shape);
}

}  // namespace

Value operate(const Call& call) {
  if (call[0].is<SetPointer>() || call.arguments.back().is<SetPointer>()) return operate_on_sets(call);
  if (call.size() == 1) return negative(call[0]);
  const Expr a = call[0].array();
  const Expr b = call[1].array();
  if (call.name == "+") return a + b;
  if (call.name == "-") return a - b;
  if (call.name == "*") return product(call, a, b);
  if (call.name == "/") return call.checked(Op::divide, a, b);
  if (call.name == "@") return matmul(a, b);
  if (call.name == "^") return power(call, a, b);
  return divide_whole(call);
}

Value make_list(const Call& call) {
  if (call.size() == 0) call.fail("an array needs at least one entry");
  std::vector<Expr> parts;
  bool has_infinity = false;
  for (const Operand& item : call.arguments) {
    has_infinity |= item.is<BoxEnd>();
    parts.push_back(item.is<BoxEnd>() ? std::get<BoxEnd>(item.value).finite : item.array());
    if (parts.back().shape() == parts[0].shape()) continue;
    fail(item.span,
         fmt::format("the items of a list must have one shape: the first is {}, but this is {}",
                     parts[0].shape().describe(), parts.back().shape().describe()),
         {"concat(u, v) joins vectors end to end"});
  }
  std::vector<std::size_t> extents{parts.size()};
  for (const std::size_t extent : parts[0].shape().extents()) extents.push_back(extent);
  require_entries(call, extents);
  const Shape shape(extents);
  call.elaborator.charge(std::min(shape.size(), limits::loop_count) / 16, call.span);
  const Expr array = stack_or_data(std::move(parts), shape);
  if (!has_infinity) return array;
  BoxEnd bound{array, {}};
  for (const Operand& item : call.arguments) {
    const auto sides =
        item.is<BoxEnd>() ? std::get<BoxEnd>(item.value).infinite : std::vector<int>(item.array().size());
    bound.infinite.insert(bound.infinite.end(), sides.begin(), sides.end());
  }
  return bound;
}

}  // namespace basin
