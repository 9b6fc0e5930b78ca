// The semidefinite program behind a sum of squares: find X_b >= 0 and margin > 0 with A(X) + margin * d = target.
//
// There is a row for each monomial. Rows are scaled so that the kernel accepts a residual shorter than the margin.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernel/rules/squares_series.hpp"
#include "linalg/matrix.hpp"

namespace basin::squares {

/// The part m' X m * g of the identity, where m_i = scales[i] * basis[i].
struct GramBlock {
  /// `value` times a product of two basis monomials goes to `row`.
  struct Link {
    std::uint32_t product, row;
    double value;
  };

  std::size_t constraint = 0;  ///< which g
  std::vector<PackedMonomial> basis;
  std::vector<double> scales;
  Matrix<std::uint32_t> products;  ///< numbers the products of the basis
  std::size_t product_count = 0;
  std::vector<Link> links;

  [[nodiscard]] std::size_t size() const { return basis.size(); }
  /// Adds `factor` * A_b(x) to `rows`. Only the symmetric part of x counts.
  void add_image(const Matrix<double>& x, double factor, std::span<double> rows) const;
  [[nodiscard]] Matrix<double> adjoint(std::span<const double> rows) const;
};

struct GramProgram {
  /// The first has g = 1, and d is its image of the identity matrix.
  std::vector<GramBlock> blocks;
  MonomialIndex rows;
  std::vector<double> row_scales;
  std::vector<double> target;  ///< of length 1
  std::vector<double> margin;  ///< d
  double unit = 1;             ///< the slack was multiplied by this
  std::size_t variables = 0;

  /// Reads a dual vector as the moments of one point u, at which the slack is least.
  [[nodiscard]] std::optional<std::vector<double>> point_of(std::span<const double> dual) const;
};

/// The degree that each variable counts for.
using Grading = std::vector<std::size_t>;

/// Asks that `slack` be a sum of squares times `constraints`, the first of which is 1, with no degree above twice
/// `half_degree`. Leaves out the monomials that no solution can use. Nothing if that shows that there is no solution.
[[nodiscard]] std::optional<GramProgram> make_gram_program(const Series<double>& slack,
                                                           std::span<const Series<double>> constraints,
                                                           const Grading& grading, std::size_t half_degree,
                                                           const Deadline& deadline);

/// How many monomials have at most this degree.
[[nodiscard]] double count_monomials(const Grading& grading, std::size_t degree);

[[nodiscard]] double inner_product(std::span<const double> a, std::span<const double> b);
/// y += factor * x.
void add_multiple(double factor, std::span<const double> x, std::span<double> y);

}  // namespace basin::squares
