// One step of a log in doubles: the three inner products that every check is made of, with proved errors.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "number/interval.hpp"

namespace basin {

/// With h = z - zs and m = z - z+, both times `scale`, which keeps the squares of tiny entries from underflow.
class LoggedStep {
 public:
  /// Call it under the default rounding mode.
  LoggedStep(std::span<const double> point, std::span<const double> next, std::span<const double> optimum);

  struct Products {
    Interval distance, motion;  ///< |h| and |m|
    Interval progress;          ///< <m, h>
  };
  /// For all rows within `row_error` of those given, and every optimum within `optimum_error`, in length.
  /// Needs an UpwardRounding in scope.
  [[nodiscard]] Products enclose(double row_error, double optimum_error) const;

  /// A power of two.
  double scale = 1;
  /// The largest magnitude in the two rows, not scaled.
  double largest_entry = 0;

 private:
  std::size_t size_;
  double distance2_ = 0, motion2_ = 0, progress_ = 0;
  bool is_zero_ = false;
};

/// How far the numbers of a log may be from those that exact arithmetic would have given in one step.
struct LogRounding {
  double relative = 0, absolute = 0;
  std::string description;

  /// Judges by the first rows. Throws InputError.
  [[nodiscard]] static LogRounding of(const std::filesystem::path& log);
};

}  // namespace basin
