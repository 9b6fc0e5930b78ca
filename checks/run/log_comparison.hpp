// Compares logged steps with those of the file's own direction, in floats, so that a wrong sign or factor shows.
#pragma once

#include "checks/run/array_function.hpp"
#include "checks/run/method.hpp"

namespace basin {

class LogComparison {
 public:
  /// Compares nothing if the direction depends on a variable that has no value.
  LogComparison(const Document& document, const Claim& claim, const RunOptions& options);

  /// `rounding` bounds the length of a row's error. A costly direction is evaluated at ever fewer steps.
  void compare(std::size_t step, const std::vector<double>& point, const std::vector<double>& next, double rounding,
               LogFindings& findings);

 private:
  Expr next_point_;
  std::optional<ArrayFunction<double>> own_step_;
  double operations_ = 0;
};

}  // namespace basin
