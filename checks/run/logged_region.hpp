// Whether a row of a log lies in the region, in doubles.
#pragma once

#include "checks/run/array_function.hpp"
#include "checks/run/method.hpp"

namespace basin {

/// Encloses each entry of a row whose doubles are within `misread` of it. Needs an UpwardRounding in scope.
void enclose_row(std::span<const double> row, double misread, std::span<Interval> entries);

/// Of a formula whose expressions are among the outputs of `terms`, after a run.
[[nodiscard]] Truth truth_by(ArrayFunction<Interval>& terms, const Formula& formula);

class LoggedRegion {
 public:
  explicit LoggedRegion(const Method& method);

  /// `distance` is at least that from the optimum. Needs an UpwardRounding in scope.
  [[nodiscard]] Truth contains(std::span<const double> row, double misread, double distance);

 private:
  [[nodiscard]] bool is_well_inside(std::span<const double> row, double misread, double distance) const;

  Formula region_, doubt_;
  ArrayFunction<Interval> terms_;
  /// If the region is made of bounds and balls, it holds every point within these bounds and closer than this to the
  /// optimum.
  bool is_plain_ = false;
  std::vector<double> lower_, upper_;
  double safe_distance_;
};

}  // namespace basin
