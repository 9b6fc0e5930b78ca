// What the builders of elementwise operations share.
#pragma once

#include "expr/build.hpp"

namespace basin {

/// Operands brought to a common shape: each has that shape or is a scalar, and a uniform constant is a scalar.
struct Aligned {
  Expr a, b;
  Shape shape;
};
[[nodiscard]] Aligned align(Op op, Expr a, Expr b);

/// The node for aligned operands, folded if they are rational and otherwise as it stands.
[[nodiscard]] Expr elementwise(Op op, Expr a, Expr b = {}, int exponent = 0);

}  // namespace basin
