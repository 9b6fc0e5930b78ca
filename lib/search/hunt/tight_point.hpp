// Recognises the exact point behind an approximate one at which a claim is tight.
#pragma once

#include <optional>
#include <vector>

#include "search/hunt/climb.hpp"
#include "search/hunt/hunt.hpp"

namespace basin {

class TightPointFinder {
 public:
  /// The climber must have a target, and outlive this.
  TightPointFinder(const Goal& goal, Climber& climber);

  /// Points that the goal names, such as the x of z - x.
  [[nodiscard]] std::vector<TightPoint> named() const;
  /// Simple points near this one, simplest first, at which the target is about zero in doubles.
  [[nodiscard]] std::vector<TightPoint> near(const std::vector<double>& point, double typical_height) const;

  enum class Finding { nothing, tight, solution };
  /// At high precision. A `solution` has a positive target, however slightly.
  [[nodiscard]] Finding inspect(const TightPoint& point) const;

  [[nodiscard]] static std::vector<double> in_doubles(const TightPoint& point);
  /// Exact where the point is rational, and otherwise to `bits`.
  [[nodiscard]] static Point in_rationals(const TightPoint& point, int bits);

 private:
  Goal goal_;
  Climber* climber_;
  std::vector<std::vector<Expr>> names_;  // for each coordinate
  bool has_angles_ = false;
};

}  // namespace basin
