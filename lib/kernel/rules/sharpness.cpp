// Each rule shows the inequality that the last literal denies. The reasons stand with the functions that it calls.
#include "kernel/rules/sharpness.hpp"

#include "kernel/spectral/ball_claim.hpp"
#include "kernel/spectral/meridians.hpp"

namespace basin {

using namespace spectral;

std::vector<Goal> sharp_cap_rule(const Goal& goal, const Step& step, Precision precision) {
  const SphereClaim claim = sphere_claim_of(goal, step.numbers("atom"));
  with_arithmetic(precision, [&](const auto& arithmetic) {
    Setting setting(claim.frame(), arithmetic);
    check_absolute_sum(cap_condition(claim, setting), step, arithmetic);
  });
  return {};
}

std::vector<Goal> sharp_cells_rule(const Goal& goal, const Step& step, Precision precision) {
  const SphereClaim claim = sphere_claim_of(goal, step.numbers("atom"));
  const std::size_t cells = step.index("cells", max_meridian_cells + 1);
  const bool is_covered = with_arithmetic(
      precision, [&](const auto& arithmetic) { return cover_meridians(goal, claim, cells, arithmetic); });
  require(is_covered, "a cell is left on which the slope is not shown");
  return {};
}

std::vector<Goal> sharp_ball_rule(const Goal& goal, const Step& step, Precision precision) {
  const BallClaim claim = ball_claim_of(goal);
  with_arithmetic(precision, [&](const auto& arithmetic) {
    Setting setting(claim.frame, arithmetic);
    check_absolute_sum(ball_condition(claim, step.number("threshold"), setting), step, arithmetic);
  });
  return {};
}

}  // namespace basin
