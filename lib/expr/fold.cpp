#include "expr/fold.hpp"

namespace basin {
namespace {

constexpr std::size_t max_bits = 1 << 21;

std::optional<Rational> integer_power(const Rational& base, std::int64_t exponent) {
  const auto magnitude = static_cast<std::size_t>(exponent < 0 ? -exponent : exponent);
  if (base.is_zero()) return exponent > 0 ? std::optional(base) : std::nullopt;
  if (abs(base) == 1) return exponent % 2 == 0 ? 1 : base;
  if (magnitude > max_bits / base.bit_size()) return std::nullopt;
  return pow(base, static_cast<int>(exponent));
}

std::optional<Rational> real_power(const Rational& base, const Rational& exponent) {
  if (base.sign() < 0) return std::nullopt;
  if (base == 1) return base;
  const auto top = exponent.numerator().to_integer(), bottom = exponent.denominator().to_integer();
  if (!top || !bottom || *bottom > 1000) return std::nullopt;
  const auto root = exact_root(base, static_cast<int>(*bottom));
  return root ? integer_power(*root, *top) : std::nullopt;
}

std::optional<Rational> when(bool condition, int value) {
  return condition ? std::optional<Rational>(value) : std::nullopt;
}

}  // namespace

std::optional<Rational> fold(Op op, const Rational& a, const Rational& b, int exponent) {
  if (op <= Op::divide && a.bit_size() + b.bit_size() > 2 * max_bits) return std::nullopt;
  // clang-format off
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return b.is_zero() ? std::nullopt : std::optional(a / b);
    case Op::real_power: return real_power(a, b);
    case Op::max: return max(a, b);
    case Op::sign: return a.is_zero() ? b : a.sign();
    case Op::power: return integer_power(a, exponent);
    case Op::jump: return when(!a.is_zero(), 0);
    case Op::abs: return abs(a);
    case Op::sqrt: return a.sign() < 0 ? std::nullopt : exact_root(a, 2);
    case Op::exp: case Op::cos: case Op::cosh: return when(a.is_zero(), 1);
    case Op::log: case Op::acos: return when(a == 1, 0);
    case Op::sin: case Op::tan: case Op::asin: case Op::atan: case Op::sinh: case Op::tanh: return when(a.is_zero(), 0);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace basin
