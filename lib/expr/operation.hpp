// The table of operations, and what the elementwise ones compute.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "number/plain.hpp"

namespace basin {

/// Structural hashes include these numbers, and certificates depend on those: append new operations at the end.
enum class Op : std::uint8_t {
  constant,  ///< every entry is `value()`
  data,      ///< the entries are `block()`
  variable,
  pi,
  implicit,  ///< a constant known through `implicit()`

  // Elementwise. The operands have the node's shape, or are scalars.
  add,
  subtract,
  multiply,  ///< a rational factor comes first; -x is -1 * x
  divide,
  real_power,
  max,
  sign,   ///< sign(t, s) is 1 where t > 0, -1 where t < 0, and s where t = 0
  power,  ///< to the integer `index()`, which is at least 2
  jump,   ///< the derivative of sign: 0, and undefined at 0
  abs,
  sqrt,
  exp,
  log,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,

  // On whole arrays.
  sum,
  matmul,  ///< matrix by matrix, or matrix by vector; dot(u, v) is sum(u * v)
  outer,
  transpose,
  entry,    ///< the scalar at position `index()`
  gather,   ///< result[i] = operand[positions()[i]]
  scatter,  ///< result[positions()[i]] += operand[i]
  stack,    ///< the operands' entries, one operand after another
};

[[nodiscard]] constexpr bool is_elementwise(Op op) { return op >= Op::add && op <= Op::tanh; }
[[nodiscard]] constexpr bool is_binary(Op op) { return op >= Op::add && op <= Op::sign; }
/// Whether it is one of the functions of one argument from `sqrt` to `tanh`.
[[nodiscard]] constexpr bool is_elementary(Op op) { return op >= Op::sqrt && op <= Op::tanh; }

/// As the claim language spells it.
[[nodiscard]] std::string_view name_of(Op op);

/// An elementwise operation on any number type, Expr included. Unary ones ignore `b`; only `power` reads `exponent`.
template <class T>
[[nodiscard]] T apply_operation(Op op, const T& a, const T& b, int exponent) {
  // clang-format off
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::real_power: return pow(a, b);
    case Op::max: return max(a, b);
    case Op::sign: return sign(a, b);
    case Op::power: return exponent == 2 ? square(a) : pow(a, exponent);
    case Op::jump: return jump(a);
    case Op::abs: return abs(a);
    case Op::sqrt: return sqrt(a);
    case Op::exp: return exp(a);
    case Op::log: return log(a);
    case Op::sin: return sin(a);
    case Op::cos: return cos(a);
    case Op::tan: return tan(a);
    case Op::asin: return asin(a);
    case Op::acos: return acos(a);
    case Op::atan: return atan(a);
    case Op::sinh: return sinh(a);
    case Op::cosh: return cosh(a);
    case Op::tanh: return tanh(a);
    default: throw std::logic_error("not an elementwise operation");
  }
  // clang-format on
}

}  // namespace basin
