// The heuristics of branch and bound: which multipliers to try on a box, and where to split it.
#pragma once

#include "kernel/cover/cover.hpp"

namespace basin {

class LagrangianAdvisor : public Advisor {
 public:
  /// With `has_signs`, slopes say little about where the error comes from, so boxes are kept close to cubes.
  explicit LagrangianAdvisor(bool has_signs) : max_aspect_(has_signs ? 4 : 256) {}

  [[nodiscard]] Advice advise(const CoverModel& model, Box box, int level,
                              std::span<const Enclosures<Interval>> enclosures) const override;

 private:
  double max_aspect_;
};

}  // namespace basin
