// Elementwise operations on exact rationals.
#pragma once

#include <optional>

#include "expr/operation.hpp"
#include "number/rational.hpp"

namespace basin {

/// Like `apply_operation`. Nothing if the result is undefined, irrational, or over a few million bits long.
[[nodiscard]] std::optional<Rational> fold(Op op, const Rational& a, const Rational& b, int exponent);

}  // namespace basin
