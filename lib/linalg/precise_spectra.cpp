// The definiteness test and extreme eigenvalues of precise.hpp, by Cholesky on integers.
#include "linalg/detail/enclosures.hpp"
#include "linalg/detail/integers.hpp"
#include "linalg/detail/precision.hpp"
#include "linalg/detail/word_cholesky.hpp"

namespace basin {

using detail::greatest_precision;
using detail::is_usable;
using detail::plus_or_minus;

namespace {

constexpr int guard_bits = 32;

void require_square(MatrixView<BigInterval> a) {
  require_shape(a.rows() == a.cols(), "definiteness and spectra need a square matrix");
}

/// Within one of the base-2 logarithm of a finite x's magnitude.
int binary_exponent(const BigInterval& x) {
  const Rational size = abs(x).exact_upper().value();
  return static_cast<int>(size.numerator().bit_size()) - static_cast<int>(size.denominator().bit_size());
}

BigInterval power_of_two(int exponent, int bits) { return pow(BigInterval::exactly(2, bits), exponent); }

Matrix<BigInterval> symmetric_part(MatrixView<BigInterval> a, int bits) {
  const BigInterval half = BigInterval::exactly(0.5, bits);
  Matrix<BigInterval> result(a.rows(), a.rows());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) result(i, j) = result(j, i) = a(i, j) * half + a(j, i) * half;
  }
  return result;
}

BigInterval bound_distance(const Matrix<BigInterval>& a, const Matrix<BigInterval>& points) {
  Matrix<BigInterval> radii(a.rows(), a.cols());
  for (std::size_t i = 0; i < a.data().size(); ++i) radii.data()[i] = upper_end(abs(a.data()[i] - points.data()[i]));
  return detail::bound_nonnegative_norm<BigInterval>(radii.view(), 6);
}

/// A symmetric matrix of integers that stands for a symmetric interval matrix with finite entries of order 1.
class IntegerMatrix {
 public:
  IntegerMatrix(const Matrix<BigInterval>& a, int bits) : bits_(bits) {
    entries_ = map_entries(a, [&](const BigInterval& x) { return to_units(centre(x)); });
    distance_ = bound_distance(a, map_entries(entries_, [&](const mpz_class& x) { return from_units(x); }));
  }

  /// Bounds the norm of the difference from any member.
  [[nodiscard]] const BigInterval& distance() const { return distance_; }

  /// Rounds down. A unit is 2^(-2 bits), so that the factor keeps `bits` places.
  [[nodiscard]] mpz_class to_units(const BigInterval& x) const {
    return detail::numerator_of(floor(ldexp(x.exact_lower().value(), 2 * bits_)));
  }
  [[nodiscard]] BigInterval from_units(const mpz_class& x) const {
    return BigInterval::enclosing(ldexp(detail::to_rational(x), -2 * bits_), bits_);
  }

  /// If true, the least eigenvalue is at least shift - slack(shift). If false, it is at most shift + slack(shift).
  // Integer division and square root leave M - shift I = L L' + E exactly, where E holds their remainders. If a pivot
  // is not positive, a leading block is E, plus a singular L L', plus that pivot in its last place.
  [[nodiscard]] bool factors_above(const mpz_class& shift) const {
    const std::size_t n = entries_.rows();
    Matrix<mpz_class> factor(n, n);
    mpz_class rest;
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        rest = entries_(i, j);
        for (std::size_t k = 0; k < j; ++k) detail::subtract_product(rest, factor(i, k), factor(j, k));
        if (j < i) factor(i, j) = rest / factor(j, j);
      }
      if (rest <= shift) return false;
      factor(i, i) = sqrt(rest - shift);
    }
    return true;
  }

  /// Bounds the norm of E for this shift and all greater ones: no remainder exceeds twice a diagonal entry of L.
  [[nodiscard]] mpz_class slack(const mpz_class& shift) const {
    mpz_class largest;
    for (std::size_t i = 0; i < entries_.rows(); ++i) largest = std::max<mpz_class>(largest, entries_(i, i) - shift);
    return 2 * (sqrt(largest) + 1) * entries_.rows();
  }

 private:
  int bits_;
  Matrix<mpz_class> entries_;
  BigInterval distance_;
};

/// For entries below 2 in magnitude, so that the eigenvalues are within 2 n of zero.
BigInterval bisect_least_eigenvalue(const Matrix<BigInterval>& a, int bits) {
  const IntegerMatrix matrix(a, bits);
  mpz_class above = matrix.to_units(BigInterval::exactly(4)) * a.rows(), below = -above;
  const mpz_class slack = matrix.slack(below);
  while (above - below > slack) {
    const mpz_class middle = (above + below) / 2;
    (matrix.factors_above(middle) ? below : above) = middle;
  }
  return hull(matrix.from_units(below - slack), matrix.from_units(above + slack)) + plus_or_minus(matrix.distance());
}

}  // namespace

// Lowering the diagonal and scaling it to near 1 keep the question. The shift then covers the distance to any member
// and the remainders of the factorization, with a unit to spare.
bool certainly_positive_definite(MatrixView<BigInterval> a) {
  require_square(a);
  if (!is_usable(a)) return false;
  if (detail::is_definite_in_words(a)) return true;
  const int bits = greatest_precision(a) + guard_bits;
  Matrix<BigInterval> scaled = symmetric_part(a, bits);
  std::vector<BigInterval> scales;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    scaled(i, i) = lower_end(scaled(i, i));
    if (!certainly_positive(scaled(i, i)) || !scaled(i, i).exact_upper()) return false;
    scales.push_back(power_of_two(-(binary_exponent(scaled(i, i)) >> 1), bits));
  }
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.rows(); ++j) {
      scaled(i, j) *= scales[i] * scales[j];
      if (!is_subset(scaled(i, j), BigInterval::between(-8, 8))) return false;  // it would outweigh the diagonal
    }
  }
  const IntegerMatrix matrix(scaled, bits);
  if (!is_usable(matrix.distance())) return false;
  return matrix.factors_above(-matrix.to_units(-matrix.distance()) + matrix.slack(0) + 1);
}

BigInterval enclose_least_eigenvalue(MatrixView<BigInterval> a) {
  require_square(a);
  require_shape(a.rows() > 0, "an eigenvalue needs at least one row");
  const int precision = greatest_precision(a), bits = precision + guard_bits;
  if (!is_usable(a)) return BigInterval::undefined(precision);
  Matrix<BigInterval> scaled = symmetric_part(a, bits);
  const BigInterval discs = detail::gershgorin_least(scaled.view());
  BigInterval largest;
  for (const BigInterval& entry : scaled.data()) largest = max(largest, abs(entry));
  if (!largest.exact_upper()) return discs.with_bits(precision);
  const BigInterval unit = power_of_two(binary_exponent(largest), bits);
  for (BigInterval& entry : scaled.data()) entry = entry / unit;
  return intersect(bisect_least_eigenvalue(scaled, bits) * unit, discs).value().with_bits(precision);
}

BigInterval enclose_greatest_eigenvalue(MatrixView<BigInterval> a) {
  return -enclose_least_eigenvalue(map_entries(a, [](const BigInterval& x) { return -x; }));
}

BigInterval enclose_operator_norm(MatrixView<BigInterval> a) {
  const int bits = greatest_precision(a);
  if (!is_usable(a)) return BigInterval::undefined(bits);
  if (a.empty()) return {};
  const Matrix<BigInterval> tall = detail::with_bits(a.rows() < a.cols() ? a.transposed() : a, bits);
  const Matrix<BigInterval> middle = map_entries(tall, [](const BigInterval& x) { return centre(x); });
  const std::vector<BigInterval> ones(tall.rows(), BigInterval::exactly(1));
  const BigInterval squared = enclose_greatest_eigenvalue(enclose_weighted_gram(middle, ones));
  return max(sqrt(max(squared, BigInterval())) + plus_or_minus(bound_distance(tall, middle)), BigInterval());
}

}  // namespace basin
