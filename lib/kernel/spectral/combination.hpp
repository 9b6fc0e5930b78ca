// Arrays as rational combinations of simpler arrays, and a normal form that exposes those.
#pragma once

#include <map>
#include <optional>

#include "expr/expr.hpp"

namespace basin::spectral {

/// A sum of rationals, none of them 0, times arrays of one shape.
using Combination = std::map<Expr, Rational, StructuralOrder>;

/// No term is a sum or a rational multiple. A number appears as a multiple of ones.
[[nodiscard]] Combination terms_of(Expr expr);
[[nodiscard]] Expr total(const Combination& terms, Expr of_this_shape);
void add_to(Combination& terms, Expr term, const Rational& factor);
void add_to(Combination& terms, const Combination& more, const Rational& factor);

/// Equal to `expr` wherever that is defined. Matrix products are distributed over sums and associated so that no large
/// matrix is formed: (z z' - M) z becomes (z'z) z - M z.
[[nodiscard]] Expr normal_form(Expr expr);

/// The first part of `normal_form`: products with slices of a vector become products with all of it.
[[nodiscard]] Expr without_slices(Expr expr);

/// The c for which terms = c * others, if there is one.
[[nodiscard]] std::optional<Rational> ratio_of(const Combination& terms, const Combination& others);

/// A product or a quotient of something that varies and a scalar that does not.
struct Multiple {
  Expr factor, rest;
};
[[nodiscard]] std::optional<Multiple> as_multiple(Expr expr);
/// Takes out all such factors, of which there may be none.
[[nodiscard]] Multiple without_factors(Expr expr);

/// Whether every entry of a constant is shown to be exactly 0 if it is defined. Knows what implicit constants satisfy.
[[nodiscard]] bool vanishes(Expr constant);

/// A scalar with the sign of `term` wherever that is defined. A comparison of two norms becomes one of their squares.
[[nodiscard]] Expr without_norms(Expr term);

}  // namespace basin::spectral
