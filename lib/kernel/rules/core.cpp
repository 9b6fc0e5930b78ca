#include "kernel/rules/core.hpp"

#include "expr/build.hpp"
#include "kernel/spectral/frame.hpp"

namespace basin {

// The distance from a point that is defined is either at most the radius, or more. The ball comes first, which makes it
// the region that other rules read.
std::vector<Goal> core_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  require(!goal.literals().empty() && spectral::is_scalar_inequality(goal.literals().back()),
          "the last literal is not a scalar inequality");
  const std::vector<spectral::Frame> frames = spectral::frames_of(goal, goal.literals().back().term());
  const spectral::Region& region = frames[step.index("frame", frames.size())].moving;
  require(region.anchor.is_constant() && enclose(sqnorm(region.anchor), 64).defined(), "the anchor may be undefined");
  const Expr room = square(step.number("radius")) - sqnorm(region.variable - region.anchor);
  return {Goal(goal.graph(), is_nonnegative(room) && goal.formula()),
          Goal(goal.graph(), is_positive(-room) && goal.formula())};
}

}  // namespace basin
