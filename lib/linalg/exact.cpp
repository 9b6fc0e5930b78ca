#include "linalg/exact.hpp"

#include <algorithm>

#include "linalg/detail/tableau.hpp"

namespace basin {
namespace {

using detail::CommonFractions;
using detail::Tableau;
using detail::to_rational;

/// The rows of [A B].
std::vector<CommonFractions> integer_rows(MatrixView<Rational> a, MatrixView<Rational> b = {}) {
  std::vector<CommonFractions> rows;
  std::vector<Rational> row(a.cols() + b.cols());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = j < a.cols() ? a(i, j) : b(i, j - a.cols());
    rows.emplace_back(row);
  }
  return rows;
}

Tableau tableau_of(const std::vector<CommonFractions>& rows) {
  Matrix<mpz_class> entries(rows.size(), rows.empty() ? 0 : rows.front().numerators.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::copy(rows[i].numerators.begin(), rows[i].numerators.end(), entries.row(i).begin());
  }
  return Tableau(std::move(entries));
}

/// [A B] with pivots in the columns of A, taken from left to right.
struct Echelon {
  enum class Form { triangular, reduced };

  Tableau tableau;
  std::vector<std::optional<std::size_t>> pivot_row;  // by column
  std::vector<bool> has_pivot;                        // by row
  std::size_t rank = 0;

  Echelon(MatrixView<Rational> a, MatrixView<Rational> b, Form form)
      : tableau(tableau_of(integer_rows(a, b))), pivot_row(a.cols()), has_pivot(a.rows()) {
    for (std::size_t j = 0; j < a.cols(); ++j) {
      pivot_row[j] = tableau.sparsest_row(j, has_pivot);
      if (!pivot_row[j]) continue;
      tableau.pivot(*pivot_row[j], j, form == Form::triangular ? has_pivot : std::vector<bool>());
      has_pivot[*pivot_row[j]] = true;
      ++rank;
    }
  }

  /// The combination of the pivot columns that gives `column`.
  [[nodiscard]] std::vector<Rational> coordinates(std::size_t column) const {
    std::vector<Rational> x(pivot_row.size());
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (pivot_row[j]) x[j] = tableau.value(*pivot_row[j], column);
    }
    return x;
  }
};

/// Completes v on the eliminated coordinates so that v' M v equals the Schur complement's form on the others.
Semidefiniteness indefinite_along(std::vector<Rational> v, const Tableau& tableau,
                                  const std::vector<bool>& eliminated) {
  for (std::size_t i = v.size(); i-- > 0;) {
    if (!eliminated[i]) continue;
    for (std::size_t j = i + 1; j < v.size(); ++j) {
      if (!v[j].is_zero()) v[i] -= tableau.value(i, j) * v[j];
    }
  }
  return {false, 0, std::move(v)};
}

}  // namespace

Matrix<Rational> multiply(MatrixView<Rational> a, MatrixView<Rational> b) {
  require_shape(a.cols() == b.rows(), "the shapes of a product do not match");
  const auto rows = integer_rows(a), columns = integer_rows(b.transposed());
  Matrix<Rational> product(a.rows(), b.cols());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < b.cols(); ++j) {
      mpz_class sum;
      for (std::size_t k = 0; k < a.cols(); ++k)
        detail::add_product(sum, rows[i].numerators[k], columns[j].numerators[k]);
      product(i, j) = to_rational(sum) / to_rational(rows[i].denominator * columns[j].denominator);
    }
  }
  return product;
}

std::vector<Rational> multiply(MatrixView<Rational> a, std::span<const Rational> x) {
  return std::move(multiply(a, as_column(x)).data());
}

// Eliminating a positive diagonal entry is a congruence, so M is semidefinite exactly when the Schur complement S is.
// A zero on the diagonal of a semidefinite matrix forces its whole row to zero. The tableau holds S with each row
// multiplied by a positive number, which changes no sign.
Semidefiniteness decide_semidefinite(MatrixView<Rational> m) {
  require_shape(m.rows() == m.cols(), "definiteness needs a square matrix");
  const std::size_t n = m.rows();
  Matrix<Rational> doubled(n, n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) doubled(i, j) = doubled(j, i) = m(i, j) + m(j, i);
  }
  const auto rows = integer_rows(doubled);
  Tableau tableau = tableau_of(rows);
  const auto schur = [&](std::size_t i, std::size_t j) {
    return tableau.value(i, j) / to_rational(rows[i].denominator);
  };
  std::vector<bool> eliminated(n);
  std::vector<Rational> v(n);
  for (std::size_t k = 0; k < n; ++k) {
    if (tableau.sign(k, k) > 0) {
      tableau.pivot(k, k, eliminated);
      eliminated[k] = true;
      continue;
    }
    if (tableau.sign(k, k) < 0) {
      v[k] = 1;
      return indefinite_along(std::move(v), tableau, eliminated);
    }
    for (std::size_t j = k + 1; j < n; ++j) {
      if (tableau.sign(k, j) == 0) continue;
      v[j] = 1;  // the form is then 2 v_k S_kj + S_jj
      v[k] = (floor(abs(schur(j, j) / schur(k, j))) + 1) * -tableau.sign(k, j);
      return indefinite_along(std::move(v), tableau, eliminated);
    }
  }
  return {true, static_cast<std::size_t>(std::count(eliminated.begin(), eliminated.end(), true)), {}};
}

std::size_t rank(MatrixView<Rational> a) { return Echelon(a, {}, Echelon::Form::triangular).rank; }

std::optional<std::vector<Rational>> solve(MatrixView<Rational> a, std::span<const Rational> b) {
  require_shape(a.rows() == b.size(), "the shapes of a linear system do not match");
  const Echelon echelon(a, as_column(b), Echelon::Form::reduced);
  for (std::size_t i = 0; i < a.rows(); ++i) {
    if (!echelon.has_pivot[i] && echelon.tableau.sign(i, a.cols()) != 0) return std::nullopt;
  }
  return echelon.coordinates(a.cols());
}

std::optional<Matrix<Rational>> inverse(MatrixView<Rational> a) {
  require_shape(a.rows() == a.cols(), "an inverse needs a square matrix");
  const std::size_t n = a.rows();
  const Echelon echelon(a, Matrix<Rational>::identity(n), Echelon::Form::reduced);
  if (echelon.rank < n) return std::nullopt;
  Matrix<Rational> result(n, n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) result(i, j) = echelon.tableau.value(*echelon.pivot_row[i], n + j);
  }
  return result;
}

Matrix<Rational> null_space(MatrixView<Rational> a) {
  const Echelon echelon(a, {}, Echelon::Form::reduced);
  std::vector<Rational> entries;
  for (std::size_t free = 0; free < a.cols(); ++free) {
    if (echelon.pivot_row[free]) continue;
    std::vector<Rational> x = echelon.coordinates(free);
    x[free] = -1;
    for (const Rational& entry : x) entries.push_back(-entry);
  }
  return {a.cols() - echelon.rank, a.cols(), std::move(entries)};
}

}  // namespace basin
