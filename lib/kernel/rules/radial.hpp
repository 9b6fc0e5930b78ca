// The rule for a point where both sides of a claim meet: it divides the zero out.
#pragma once

#include "kernel/rule.hpp"

namespace basin {

/// `radial`: writes the "moving" coordinates as centre + r u, with r > 0 and u on the surface of the cube [-1, 1]^n,
/// and divides each atom by the power of r that it contains, up to "order". The subgoals are the centre itself, each
/// face of the cube and, if there is a "radius" that limits r, the rest of the goal.
///
/// For each k, the centre's entry "rows"[k] gains "factors"[k] times the anchor "anchors"[k]. Since anchors include the
/// coordinates that do not move, the centre can be a whole subspace, such as x = y.
///
/// With "active" atoms, a Lagrangian joins the atoms: the last one plus the multiples of those that cancel its slope at
/// the centre along the "pivots", which pick from the moving coordinates.
std::vector<Goal> radial_rule(const Goal& goal, const Step& step, Precision precision);

/// 1, pi, the square root of each of the step's "radicands", the irrational constants in the goal's atoms, and the
/// goal's coordinates.
[[nodiscard]] std::vector<Expr> anchors_of(const Goal& goal, const Step& step);

/// The atoms of a `radial` step, divided, before a face is chosen.
struct RadialForm {
  std::vector<Expr> moving, centre;
  Expr r;
  std::vector<Expr> direction;  ///< u
  std::vector<Expr> unknowns;   ///< in [0, 1]: see power_divider.hpp
  std::vector<Atom> atoms;
  std::vector<int> orders;
  bool reached_limit = false;  ///< the last atom might give up a higher power

  [[nodiscard]] Substitution at_centre() const;
};

[[nodiscard]] RadialForm radial_form(const Goal& goal, const Step& step);

/// Whether a variable is the r of some `radial` step, or one of its unknowns.
[[nodiscard]] bool is_radial_distance(Expr variable);
[[nodiscard]] bool is_radial_unknown(Expr variable);

}  // namespace basin
