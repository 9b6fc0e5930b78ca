// A box around the solutions of some atoms.
#pragma once

#include "kernel/goal.hpp"
#include "number/big_interval.hpp"

namespace basin {

/// A range for each coordinate. Bounds that an atom states in rationals are exact; the rest come from propagating
/// intervals through the atoms. If there is no solution, the ranges may be empty.
[[nodiscard]] std::vector<Range> derive_ranges(std::span<const Atom> atoms, std::span<const Expr> coordinates);

[[nodiscard]] inline bool is_empty(const Range& range) { return range.is_bounded() && *range.lower > *range.upper; }

/// For a range that is not empty.
[[nodiscard]] BigInterval enclosing(const Range& range, int bits);

}  // namespace basin
