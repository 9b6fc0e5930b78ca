// Looks for a point of the sphere where an l1 objective is less sharp than claimed.
#pragma once

#include <optional>
#include <vector>

#include "expr/tape.hpp"
#include "kernel/spectral/sphere_claim.hpp"
#include "search/hunt/domain.hpp"

namespace basin::spectral {

/// Follows great circles from the atom, each exactly from kink to kink, and searches over their directions.
class MeridianHunt {
 public:
  MeridianHunt(const Goal& goal, const SphereClaim& claim);

  /// A point off the kinks where floating point finds the claim false. Each call goes on from new starts.
  [[nodiscard]] std::optional<std::vector<double>> run(double operations);

 private:
  struct Meridian {
    std::vector<double> direction;
    double angle = 0;  ///< where the slack is least
    double slack = 0;
  };

  [[nodiscard]] std::vector<double> point_on(const std::vector<double>& direction, double angle) const;
  [[nodiscard]] std::vector<double> descent_of(const Meridian& meridian) const;
  double reach(const std::vector<double>& direction);
  Meridian follow(std::vector<double> direction);
  Meridian improve(Meridian best);

  Matrix<double> rows_;
  std::vector<double> atom_, heights_;
  double slope_ = 0, growth_ = 0, chord_ = 0, sine_ = 0;
  std::optional<Tape> limits_;
  Dice dice_;
  std::size_t starts_ = 0;
  double budget_ = 0;
  Deadline deadline_;
};

}  // namespace basin::spectral
