// The rule for a point where both sides of a claim meet: it divides the zero out.
#pragma once

#include "kernel/rule.hpp"

namespace basin {

/// `radial`: writes the "moving" coordinates as centre + r u, with r > 0 and u on the surface of the cube [-1, 1]^n,
/// and divides each atom by the power of r that it contains, up to "order". The subgoals are the centre itself, each
/// face of the cube and, if there is a "radius" that limits r, the rest of the goal.
///
/// The centre is "offsets" plus "factors" times the "anchors", which pick from `anchors_of(goal)`.
std::vector<Goal> radial_rule(const Goal& goal, const Step& step, Precision precision);

/// Zero, pi, then the irrational constants in the goal's atoms.
[[nodiscard]] std::vector<Expr> anchors_of(const Goal& goal);

/// The atoms of a `radial` step, divided, before a face is chosen.
struct RadialForm {
  std::vector<Expr> moving, centre;
  Expr r;
  std::vector<Expr> direction;  ///< u
  std::vector<Expr> unknowns;   ///< in [0, 1]: see series.hpp
  std::vector<Atom> atoms;
  std::vector<int> orders;
  bool reached_limit = false;  ///< the last atom might give up a higher power
};

[[nodiscard]] RadialForm radial_form(const Goal& goal, const Step& step);

/// Whether a variable is the r of some `radial` step, or one of its unknowns.
[[nodiscard]] bool is_radial_distance(Expr variable);
[[nodiscard]] bool is_radial_unknown(Expr variable);

}  // namespace basin
