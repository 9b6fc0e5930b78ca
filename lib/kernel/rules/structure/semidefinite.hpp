// The rules for psd(M). Each reads `literal`, which says that a matrix is or is not semidefinite.
#pragma once

#include <vector>

#include "kernel/rule.hpp"

namespace basin {

inline constexpr std::size_t max_size_for_minors = 4;

/// Closes the goal if the literal denies it of a rational matrix that exact elimination finds semidefinite.
[[nodiscard]] std::vector<Goal> psd_exact_rule(const Goal& goal, const Step& step, Precision precision);

/// The constant vectors of the matrix's length that it is written with: candidates for its null vectors.
[[nodiscard]] std::vector<Expr> vectors_within(Expr matrix);

/// Closes the goal if the literal denies it of a constant matrix that is certainly definite without the rows and
/// columns `dropped`. There is one null vector for each: those of `vectors_within` that `known` lists, then the
/// rational `null`.
[[nodiscard]] std::vector<Goal> psd_definite_rule(const Goal& goal, const Step& step, Precision precision);

/// Replaces a denial by v' M v < 0 for a new unit vector v.
[[nodiscard]] std::vector<Goal> psd_vector_rule(const Goal& goal, const Step& step, Precision precision);

/// Replaces either literal by the signs of all principal minors, up to `max_size_for_minors` rows.
[[nodiscard]] std::vector<Goal> psd_minors_rule(const Goal& goal, const Step& step, Precision precision);

/// Replaces an assertion by v' M v >= 0 for the rational `direction` v.
[[nodiscard]] std::vector<Goal> psd_direction_rule(const Goal& goal, const Step& step, Precision precision);

/// Replaces an assertion by v' M v >= 0 for each vector v that the goal's comparisons multiply by a matrix. With
/// `factor`, also by the equation that the symmetric part is L L' for a new lower triangular L.
[[nodiscard]] std::vector<Goal> psd_assumed_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
