// Estimates, in floating point, the greatest value of one part of a separable sum.
#pragma once

#include <vector>

#include "kernel/rules/structure/separable.hpp"

namespace basin {

struct Peak {
  /// Infinite if the part seems unbounded, or if no point that was tried meets the constraints.
  double value = 0;
  std::vector<double> point;
};

/// Samples a part once, and then answers for its first share plus any multiple of its second.
class PeakFinder {
 public:
  PeakFinder(const Separation::Part& part, std::size_t samples);

  [[nodiscard]] double best_sample(double multiplier) const;
  /// Climbs from the best samples.
  [[nodiscard]] Peak peak(double multiplier) const;

 private:
  struct Sample {
    std::vector<double> point;
    double first = 0, second = 0;
  };

  [[nodiscard]] Sample evaluate(std::vector<double> point) const;

  struct Program;
  std::shared_ptr<Program> program_;
  std::vector<Sample> samples_;
};

}  // namespace basin
