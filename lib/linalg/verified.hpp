// Rigorous linear algebra on doubles. The error bounds are derived in docs/linear-algebra.md.
//
// A matrix of intervals stands for all its members, and each result holds for every one of them. Every function sets
// the rounding state it needs and restores the caller's. Overflow, or an unbounded or undefined entry, gives unbounded
// entries, `false` or nothing. precise.hpp has the same names for BigInterval, so a rule can be one template.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "linalg/matrix.hpp"
#include "number/interval.hpp"

namespace basin {

/// The matrices within `rad` of `mid`, entry by entry. No radius is negative; an empty `rad` stands for zeros.
struct MidRad {
  Matrix<double> mid, rad;
};

/// A MidRad, or a matrix of doubles taken as exact, without a copy.
struct MidRadView {
  MatrixView<double> mid, rad;

  MidRadView(MatrixView<double> midpoints, MatrixView<double> radii = {}) : mid(midpoints), rad(radii) {
    require_shape(rad.empty() || (rad.rows() == rows() && rad.cols() == cols()), "each midpoint needs one radius");
  }
  MidRadView(const Matrix<double>& exact) : mid(exact) {}
  MidRadView(const MidRad& matrix) : MidRadView(matrix.mid, matrix.rad) {}

  [[nodiscard]] std::size_t rows() const { return mid.rows(); }
  [[nodiscard]] std::size_t cols() const { return mid.cols(); }
  [[nodiscard]] bool is_point() const { return rad.empty(); }
  [[nodiscard]] MidRadView transposed() const { return {mid.transposed(), rad.transposed()}; }
};

/// Both round outward. Points give an empty `rad`; an entry that is not finite comes back undefined.
[[nodiscard]] MidRad to_mid_rad(MatrixView<Interval> a);
[[nodiscard]] Matrix<Interval> to_intervals(MidRadView a);

/// Encloses A B. The radius can be up to 1.5 times the best possible, plus rounding.
[[nodiscard]] MidRad enclose_product(MidRadView a, MidRadView b);
[[nodiscard]] Matrix<Interval> enclose_product(MatrixView<Interval> a, MatrixView<Interval> b);

/// Encloses A x without a copy of A.
[[nodiscard]] std::vector<Interval> enclose_product(MidRadView a, std::span<const Interval> x);
[[nodiscard]] std::vector<Interval> enclose_product(MatrixView<Interval> a, std::span<const Interval> x);

/// Encloses A' diag(w) A entry by entry; the MidRadView form makes no copy of A. Wide weights lose much this way:
/// for a bound in the semidefinite order, pass their lower or upper ends as points.
[[nodiscard]] Matrix<Interval> enclose_weighted_gram(MidRadView a, std::span<const Interval> weights);
[[nodiscard]] Matrix<Interval> enclose_weighted_gram(MatrixView<Interval> a, std::span<const Interval> weights);

/// True only if x' M x > 0 for every member M and x != 0. So every symmetric member is positive definite.
[[nodiscard]] bool certainly_positive_definite(MidRadView a);
[[nodiscard]] bool certainly_positive_definite(MatrixView<Interval> a);

/// Contains that eigenvalue of (M + M') / 2 for every member M, hence of every symmetric member. Needs a row or more.
[[nodiscard]] Interval enclose_least_eigenvalue(MidRadView a);
[[nodiscard]] Interval enclose_least_eigenvalue(MatrixView<Interval> a);
[[nodiscard]] Interval enclose_greatest_eigenvalue(MidRadView a);
[[nodiscard]] Interval enclose_greatest_eigenvalue(MatrixView<Interval> a);

/// Contains the largest singular value of every member, of any shape.
[[nodiscard]] Interval enclose_operator_norm(MidRadView a);
[[nodiscard]] Interval enclose_operator_norm(MatrixView<Interval> a);

/// Every symmetric member has at least this many eigenvalues of each sign. If they add up to its size, exactly so.
struct Inertia {
  std::size_t negative = 0, positive = 0;
};

[[nodiscard]] Inertia certain_inertia(MidRadView a);
[[nodiscard]] Inertia certain_inertia(MatrixView<Interval> a);

/// Proves every member of A invertible and encloses every solution of A x = b, or returns nothing.
[[nodiscard]] std::optional<std::vector<Interval>> enclose_solution(MidRadView a, std::span<const Interval> b);
[[nodiscard]] std::optional<std::vector<Interval>> enclose_solution(MatrixView<Interval> a,
                                                                    std::span<const Interval> b);

}  // namespace basin
