// Ranges of the difference quotients of entrywise functions.
#pragma once

#include <vector>

#include "kernel/spectral/ridge.hpp"

namespace basin::spectral {

/// Of an entrywise function, entry by entry.
[[nodiscard]] Expr derivative(Expr profile, Expr variable);
/// The terms that are undefined wherever `profile` may be discontinuous in `variable`.
[[nodiscard]] std::vector<Expr> jumps_of(Expr profile, Expr variable);

/// Two profiles on one matrix, N and F, either of which may be 0.
struct Profiles {
  Expr slope, value;
  Expr argument, parameter;
};

/// For each row, with s its argument at the anchor, encloses
///   (N(s + t) - N(s)) / t + (F(s + t) - F(s) - F'(s) t) / t^2
/// for every t != 0 that the frame allows, and every value of the parameter. Each side of s is cut into `cells` parts.
/// Throws Rejected if that cannot be bounded.
template <class T>
[[nodiscard]] std::vector<T> secant_ranges(const Profiles& profiles, const Rows<T>& rows, Setting<T>& setting,
                                           std::size_t cells);

}  // namespace basin::spectral
