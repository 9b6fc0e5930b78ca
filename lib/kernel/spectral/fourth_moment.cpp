#include "kernel/spectral/fourth_moment.hpp"

#include "kernel/spectral/gram.hpp"
#include "kernel/step.hpp"

namespace basin::spectral {
namespace {

/// Entry (i, j) is <S_i, S_j> = (a_i'a_j)^2 - |a_i|^2 |a_j|^2 / d, for rows that already carry b^(1/4).
template <class T>
Matrix<T> by_pairs_of_rows(const Matrix<T>& rows, const T& dimension, const Deadline& deadline) {
  Matrix<T> matrix = gram_of(rows.view().transposed(), std::vector<T>(rows.cols(), T::exactly(1)), deadline);
  std::vector<T> squares;
  for (std::size_t i = 0; i < matrix.rows(); ++i) squares.push_back(matrix(i, i));
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    const T share = squares[i] / dimension;
    for (std::size_t j = 0; j <= i; ++j) matrix(j, i) = matrix(i, j) = square(matrix(i, j)) - share * squares[j];
  }
  return matrix;
}

/// In an orthonormal basis of the symmetric matrices, a slab of rows at a time.
template <class T>
Matrix<T> by_pairs_of_columns(const Matrix<T>& rows, const std::vector<T>& axis, const T& dimension,
                              const Arithmetic<T>& arithmetic, const Deadline& deadline) {
  constexpr std::size_t slab = 1024;
  const std::size_t size = rows.cols(), pairs = size * (size + 1) / 2;
  const T one = arithmetic.from(1), root_of_two = sqrt(arithmetic.from(2));
  Symmetric<T> sum(0);
  for (std::size_t start = 0; start < rows.rows(); start += slab) {
    deadline.check();
    Matrix<T> features(std::min(slab, rows.rows() - start), pairs);
    for (std::size_t i = 0; i < features.rows(); ++i) {
      const auto row = rows.row(start + i);
      const T share = square(length_of(std::vector<T>(row.begin(), row.end()))) / dimension;
      for (std::size_t j = 0, pair = 0; j < size; ++j) {
        for (std::size_t k = 0; k <= j; ++k) {
          const T entry = axis.empty() ? row[j] * row[k] : row[j] * row[k] + share * axis[j] * axis[k];
          features(i, pair++) = j == k ? entry - share : entry * root_of_two;
        }
      }
    }
    sum.add(gram_of(features.view(), std::vector<T>(features.rows(), one), deadline));
  }
  return std::move(sum.dense);
}

}  // namespace

template <class T>
void subtract_fourth_powers(const Rows<T>& rows, const std::vector<T>& fourth_powers, const T& bound,
                            std::size_t dimension, const Arithmetic<T>& arithmetic, std::vector<T>& weights,
                            Symmetric<T>& form) {
  const T inverse = arithmetic.from(Rational(1) / dimension);
  T constant = (inverse - arithmetic.from(1)) * bound;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const T share = square(rows.lengths()[i]) * inverse;
    weights[i] -= (share + share) * fourth_powers[i];
    constant += square(share) * fourth_powers[i];
  }
  form.add_identity(constant);
}

template <class T>
std::vector<std::vector<T>> moment_groups(const std::vector<T>& fourth_powers, std::size_t width) {
  const auto count = static_cast<std::size_t>(
      std::count_if(fourth_powers.begin(), fourth_powers.end(), [](const T& b) { return !certainly_zero(b); }));
  if (std::min(width * (width + 1) / 2, count) <= max_moment_size) return {fourth_powers};
  if (count > max_moment_groups * max_moment_size) throw TooLarge("there are too many rows for their fourth moments");
  std::vector groups((count - 1) / max_moment_size + 1, std::vector<T>(fourth_powers.size()));
  for (std::size_t i = 0, dealt = 0; i < fourth_powers.size(); ++i) {
    if (!certainly_zero(fourth_powers[i])) groups[dealt++ % groups.size()][i] = fourth_powers[i];
  }
  return groups;
}

template <class T>
Matrix<T> moment_matrix(const Rows<T>& rows, const std::vector<T>& fourth_powers, const std::vector<T>& axis,
                        const Arithmetic<T>& arithmetic) {
  const std::size_t size = rows.width(), pairs = size * (size + 1) / 2;
  const auto count = static_cast<std::size_t>(
      std::count_if(fourth_powers.begin(), fourth_powers.end(), [](const T& b) { return !certainly_zero(b); }));
  require(count != 0, "no row has a fourth power");
  std::vector<T> entries;
  for (std::size_t i = 0; i < fourth_powers.size(); ++i) {
    if (certainly_zero(fourth_powers[i])) continue;
    const T factor = sqrt(sqrt(fourth_powers[i]));
    for (const T& entry : rows.row(i)) entries.push_back(factor * entry);
  }
  const Matrix<T> scaled(count, size, std::move(entries));
  const T dimension = arithmetic.from(size - (axis.empty() ? 0 : 1));
  return count < pairs ? by_pairs_of_rows(scaled, dimension, rows.deadline())
                       : by_pairs_of_columns(scaled, axis, dimension, arithmetic, rows.deadline());
}

template <class T>
void check_fourth_moment(const Rows<T>& rows, const std::vector<T>& fourth_powers, const std::vector<T>& axis,
                         const Rational& bound, const Arithmetic<T>& arithmetic) {
  const std::vector<std::vector<T>> groups = moment_groups(fourth_powers, rows.width());
  for (const std::vector<T>& group : groups) {
    Matrix<T> moments = moment_matrix(rows, group, axis, arithmetic);
    Symmetric<T> form(moments.rows());
    form.add(std::move(moments));
    form.negate();
    form.add_identity(arithmetic.from(bound / groups.size()));
    require(std::move(form).certainly_semidefinite(), "the quartic bound is not shown");
  }
}

template void subtract_fourth_powers(const Rows<Interval>&, const std::vector<Interval>&, const Interval&, std::size_t,
                                     const Arithmetic<Interval>&, std::vector<Interval>&, Symmetric<Interval>&);
template void subtract_fourth_powers(const Rows<BigInterval>&, const std::vector<BigInterval>&, const BigInterval&,
                                     std::size_t, const Arithmetic<BigInterval>&, std::vector<BigInterval>&,
                                     Symmetric<BigInterval>&);
template std::vector<std::vector<Interval>> moment_groups(const std::vector<Interval>&, std::size_t);
template Matrix<Interval> moment_matrix(const Rows<Interval>&, const std::vector<Interval>&,
                                        const std::vector<Interval>&, const Arithmetic<Interval>&);
template void check_fourth_moment(const Rows<Interval>&, const std::vector<Interval>&, const std::vector<Interval>&,
                                  const Rational&, const Arithmetic<Interval>&);
template void check_fourth_moment(const Rows<BigInterval>&, const std::vector<BigInterval>&,
                                  const std::vector<BigInterval>&, const Rational&, const Arithmetic<BigInterval>&);

}  // namespace basin::spectral
