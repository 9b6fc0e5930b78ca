#include "checks/run/logged_step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "language/data_file.hpp"

namespace basin {
namespace {

constexpr double unit = 0x1p-53;
constexpr std::size_t sampled_entries = 20'000;

Interval around(const Interval& value, const Interval& error) { return value + hull(-error, error); }

bool fits_bits(double value, int bits) {
  int exponent = 0;
  const double digits = std::ldexp(std::frexp(value, &exponent), bits);
  return digits == std::floor(digits);
}

}  // namespace

LoggedStep::LoggedStep(std::span<const double> point, std::span<const double> next, std::span<const double> optimum)
    : size_(point.size()) {
  double entry = 0, change = 0;
  for (std::size_t i = 0; i < size_; ++i) {
    entry = std::max(entry, std::max(std::abs(point[i]), std::abs(next[i])));
    change = std::max(change, std::max(std::abs(point[i] - optimum[i]), std::abs(point[i] - next[i])));
  }
  largest_entry = entry;
  is_zero_ = change == 0;
  const double factor = is_zero_ ? 1 : std::ldexp(1, -std::clamp(std::ilogb(change), -1000, 1000));
  double distance2 = 0, motion2 = 0, progress = 0;
  for (std::size_t i = 0; i < size_; ++i) {
    const double h = (point[i] - optimum[i]) * factor, m = (point[i] - next[i]) * factor;
    distance2 += h * h;
    motion2 += m * m;
    progress += h * m;
  }
  scale = factor;
  distance2_ = distance2;
  motion2_ = motion2;
  progress_ = progress;
}

// A computed inner product of n entries is within 2 (n + 1) u |x| |y| of that of the computed vectors, plus what
// underflow loses. Each computed vector is within 2 u of its length, plus the errors of its operands, of the true one.
LoggedStep::Products LoggedStep::enclose(double row_error, double optimum_error) const {
  const auto exactly = Interval::exactly;
  if (!std::isfinite(distance2_ + motion2_ + row_error + optimum_error)) {
    const Interval any = abs(Interval::whole());
    return {any, any, Interval::whole()};
  }
  const Interval drift = exactly(2 * static_cast<double>(size_ + 1) * unit), lost = exactly(is_zero_ ? 0 : 0x1p-900);
  const auto length = [&](double squared) {
    return sqrt(max(around(exactly(squared), exactly(squared) * drift + lost), Interval()));
  };
  const Interval h = length(distance2_), m = length(motion2_), moved = exactly(row_error) * exactly(scale);
  const Interval h_error = exactly(2 * unit) * h + lost + moved + exactly(optimum_error) * exactly(scale);
  const Interval m_error = exactly(2 * unit) * m + lost + moved + moved;
  return {max(around(h, h_error), Interval()), max(around(m, m_error), Interval()),
          around(exactly(progress_), drift * h * m + lost + h_error * m + m_error * (h + h_error))};
}

// A program's own arithmetic adds a few roundings to the last one. Printed digits are rounded once.
LogRounding LogRounding::of(const std::filesystem::path& log) {
  const auto reader = RowReader::open(log);
  bool fits_single = true, is_short = true;
  for (std::size_t seen = 0; seen < sampled_entries && reader->next(); seen += reader->nearest().size()) {
    for (const double value : reader->nearest()) {
      fits_single = fits_single && fits_bits(value, 24);
      is_short = is_short && fits_bits(value, 20);
    }
  }
  const StoredPrecision stored = reader->precision();
  const LogRounding single{8 * 0x1p-24, 0x1p-148, "float32"}, full{8 * unit, 0x1p-1073, "float64"};
  if (stored.kind == StoredPrecision::Kind::float16) return {8 * 0x1p-11, 0x1p-23, "float16"};
  if (stored.kind == StoredPrecision::Kind::float32 || (fits_single && !is_short)) return single;
  // Numbers of one or two digits were typed, not rounded.
  if (stored.kind != StoredPrecision::Kind::decimal || stored.digits > 16 || stored.digits < 3) return full;
  const double arithmetic = stored.digits <= 9 ? single.relative : full.relative;
  return {0.5 * std::pow(10.0, 1 - stored.digits) + arithmetic, 0.5 * std::pow(10.0, -stored.places),
          fmt::format("{} significant digits", stored.digits)};
}

}  // namespace basin
