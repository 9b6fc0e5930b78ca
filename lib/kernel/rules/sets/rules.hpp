// The rules for conditions on convex sets. The field "literal" picks the condition. See docs/rules/sets.md.
#pragma once

#include <vector>

#include "kernel/rule.hpp"

namespace basin::set_rules {

// Conditions without variables.

/// A non-membership is false, by convex weights.
std::vector<Goal> member_weights(const Goal& goal, const Step& step, Precision precision);
/// A membership is false, by a separating "direction". With "nearby", subgoals say that no gradient reaches as far.
std::vector<Goal> member_direction(const Goal& goal, const Step& step, Precision precision);
/// The same for a subdifferential: subgoals say that within "radius", gradients fall short by more than "margin".
std::vector<Goal> member_nearby(const Goal& goal, const Step& step, Precision precision);
/// A non-inclusion is false, by weights for each vertex of the subset.
std::vector<Goal> subset_vertices(const Goal& goal, const Step& step, Precision precision);
/// A non-inclusion is false, by the support at each facet of the superset.
std::vector<Goal> subset_facets(const Goal& goal, const Step& step, Precision precision);
/// An inclusion gives way to the membership of one chosen member of the subset.
std::vector<Goal> subset_example(const Goal& goal, const Step& step, Precision precision);
/// That a function is locally Lipschitz, or that it is not, is false.
std::vector<Goal> lipschitz(const Goal& goal, const Step& step, Precision precision);

// Conditions with variables.

/// Membership in a constant set, or its negation, gives way to comparisons.
std::vector<Goal> member_inequalities(const Goal& goal, const Step& step, Precision precision);
/// A variable in a constant polytope is put at each vertex in turn.
std::vector<Goal> member_corners(const Goal& goal, const Step& step, Precision precision);
/// A variable in a moving set is the gradient of each branch in turn: see `clarke::extremes_of`.
std::vector<Goal> member_branches(const Goal& goal, const Step& step, Precision precision);
/// A member is written with a multiplier for each kink: see `Elimination`.
std::vector<Goal> member_multipliers(const Goal& goal, const Step& step, Precision precision);
/// A non-membership gives way to a direction in which the element passes the set.
std::vector<Goal> member_support(const Goal& goal, const Step& step, Precision precision);
/// A non-inclusion gives way to a new variable that is in one set and not in the other.
std::vector<Goal> subset_member(const Goal& goal, const Step& step, Precision precision);
/// The set's variables have the given "values", or they do not.
std::vector<Goal> isolate(const Goal& goal, const Step& step, Precision precision);
/// A subgradient of a convex function plus a smooth one gives way to the inequality of convexity, toward the point of
/// the membership "partner" or toward the goal's variable "toward". With a "modulus", a first subgoal shows the
/// convexity, on the box from "lower" to "upper" or everywhere; otherwise it must be plain from how the function is
/// written.
std::vector<Goal> monotone(const Goal& goal, const Step& step, Precision precision);

/// Where the last literal is affine in u, and has it as -"scale" * dot(u, d), puts the bound that convexity gives in
/// its place. Drops the membership.
std::vector<Goal> member_pairing(const Goal& goal, const Step& step, Precision precision);

/// The term that `monotone` shows to be nonnegative.
[[nodiscard]] Expr convexity_gap(const Goal& goal, const Step& step);

/// The most cases that `member_branches` and `member_nearby` make.
inline constexpr std::size_t max_branches = 256;

/// The field "hull" of `member_multipliers`: how members that are only combinations of gradients are accounted for.
enum class Hull { unneeded, by_entry, by_copies };

/// What `member_multipliers` does. In its first subgoal, and with "apart" in its second, `members` stand for the
/// element.
struct Elimination {
  std::vector<Goal> subgoals;
  std::vector<Expr> members;
};
[[nodiscard]] Elimination eliminate_member(const Goal& goal, const Step& step);

/// For a witness step with the field "branch": a goal on the same variables whose solutions solve this one, in which
/// the membership "literal" is an equation with the gradient of that branch. Otherwise the goal itself.
[[nodiscard]] Goal on_branch(const Goal& goal, const Step& step);

/// For the witness step `member`, in which the variables of the memberships "literals" are chosen members of their sets
/// and may be irrational. Returns the other conditions, with those variables replaced, and encloses them between
/// `point`, which gives the other variables, and `far_corner`.
[[nodiscard]] Goal choose_members(const Goal& goal, const Step& step, Point& point, Point& far_corner);

}  // namespace basin::set_rules
