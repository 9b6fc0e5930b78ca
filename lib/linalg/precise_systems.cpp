// The inertia and linear systems of precise.hpp. The eliminations here run on points and only propose a change of
// basis.
#include <numeric>

#include "linalg/detail/enclosures.hpp"
#include "linalg/detail/precision.hpp"

namespace basin {

using detail::greatest_precision;
using detail::is_larger;
using detail::is_usable;

namespace {

using Points = Matrix<BigInterval>;

Points centres(MatrixView<BigInterval> a, int bits) {
  return map_entries(a, [bits](const BigInterval& x) { return centre(x.with_bits(bits)); });
}

/// A matrix, and the product of the row operations done on it so far.
struct Elimination {
  Points matrix, operations;

  Elimination(MatrixView<BigInterval> a, int bits)
      : matrix(centres(a, bits)), operations(Points::identity(a.rows(), BigInterval::exactly(1, bits))) {}

  void add_row(std::size_t target, const BigInterval& factor, std::size_t source) {
    for (Points* side : {&matrix, &operations}) {
      for (std::size_t j = 0; j < side->cols(); ++j) {
        (*side)(target, j) = centre((*side)(target, j) + factor * (*side)(source, j));
      }
    }
  }

  void clear(std::size_t row, std::size_t pivot_row, std::size_t column) {
    add_row(row, centre(-matrix(row, column) / matrix(pivot_row, column)), pivot_row);
  }
};

std::vector<std::size_t> all_indices(std::size_t size) {
  std::vector<std::size_t> indices(size);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

template <class Entry>
std::size_t index_of_largest(const std::vector<std::size_t>& indices, const Entry& entry) {
  return *std::max_element(indices.begin(), indices.end(),
                           [&](std::size_t i, std::size_t j) { return is_larger(entry(j), entry(i)); });
}

/// Gauss-Jordan with partial pivoting.
std::optional<Points> approximate_inverse(MatrixView<BigInterval> a, int bits) {
  const std::size_t n = a.rows();
  Elimination state(a, bits);
  std::vector<std::size_t> unused = all_indices(n), pivot_rows;
  for (std::size_t column = 0; column < n; ++column) {
    const std::size_t pivot = index_of_largest(unused, [&](std::size_t i) { return state.matrix(i, column); });
    if (certainly_zero(state.matrix(pivot, column))) return std::nullopt;
    std::erase(unused, pivot_rows.emplace_back(pivot));
    for (std::size_t i = 0; i < n; ++i) {
      if (i != pivot) state.clear(i, pivot, column);
    }
  }
  Points inverse(n, n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j)
      inverse(i, j) = centre(state.operations(pivot_rows[i], j) / state.matrix(pivot_rows[i], i));
  }
  return inverse;
}

/// A V that makes V A V' nearly diagonal, by Lagrange's reduction.
Points diagonalising_basis(MatrixView<BigInterval> a, int bits) {
  Elimination state(a, bits);
  Points& m = state.matrix;
  for (std::vector<std::size_t> unused = all_indices(a.rows()); !unused.empty();) {
    const std::size_t pivot = index_of_largest(unused, [&](std::size_t i) { return m(i, i); });
    const std::size_t partner = index_of_largest(unused, [&](std::size_t i) { return m(i, pivot); });
    if (is_larger(m(partner, pivot), m(pivot, pivot) * BigInterval::exactly(2))) {  // their sum makes a large pivot
      state.add_row(pivot, BigInterval::exactly(1), partner);
      for (const std::size_t i : unused) m(i, pivot) = centre(m(i, pivot) + m(i, partner));
    }
    std::erase(unused, pivot);
    if (certainly_zero(m(pivot, pivot))) continue;
    for (const std::size_t i : unused) state.clear(i, pivot, pivot);
  }
  return state.operations;
}

Inertia inertia_in_basis(MatrixView<BigInterval> a, const Points& basis) {
  return detail::inertia_from_congruent(enclose_product(enclose_product(basis, a), basis.view().transposed()));
}

}  // namespace

// Eigenvectors suit wide entries best; a reduction at full precision separates eigenvalues too small for doubles.
Inertia certain_inertia(MatrixView<BigInterval> a) {
  require_shape(a.rows() == a.cols(), "definiteness and spectra need a square matrix");
  if (!is_usable(a)) return {};
  const int bits = greatest_precision(a);
  const Matrix<double> eigenvectors =
      detail::approximate_eigenvectors(map_entries(a, [](const BigInterval& x) { return x.to_interval().midpoint(); }));
  const Inertia first =
      inertia_in_basis(a, map_entries(eigenvectors, [&](double x) { return detail::big_point(x, bits); }));
  if (first.negative + first.positive == a.rows()) return first;
  const Inertia second = inertia_in_basis(a, diagonalising_basis(a, bits));
  return {std::max(first.negative, second.negative), std::max(first.positive, second.positive)};
}

std::optional<std::vector<BigInterval>> enclose_solution(MatrixView<BigInterval> a, std::span<const BigInterval> b) {
  require_shape(a.rows() == a.cols() && a.rows() == b.size(), "the shapes of a linear system do not match");
  if (!is_usable(a)) return std::nullopt;
  const auto inverse = approximate_inverse(a, greatest_precision(a, as_column(b)));
  if (!inverse) return std::nullopt;
  return detail::krawczyk(inverse->view(), a, enclose_product(*inverse, a), b);
}

}  // namespace basin
