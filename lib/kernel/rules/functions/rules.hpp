// The rules for statements about functions. docs/rules/functions.md gives their fields.
// Each acts on the predicate of the literal that its field "literal" names.
#pragma once

#include "kernel/rule.hpp"

namespace basin::function_rules {

using Subgoals = std::vector<Goal>;

// A property on a region cannot fail.
Subgoals convex_addends(const Goal& goal, const Step& step, Precision precision);
Subgoals dual_norm(const Goal& goal, const Step& step, Precision precision);
Subgoals curvature(const Goal& goal, const Step& step, Precision precision);
Subgoals midpoints(const Goal& goal, const Step& step, Precision precision);
Subgoals convexity_suffices(const Goal& goal, const Step& step, Precision precision);
Subgoals monotone_outer(const Goal& goal, const Step& step, Precision precision);
Subgoals quasiconvex_parts(const Goal& goal, const Step& step, Precision precision);
Subgoals level_curvature(const Goal& goal, const Step& step, Precision precision);
Subgoals valley(const Goal& goal, const Step& step, Precision precision);
Subgoals convex_conditions(const Goal& goal, const Step& step, Precision precision);

/// The body with `value` in place of the scalar `node`, as `monotone_outer` reads it. They are equal where those are.
[[nodiscard]] Expr in_terms_of(Expr body, Expr node, Expr value);

// It cannot hold.
Subgoals segment(const Goal& goal, const Step& step, Precision precision);

// At a point, the first two derivatives decide.
Subgoals definite_hessian(const Goal& goal, const Step& step, Precision precision);
Subgoals second_derivatives(const Goal& goal, const Step& step, Precision precision);
Subgoals downhill(const Goal& goal, const Step& step, Precision precision);

// They do not.
Subgoals neighbourhood(const Goal& goal, const Step& step, Precision precision);
Subgoals leading_form(const Goal& goal, const Step& step, Precision precision);
Subgoals descent_curve(const Goal& goal, const Step& step, Precision precision);
Subgoals kink_multipliers(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin::function_rules
