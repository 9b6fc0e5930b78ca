// Builds expressions. Shapes follow NumPy; a mismatch throws ShapeError.
//
// Builders fold scalar rationals and simplify. The result equals the plain formula wherever that is defined, but may
// be defined at more points (x / x is 1). So whoever applies a partial operation records its domain: see claim.hpp.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "expr/expr.hpp"

namespace basin {

[[nodiscard]] Expr operator-(Expr a);
[[nodiscard]] Expr operator+(Expr a, Expr b);
[[nodiscard]] Expr operator-(Expr a, Expr b);
[[nodiscard]] Expr operator*(Expr a, Expr b);
[[nodiscard]] Expr operator/(Expr a, Expr b);
inline Expr operator+(Expr a, const Rational& b) { return a + a.graph().constant(b); }
inline Expr operator-(Expr a, const Rational& b) { return a - a.graph().constant(b); }
inline Expr operator*(Expr a, const Rational& b) { return a * a.graph().constant(b); }
inline Expr operator/(Expr a, const Rational& b) { return a / a.graph().constant(b); }
inline Expr operator+(const Rational& a, Expr b) { return b + a; }
inline Expr operator-(const Rational& a, Expr b) { return b.graph().constant(a) - b; }
inline Expr operator*(const Rational& a, Expr b) { return b * a; }
inline Expr operator/(const Rational& a, Expr b) { return b.graph().constant(a) / b; }

[[nodiscard]] Expr square(Expr a);
/// a^0 is 1; a negative power is a quotient.
[[nodiscard]] Expr pow(Expr a, int exponent);
/// An integer power if `b` is a constant integer; otherwise defined for a > 0, and for a = 0 with b > 0.
[[nodiscard]] Expr pow(Expr a, Expr b);
[[nodiscard]] Expr max(Expr a, Expr b);
[[nodiscard]] Expr min(Expr a, Expr b);
[[nodiscard]] Expr relu(Expr a);
[[nodiscard]] Expr sign(Expr t, Expr at_zero);
[[nodiscard]] Expr jump(Expr t);
[[nodiscard]] Expr abs(Expr a);
[[nodiscard]] Expr sqrt(Expr a);
[[nodiscard]] Expr exp(Expr a);
[[nodiscard]] Expr log(Expr a);
[[nodiscard]] Expr sin(Expr a);
[[nodiscard]] Expr cos(Expr a);
[[nodiscard]] Expr tan(Expr a);
[[nodiscard]] Expr asin(Expr a);
[[nodiscard]] Expr acos(Expr a);
[[nodiscard]] Expr atan(Expr a);
[[nodiscard]] Expr sinh(Expr a);
[[nodiscard]] Expr cosh(Expr a);
[[nodiscard]] Expr tanh(Expr a);

/// Of all entries.
[[nodiscard]] Expr sum(Expr a);
[[nodiscard]] Expr greatest_entry(Expr a);
/// As a balanced tree. The sum of nothing is the scalar 0.
[[nodiscard]] Expr sum(Graph& graph, std::span<const Expr> addends);
/// sum(a * b) for equal shapes.
[[nodiscard]] Expr dot(Expr a, Expr b);
[[nodiscard]] Expr sqnorm(Expr a);
/// NumPy's `@`, for vectors and matrices.
[[nodiscard]] Expr matmul(Expr a, Expr b);
[[nodiscard]] Expr outer(Expr u, Expr v);
/// Reverses the axes of a matrix; leaves a vector or a scalar alone.
[[nodiscard]] Expr transpose(Expr a);

/// The scalar at a position in storage. Nothing below it is expanded: compare `entries`.
[[nodiscard]] Expr entry(Expr a, std::size_t position);
/// result[i] = a[positions[i]]. Slices are gathers.
[[nodiscard]] Expr gather(Expr a, std::vector<std::uint32_t> positions, const Shape& shape);
/// Zeros of `shape`, with a[i] added at positions[i].
[[nodiscard]] Expr scatter(Expr a, std::vector<std::uint32_t> positions, const Shape& shape);
[[nodiscard]] Expr reshape(Expr a, const Shape& shape);
[[nodiscard]] Expr broadcast_to(Expr a, const Shape& shape);
/// The entries of one or more parts, one part after another, as an array of `shape`.
[[nodiscard]] Expr stack(std::vector<Expr> parts, const Shape& shape);

/// The operation of `like` on other operands of the same shapes.
[[nodiscard]] Expr rebuild(Expr like, std::span<const Expr> operands);

/// `expr` as a rational times the rest. The rest of a scalar constant is 1.
struct Scaled {
  Rational factor;
  Expr rest;
};
[[nodiscard]] Scaled split_factor(Expr expr);

}  // namespace basin
