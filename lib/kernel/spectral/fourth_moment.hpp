// Bounds the sum of b (a'u)^4 over the rows a of a matrix, for unit vectors u in a space of dimension d.
//
// With P the projection on that space, which holds the rows that have a weight, (a'u)^2 = <S, u u' - P / d> + |a|^2 / d
// for S = a a' - |a|^2 P / d. So (a'u)^4 = <S, u u' - P / d>^2 + 2 (a'u)^2 |a|^2 / d - |a|^4 / d^2. The first terms add
// up to at most 1 - 1 / d times the greatest eigenvalue of the sum of b S S', which is called the quartic bound.
#pragma once

#include "kernel/spectral/ridge.hpp"

namespace basin::spectral {

/// The largest matrix whose definiteness is tested.
inline constexpr std::size_t max_moment_size = 2500, max_moment_groups = 4;

/// Lowers `weights`, of the squares (a'u)^2, and `form` by as much as the sum can be if `bound` is a quartic bound.
template <class T>
void subtract_fourth_powers(const Rows<T>& rows, const std::vector<T>& fourth_powers, const T& bound,
                            std::size_t dimension, const Arithmetic<T>& arithmetic, std::vector<T>& weights,
                            Symmetric<T>& form);

/// The weights, split into groups of rows whose matrices are small enough to test. The greatest eigenvalue of the sum
/// is at most the sum of theirs, so each has an equal share of the quartic bound. Throws TooLarge.
template <class T>
[[nodiscard]] std::vector<std::vector<T>> moment_groups(const std::vector<T>& fourth_powers, std::size_t width);

/// A matrix with the same greatest eigenvalue as the sum of b S S'. The space is orthogonal to `axis`, unless that is
/// empty. For one of those groups.
template <class T>
[[nodiscard]] Matrix<T> moment_matrix(const Rows<T>& rows, const std::vector<T>& fourth_powers,
                                      const std::vector<T>& axis, const Arithmetic<T>& arithmetic);

/// Throws Rejected unless `bound` is shown to be a quartic bound.
template <class T>
void check_fourth_moment(const Rows<T>& rows, const std::vector<T>& fourth_powers, const std::vector<T>& axis,
                         const Rational& bound, const Arithmetic<T>& arithmetic);

}  // namespace basin::spectral
