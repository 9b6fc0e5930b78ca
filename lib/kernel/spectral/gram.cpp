#include "kernel/spectral/gram.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/spectral/symmetric.hpp"

namespace basin::spectral {
namespace {

__extension__ using Wide = __int128;

/// Sums of this many products of two such integers fit in a Wide, together with their errors.
constexpr std::size_t slab_rows = 2048;
constexpr int entry_bits = 56, result_bits = 128;

/// In any rounding mode, a conversion gives one of the two neighbouring doubles.
BigInterval enclosing(Wide lower, Wide upper) {
  return BigInterval::between(std::nextafter(static_cast<double>(lower), -HUGE_VAL),
                              std::nextafter(static_cast<double>(upper), HUGE_VAL), result_bits);
}

/// Each entry is `unit` times its integer plus a number from 0 to `error`.
struct Column {
  std::vector<std::int64_t> integers;
  BigInterval unit;
  Wide error = 0, total = 0;  ///< the last is the sum of the integers' magnitudes

  // Scaling up by a power of two, floor and ceil are exact in any rounding mode.
  explicit Column(const std::vector<Interval>& entries, double largest) {
    const int shift = entry_bits - 1 - std::ilogb(std::max(largest, 0x1p-900));
    std::int64_t widest = 0;
    for (const Interval& entry : entries) {
      integers.push_back(static_cast<std::int64_t>(std::floor(std::ldexp(entry.lower(), shift))));
      widest =
          std::max(widest, static_cast<std::int64_t>(std::ceil(std::ldexp(entry.upper(), shift))) - integers.back());
      total += std::abs(integers.back());
    }
    unit = BigInterval::enclosing(ldexp(Rational(1), -shift), result_bits);
    error = widest + 1;  // the 1 covers a subnormal entry that is read as 0
  }
};

/// The sum of sign * b b' over the rows b that `entry` gives, of which the first `positives` have the sign +1.
/// Nothing if an entry is too large for that.
template <class Entry>
std::optional<Matrix<BigInterval>> signed_gram(std::size_t count, std::size_t size, std::size_t positives,
                                               const Entry& entry, const Deadline& deadline) {
  std::vector<Column> columns;
  Matrix<BigInterval> gram(size, size);
  for (std::size_t j = 0; j < size; ++j) {
    deadline.check();
    std::vector<Interval> entries;
    double largest = 0;
    for (std::size_t i = 0; i < count; ++i) {
      entries.push_back(entry(i, j).to_interval());
      largest = std::max(largest, entries.back().magnitude());
      if (!entries.back().defined() || largest >= 0x1p55) return std::nullopt;
    }
    const Column& own = columns.emplace_back(entries, largest);
    for (std::size_t k = 0; k <= j; ++k) {
      const Column& other = columns[k];
      Wide sum = 0;
      for (std::size_t i = 0; i < positives; ++i) sum += static_cast<Wide>(own.integers[i]) * other.integers[i];
      for (std::size_t i = positives; i < count; ++i) sum -= static_cast<Wide>(own.integers[i]) * other.integers[i];
      const Wide error = own.error * (other.total + other.error * static_cast<Wide>(count)) + other.error * own.total;
      gram(j, k) = gram(k, j) = enclosing(sum - error, sum + error) * own.unit * other.unit;
    }
  }
  return gram;
}

template <class View, class Convert>
Matrix<BigInterval> gram_in_integers(View rows, const std::vector<BigInterval>& weights, const Convert& convert,
                                     const Deadline& deadline) {
  const auto precisely = [&] { return enclose_weighted_gram(rows, std::span(weights)); };
  if (rows.rows() * rows.cols() * rows.cols() < 200'000) return precisely();
  std::vector<std::size_t> order;
  std::vector<BigInterval> roots;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (!weights[i].defined() || (!certainly_nonnegative(weights[i]) && !certainly_nonpositive(weights[i])))
      return precisely();
    if (!certainly_zero(weights[i])) order.push_back(i);
    roots.push_back(sqrt(abs(weights[i])));
  }
  Symmetric<BigInterval> sum(0);
  sum.add(Matrix<BigInterval>(rows.cols(), rows.cols()));
  for (std::size_t start = 0; start < order.size(); start += slab_rows) {
    const auto slab = std::span(order).subspan(start, std::min(slab_rows, order.size() - start));
    const auto negatives = std::stable_partition(slab.begin(), slab.end(),
                                                 [&](std::size_t i) { return certainly_nonnegative(weights[i]); });
    const auto entry = [&](std::size_t i, std::size_t j) { return roots[slab[i]] * convert(rows(slab[i], j)); };
    auto part =
        signed_gram(slab.size(), rows.cols(), static_cast<std::size_t>(negatives - slab.begin()), entry, deadline);
    if (!part) return precisely();
    sum.add(std::move(*part));
  }
  return std::move(sum.dense);
}

}  // namespace

Matrix<BigInterval> gram_of(MatrixView<double> rows, const std::vector<BigInterval>& weights,
                            const Deadline& deadline) {
  return gram_in_integers(
      rows, weights, [](double entry) { return BigInterval::exactly(entry); }, deadline);
}

Matrix<BigInterval> gram_of(MatrixView<BigInterval> rows, const std::vector<BigInterval>& weights,
                            const Deadline& deadline) {
  return gram_in_integers(
      rows, weights, [](const BigInterval& entry) -> const BigInterval& { return entry; }, deadline);
}

}  // namespace basin::spectral
