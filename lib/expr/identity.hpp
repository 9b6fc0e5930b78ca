// Recognises terms that are exactly zero.
#pragma once

#include "expr/expr.hpp"
#include "number/big_interval.hpp"

namespace basin {

/// An arbitrary value in (0, 1) for an entry of a variable, the same in every run.
[[nodiscard]] BigInterval sample_value(Expr variable, std::size_t position);

/// Terms that are exactly zero, by the definitions of the implicit constants in these terms.
[[nodiscard]] std::vector<Expr> known_zeros(std::span<const Expr> terms);

/// True only if the term is 0 wherever it is defined. Uses the polynomial normal form, clears denominators, and knows
/// the squares of sqrt and abs, sin^2 + cos^2 = 1 and its kin, the laws of exp, and what implicit constants satisfy.
/// The answer is the same in every run. False if it would take more than `max_work` (see Expansion).
[[nodiscard]] bool is_identically_zero(Expr term, std::size_t max_work = 2'000'000);

}  // namespace basin
