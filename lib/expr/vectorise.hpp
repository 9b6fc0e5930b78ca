// Writes scalars that are alike as one array expression, which is how the methods for many variables read them.
#pragma once

#include <span>

#include "expr/expr.hpp"

namespace basin {

/// A vector with these entries, built from operations on whole arrays: dot(A[i], z)^2 - y[i] for each i becomes
/// (A @ z)^2 - y. Null unless the scalars differ only in their constants and in which entries they read, and take
/// an entry or an inner product.
[[nodiscard]] Expr as_function_of_rows(std::span<const Expr> scalars);

}  // namespace basin
