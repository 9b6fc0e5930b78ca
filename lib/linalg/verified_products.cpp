// The conversions and products of verified.hpp.
#include <algorithm>
#include <cmath>

#include "linalg/dense.hpp"
#include "linalg/detail/enclosures.hpp"
#include "linalg/detail/error_bounds.hpp"
#include "linalg/detail/tasks.hpp"

namespace basin {

using detail::at_least;
using detail::ball;
using detail::for_each_task;
using detail::infinity;
using detail::Pieces;
using detail::relative_error;

Interval detail::ball(double mid, double rad) {
  if (!(std::isfinite(mid) && rad >= 0 && rad < infinity)) return Interval::undefined();
  return Interval::exactly(mid) + Interval::between(-rad, rad);
}

namespace {

/// Up to this many terms, plain interval arithmetic is as quick, and it keeps exact results exact.
constexpr std::size_t few_terms = 4096;

double radius_at(MidRadView a, std::size_t i, std::size_t j) { return a.is_point() ? 0 : a.rad(i, j); }

MidRadView block_of(MidRadView a, std::size_t i, std::size_t j, std::size_t rows, std::size_t cols) {
  return {a.mid.block(i, j, rows, cols), a.is_point() ? a.rad : a.rad.block(i, j, rows, cols)};
}

/// |A|, written to `storage` in A's own order.
MatrixView<double> magnitudes(MatrixView<double> a, double* storage) {
  const MatrixView<double> stored = a.is_transposed() ? a.transposed() : a;
  for (std::size_t i = 0; i < stored.rows(); ++i) {
    for (std::size_t j = 0; j < stored.cols(); ++j) {
      storage[i * stored.cols() + j] = std::abs(stored.data()[i * stored.stride() + j]);
    }
  }
  return {storage, a.rows(), a.cols(), a.is_transposed()};
}

/// Writes an upper bound on factor |mid| + rad. Zeros stay zero, which keeps slow subnormal numbers out of a product.
void bound_spread(MidRadView b, double factor, Matrix<double>& spread) {
  for (std::size_t i = 0; i < b.rows(); ++i) {
    for (std::size_t j = 0; j < b.cols(); ++j) {
      const double mid = b.mid(i, j), rad = radius_at(b, i, j);
      spread(i, j) = mid == 0 && rad == 0 ? 0 : at_least(factor * std::abs(mid) + rad, 2);
    }
  }
}

/// Added to every magnitude in a Gram bound, so that no product of three of them underflows.
constexpr double floor_of_magnitudes = 0x1p-300;

/// Upper bounds on sqrt(sum over k of weight_k (|a_kj| + floor)^2), for weights no smaller than the floor.
std::vector<double> bound_column_norms(MatrixView<double> a, const std::vector<double>& weights) {
  std::vector<double> norms(a.cols());
  for (std::size_t k = 0; k < a.rows(); ++k) {
    const double weight = weights[k];
    for (std::size_t j = 0; j < a.cols(); ++j) {
      const double magnitude = std::abs(a(k, j)) + floor_of_magnitudes;
      norms[j] += weight * (magnitude * magnitude);
    }
  }
  for (double& norm : norms) norm = at_least(std::sqrt(at_least(norm, a.rows() + 4)), 1);
  return norms;
}

// The computed entry (i, j) misses each true one by at most the sum over k of
//   (gamma |w_k| + rad w_k) |a_ki| |a_kj|  +  (|w_k| + rad w_k) (|a_ki| r_kj + r_ki |a_kj| + r_ki r_kj),
// and Cauchy-Schwarz bounds each of the four sums by a product of column norms. That costs no second matrix product,
// but is coarse, so it returns nothing unless the radii are negligible.
std::optional<MidRad> narrow_gram(MidRadView a, std::span<const Interval> weights) {
  constexpr double negligible = 0x1p-28;
  const NearestRounding rounding;
  std::vector<double> middles, errors, sizes;
  double total_error = 0, total_size = 0;
  for (const Interval& weight : weights) {
    if (!detail::is_usable(weight)) return std::nullopt;
    const double mid = middles.emplace_back(weight.midpoint()), rad = weight.radius() + floor_of_magnitudes;
    total_error += errors.emplace_back(at_least(relative_error(a.rows() + 2) * std::abs(mid) + rad, 3));
    total_size += sizes.emplace_back(at_least(std::abs(mid) + rad, 2));
  }
  if (!(total_error <= negligible * total_size)) return std::nullopt;

  const std::size_t n = a.cols();
  const std::vector<double> error = bound_column_norms(a.mid, errors), none(n);
  const std::vector<double> size = a.is_point() ? none : bound_column_norms(a.mid, sizes);
  const std::vector<double> spread = a.is_point() ? none : bound_column_norms(a.rad, sizes);
  for (std::size_t j = 0; j < n; ++j) {
    if (spread[j] > negligible * size[j] + 0x1p-200) return std::nullopt;
  }
  MidRad gram{weighted_gram(a.mid, middles), Matrix<double>(n, n)};
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      gram.rad(i, j) =
          at_least(error[i] * error[j] + (size[i] * spread[j] + spread[i] * size[j]) + spread[i] * spread[j], 4);
    }
  }
  return gram;
}

Matrix<Interval> wide_gram(MidRadView a, std::span<const Interval> weights) {
  const UpwardRounding rounding;
  const std::size_t n = a.cols();
  Matrix<Interval> gram(n, n);
  const Pieces slabs{a.rows(), 1024};
  for (std::size_t slab = 0; slab < slabs.count(); ++slab) {
    const MidRadView rows = block_of(a, slabs.start(slab), 0, slabs.size(slab), n);
    Matrix<Interval> weighted = to_intervals(rows);
    for (std::size_t k = 0; k < rows.rows(); ++k) {
      for (Interval& entry : weighted.row(k)) entry *= weights[slabs.start(slab) + k];
    }
    const MidRad part = enclose_product(rows.transposed(), to_mid_rad(weighted));
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j <= i; ++j) gram(j, i) = gram(i, j) += ball(part.mid(i, j), part.rad(i, j));
    }
  }
  return gram;
}

}  // namespace

MidRad to_mid_rad(MatrixView<Interval> a) {
  const UpwardRounding rounding;
  MidRad result{map_entries(a, [](const Interval& x) { return x.midpoint(); }),
                map_entries(a, [](const Interval& x) { return detail::is_usable(x) ? x.radius() : infinity; })};
  const auto& radii = result.rad.data();
  if (std::all_of(radii.begin(), radii.end(), [](double rad) { return rad == 0; })) result.rad = {};
  return result;
}

Matrix<Interval> to_intervals(MidRadView a) {
  const UpwardRounding rounding;
  Matrix<Interval> result(a.rows(), a.cols());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.cols(); ++j) result(i, j) = ball(a.mid(i, j), radius_at(a, i, j));
  }
  return result;
}

// With k terms in each sum, |A B - fl(mid A mid B)| <= |mid A| (gamma_k |mid B| + rad B) + rad A (|mid B| + rad B).
MidRad enclose_product(MidRadView a, MidRadView b) {
  const NearestRounding rounding;
  Matrix<double> spread(b.rows(), b.cols());
  bound_spread(b, relative_error(a.cols()), spread);
  // Fresh memory costs a quarter of a product, so `mid` serves as scratch until its turn.
  std::vector<double> mid(a.rows() * std::max(a.cols(), b.cols())), rad(a.rows() * b.cols());
  multiply_into(magnitudes(a.mid, mid.data()), spread, rad);
  mid.resize(rad.size());
  mid.shrink_to_fit();
  if (!a.is_point()) {
    bound_spread(b, 1, spread);
    multiply_into(a.rad, spread, mid);
    for (std::size_t i = 0; i < rad.size(); ++i) rad[i] += mid[i];
  }
  multiply_into(a.mid, b.mid, mid);
  for (std::size_t i = 0; i < rad.size(); ++i) {
    rad[i] = std::isfinite(mid[i]) ? at_least(rad[i], a.cols() + 1) : infinity;
    if (rad[i] == infinity) mid[i] = 0;
  }
  return {{a.rows(), b.cols(), std::move(mid)}, {a.rows(), b.cols(), std::move(rad)}};
}

Matrix<Interval> enclose_product(MatrixView<Interval> a, MatrixView<Interval> b) {
  require_shape(a.cols() == b.rows(), "the shapes of a product do not match");
  if (a.rows() * a.cols() * b.cols() > few_terms && b.cols() > 1) {
    return to_intervals(enclose_product(to_mid_rad(a), to_mid_rad(b)));
  }
  const UpwardRounding rounding;
  Matrix<Interval> product(a.rows(), b.cols());
  for (std::size_t i = 0; i < a.rows(); ++i) detail::multiply_row(a, b, i, product);
  return product;
}

std::vector<Interval> enclose_product(MatrixView<Interval> a, std::span<const Interval> x) {
  return std::move(enclose_product(a, as_column(x)).data());
}

std::vector<Interval> enclose_product(MidRadView a, std::span<const Interval> x) {
  require_shape(a.cols() == x.size(), "the shapes of a product do not match");
  if (a.rows() * a.cols() <= few_terms) return enclose_product(to_intervals(a).view(), x);
  const MidRad column = to_mid_rad(as_column(x));
  const bool by_columns = a.mid.is_transposed();  // blocks that fit in the cache, long in the direction of storage
  const Pieces rows{a.rows(), by_columns ? 256U : 32U}, cols{a.cols(), by_columns ? 128U : 1024U};
  std::vector<Interval> product(a.rows());
  for_each_task<UpwardRounding>(rows.count(), a.rows() * a.cols(), [&](std::size_t i) {
    for (std::size_t j = 0; j < cols.count(); ++j) {
      const MidRad part = enclose_product(block_of(a, rows.start(i), cols.start(j), rows.size(i), cols.size(j)),
                                          block_of(column, cols.start(j), 0, cols.size(j), 1));
      for (std::size_t k = 0; k < rows.size(i); ++k) product[rows.start(i) + k] += ball(part.mid(k, 0), part.rad(k, 0));
    }
  });
  return product;
}

Matrix<Interval> enclose_weighted_gram(MidRadView a, std::span<const Interval> weights) {
  require_shape(a.rows() == weights.size(), "a Gram matrix needs one weight per row");
  if (a.rows() * a.cols() * a.cols() <= few_terms) return enclose_weighted_gram(to_intervals(a).view(), weights);
  const auto gram = narrow_gram(a, weights);
  return gram ? to_intervals(*gram) : wide_gram(a, weights);
}

Matrix<Interval> enclose_weighted_gram(MatrixView<Interval> a, std::span<const Interval> weights) {
  require_shape(a.rows() == weights.size(), "a Gram matrix needs one weight per row");
  if (a.rows() * a.cols() * a.cols() > few_terms) return enclose_weighted_gram(to_mid_rad(a), weights);
  const UpwardRounding rounding;
  Matrix<Interval> gram(a.cols(), a.cols());
  for (std::size_t i = 0; i < a.cols(); ++i) detail::add_gram_row(a, weights, i, gram);
  return gram;
}

}  // namespace basin
