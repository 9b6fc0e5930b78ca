// Walks and rewrites expressions. Nothing here recurses, so depth is no limit.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "expr/expr.hpp"

namespace basin {

/// Every node at or below the roots, once, operands first. Does not look below a node for which `is_leaf` holds.
[[nodiscard]] std::vector<Expr> postorder(std::span<const Expr> roots, const std::function<bool(Expr)>& is_leaf = {});
[[nodiscard]] inline std::vector<Expr> postorder(Expr root) { return postorder({&root, 1}); }

/// Whole variables, array or scalar, ordered by name.
[[nodiscard]] std::vector<Expr> variables_of(std::span<const Expr> roots);
[[nodiscard]] inline std::vector<Expr> variables_of(Expr root) { return variables_of({&root, 1}); }
/// The coordinates that terms mention, ordered by name and then by position.
[[nodiscard]] std::vector<Expr> coordinates_of(std::span<const Expr> terms);
[[nodiscard]] inline std::vector<Expr> coordinates_of(Expr term) { return coordinates_of({&term, 1}); }
[[nodiscard]] bool mentions(Expr root, Expr node);

/// Replaces nodes by others of the same shape, all at once, and simplifies.
/// Replacing an array variable reaches its coordinates; replacing a coordinate does not reach uses of the whole array.
using Substitution = ExprMap<Expr>;
[[nodiscard]] std::vector<Expr> substitute(std::span<const Expr> roots, const Substitution& replacements);
[[nodiscard]] Expr substitute(Expr root, const Substitution& replacements);

/// Rebuilds from the leaves up, passing each node through `change(original, rebuilt)`.
[[nodiscard]] std::vector<Expr> rewrite(std::span<const Expr> roots, const std::function<Expr(Expr, Expr)>& change);

/// Gives each of these whole variables its values in `point`; a coordinate that the point lacks is 0.
[[nodiscard]] Substitution assign(std::span<const Expr> variables, const Point& point);

/// A term for each entry, in storage order. Rational constants are computed exactly, so they become Op::constant.
/// The only other leaves are coordinates, pi, and implicit scalars or entries of implicit arrays.
[[nodiscard]] const std::vector<Expr>& entries(Expr array);
/// The term of a scalar expression.
[[nodiscard]] inline Expr term_of(Expr scalar) { return entries(scalar).front(); }
/// Whether a term has nothing below it to evaluate.
[[nodiscard]] inline bool is_leaf_term(Expr term) { return !is_elementwise(term.op()); }

/// About how many scalar operations one evaluation takes, constant parts aside. Ask before calling `entries`.
[[nodiscard]] std::size_t scalar_cost(std::span<const Expr> roots);

/// `expr` as a sum of rationals times distinct expressions, none of them a sum, a difference or a rational multiple,
/// in the order of first appearance. A constant addend appears as a multiple of the scalar 1.
struct Addend {
  Rational factor;
  Expr rest;
};
[[nodiscard]] std::vector<Addend> addends_of(Expr expr);

}  // namespace basin
