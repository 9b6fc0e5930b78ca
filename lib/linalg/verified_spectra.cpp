// The definiteness tests, spectra and linear systems of verified.hpp.
#include <cmath>

#include "linalg/dense.hpp"
#include "linalg/detail/enclosures.hpp"
#include "linalg/detail/error_bounds.hpp"

namespace basin {

using detail::at_least;
using detail::ball;
using detail::is_usable;
using detail::plus_or_minus;
using detail::relative_error;

namespace {

/// Up to this size, plain methods cost nothing worth saving.
constexpr std::size_t small_size = 64;

void require_square(MidRadView a) {
  require_shape(a.rows() == a.cols(), "definiteness and spectra need a square matrix");
}

Interval bound_norm(MatrixView<double> radii) { return detail::bound_nonnegative_norm<Interval>(MidRadView(radii), 3); }

/// The lower triangle of D (A + A') D / 2 for D = diag(scales), each entry rounded once. With scales that are powers
/// of two up to 2^537, underflow adds less than 2^-530 to an entry.
Matrix<double> scaled_symmetric_part(MatrixView<double> a, const std::vector<double>& scales) {
  const NearestRounding rounding;
  Matrix<double> result(a.rows(), a.rows());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      result(i, j) = (a(i, j) * scales[i] * scales[j] + a(j, i) * scales[i] * scales[j]) / 2;
  }
  return result;
}

void mirror_lower_triangle(Matrix<double>& a) {
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j) a(j, i) = a(i, j);
  }
}

Matrix<double> symmetric_part(MatrixView<double> a) {
  Matrix<double> result = scaled_symmetric_part(a, std::vector<double>(a.rows(), 1));
  mirror_lower_triangle(result);
  return result;
}

Interval bound_off_diagonal_norm(MatrixView<double> radii, const std::vector<double>& scales) {
  Matrix<double> scaled = scaled_symmetric_part(radii, scales);
  for (std::size_t i = 0; i < scaled.rows(); ++i) {
    for (std::size_t j = 0; j < i; ++j) scaled(i, j) = at_least(scaled(i, j), 1);
    scaled(i, i) = 0;
  }
  mirror_lower_triangle(scaled);
  return bound_norm(scaled);
}

// Whether M - shift I is positive definite for every member M. Lowering the diagonal and scaling it to near 1 keep that
// question; call the result S. If floating-point Cholesky completes on S - margin I, that matrix is L L' - E with
// |E| <= gamma |L| |L'|, whose norm is at most about gamma trace(S). The margin exceeds this, the rounding of S and the
// norm of the radii together, so x' S x > 0. Without the margin, [[2, 2], [2, 2]] would pass.
bool exceeds(MidRadView a, double shift) {
  const UpwardRounding rounding;
  const std::size_t n = a.rows();
  std::vector<double> scales(n);
  std::vector<Interval> diagonal(n);
  Interval trace;
  for (std::size_t i = 0; i < n; ++i) {
    const Interval entry = ball(a.mid(i, i), a.is_point() ? 0 : a.rad(i, i)) - Interval::exactly(shift);
    if (!is_usable(entry) || !certainly_positive(entry)) return false;
    scales[i] = std::ldexp(1.0, -(std::ilogb(entry.lower()) >> 1));
    diagonal[i] = lower_end(entry) * Interval::exactly(scales[i]) * Interval::exactly(scales[i]);
    trace += diagonal[i];
  }
  Interval margin = Interval::exactly(relative_error(n + 4)) * trace + Interval::exactly(0x1p-400);
  if (!a.is_point()) margin += bound_off_diagonal_norm(a.rad, scales);
  if (!is_usable(margin)) return false;
  Matrix<double> shifted = scaled_symmetric_part(a.mid, scales);
  for (std::size_t i = 0; i < n; ++i) shifted(i, i) = (diagonal[i] - margin).lower();
  return cholesky(shifted).has_value();
}

Eigenpair approximate_least_eigenpair(MatrixView<double> a) {
  const Matrix<double> symmetric = symmetric_part(a);
  if (a.rows() > small_size) {
    const LanczosOptions options{.max_steps = 300, .tolerance = 1e-13};
    Eigenpair pair = extreme_eigenpair(symmetric, Extreme::least, options);
    if (pair.residual <= 1e-9 * std::abs(pair.value)) return pair;
  }
  const SymmetricEigen all = symmetric_eigen(symmetric);
  return {all.values[0], {all.vectors.row(0).begin(), all.vectors.row(0).end()}, 0};
}

Interval rayleigh_quotient(MatrixView<double> a, const std::vector<double>& vector) {
  std::vector<Interval> x;
  x.reserve(vector.size());
  for (const double entry : vector) x.push_back(ball(entry, 0));
  const std::vector<Interval> image = enclose_product(MidRadView(a), x);
  Interval form, length;
  for (std::size_t i = 0; i < x.size(); ++i) {
    form += x[i] * image[i];
    length += square(x[i]);
  }
  return form / length;
}

// No Rayleigh quotient is below the least eigenvalue, and any shift that leaves the matrix definite is.
Interval least_eigenvalue_of_point(MatrixView<double> a) {
  const Eigenpair guess = approximate_least_eigenpair(a);
  const Interval above = rayleigh_quotient(a, guess.vector);
  if (!is_usable(above)) return Interval::undefined();
  double size = std::abs(guess.value);
  for (std::size_t i = 0; i < a.rows(); ++i) size += std::abs(a(i, i) - guess.value);
  double gap = at_least(2 * relative_error(a.rows() + 4) * size, 0);
  for (int attempt = 0; attempt < 24 && std::isfinite(guess.value - gap); ++attempt, gap *= 8) {
    const double shift = guess.value - gap;
    if (exceeds(a, shift)) return Interval::between(shift, above.upper());
  }
  return Interval::between(-detail::infinity, above.upper());
}

}  // namespace

Matrix<double> detail::approximate_eigenvectors(MatrixView<double> a) {
  return symmetric_eigen(symmetric_part(a)).vectors;
}

bool certainly_positive_definite(MidRadView a) {
  require_square(a);
  return exceeds(a, 0);
}

// By Weyl's inequality, no eigenvalue moves further than the norm of the change.
Interval enclose_least_eigenvalue(MidRadView a) {
  require_square(a);
  require_shape(a.rows() > 0, "an eigenvalue needs at least one row");
  const UpwardRounding rounding;
  const Interval least = least_eigenvalue_of_point(a.mid) + plus_or_minus(bound_norm(a.rad));
  if (a.rows() > small_size) return least;
  return intersect(least, detail::gershgorin_least(to_intervals(a).view())).value();
}

Interval enclose_greatest_eigenvalue(MidRadView a) {
  const UpwardRounding rounding;
  const Matrix<double> negated = map_entries(a.mid, [](double x) { return -x; });
  return -enclose_least_eigenvalue(MidRadView(negated, a.rad));
}

Interval enclose_operator_norm(MidRadView a) {
  if (a.mid.empty()) return {};
  const UpwardRounding rounding;
  const MatrixView<double> tall = a.rows() < a.cols() ? a.mid.transposed() : a.mid;
  const std::vector<Interval> ones(tall.rows(), Interval::exactly(1));
  const Interval squared = enclose_greatest_eigenvalue(enclose_weighted_gram(MidRadView(tall), ones).view());
  return max(sqrt(max(squared, Interval())) + plus_or_minus(bound_norm(a.rad)), Interval());
}

Inertia certain_inertia(MidRadView a) {
  require_square(a);
  const UpwardRounding rounding;
  const Matrix<double> basis = detail::approximate_eigenvectors(a.mid);
  return detail::inertia_from_congruent(
      to_intervals(enclose_product(enclose_product(basis, a), basis.view().transposed())));
}

std::optional<std::vector<Interval>> enclose_solution(MidRadView a, std::span<const Interval> b) {
  require_shape(a.rows() == a.cols() && a.rows() == b.size(), "the shapes of a linear system do not match");
  const auto approximate = inverse(a.mid);
  if (!approximate) return std::nullopt;
  const UpwardRounding rounding;
  return detail::krawczyk(MidRadView(*approximate), a, to_intervals(enclose_product(*approximate, a)), b);
}

bool certainly_positive_definite(MatrixView<Interval> a) { return certainly_positive_definite(to_mid_rad(a)); }
Interval enclose_least_eigenvalue(MatrixView<Interval> a) { return enclose_least_eigenvalue(to_mid_rad(a)); }
Interval enclose_greatest_eigenvalue(MatrixView<Interval> a) { return enclose_greatest_eigenvalue(to_mid_rad(a)); }
Interval enclose_operator_norm(MatrixView<Interval> a) { return enclose_operator_norm(to_mid_rad(a)); }
Inertia certain_inertia(MatrixView<Interval> a) { return certain_inertia(to_mid_rad(a)); }

std::optional<std::vector<Interval>> enclose_solution(MatrixView<Interval> a, std::span<const Interval> b) {
  return enclose_solution(to_mid_rad(a), b);
}

}  // namespace basin
