// Differentiates the graph, with one rule per operation, for arrays and terms alike.
//
// At a kink, abs and max contribute sign(t, 0), and the derivative of a sign is jump(t), which is undefined at t = 0.
// So where a function and its first derivative evaluate as defined on a box, and no sign occurs in the function, it is
// Lipschitz there and the enclosure holds its slopes; if the second derivative is defined too, that is its Hessian.
// Powers of abs, relu and sqrt have their own rule, so relu(x)^2 and norm(x)^3 have derivatives everywhere.
#pragma once

#include <span>
#include <vector>

#include "expr/expr.hpp"

namespace basin {

/// The gradient of a scalar with respect to each of these nodes, which are taken as independent, in their shapes.
[[nodiscard]] std::vector<Expr> gradient(Expr scalar, std::span<const Expr> with_respect_to);
[[nodiscard]] Expr gradient(Expr scalar, Expr with_respect_to);

/// The derivative of each root, of any shape, as `with_respect_to` moves along `direction`.
[[nodiscard]] std::vector<Expr> derivative_along(std::span<const Expr> roots, Expr with_respect_to, Expr direction);

/// The n x n matrix of second derivatives with respect to an array of n entries; a scalar for a scalar.
[[nodiscard]] Expr hessian(Expr scalar, Expr with_respect_to);

/// The derivative of an elementwise node with respect to one of its operands, entry by entry.
[[nodiscard]] Expr partial(Expr node, std::size_t operand);

}  // namespace basin
