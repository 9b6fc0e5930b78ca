// What the rules for statements about functions share: one predicate of a goal, and the subgoals made for it.
#pragma once

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/function_predicates.hpp"
#include "kernel/rules/functions/rules.hpp"

namespace basin::function_rules {

/// Subgoals depend only on the predicate and its context, so goals that differ elsewhere share them.
class Focus {
 public:
  Focus(const Goal& goal, std::size_t literal);
  Focus(const Goal& goal, const Step& step) : Focus(goal, step.index("literal", goal.literals().size())) {}

  /// Throws Rejected unless the literal is of this kind, with a predicate of this class.
  template <class Property>
  [[nodiscard]] const Property& property(Formula::Kind kind) const {
    require(literal_.kind() == kind && literal_.predicate_as<Property>() != nullptr,
            "the rule does not apply to this literal");
    return *literal_.predicate_as<Property>();
  }

  [[nodiscard]] const Formula& literal() const { return literal_; }
  /// The other literals that bear on the predicate's free variables.
  [[nodiscard]] const Formula& context() const { return context_; }
  /// The context, and last the failure of the predicate.
  [[nodiscard]] const Goal& doubt() const { return doubt_; }
  [[nodiscard]] Graph& graph() const { return doubt_.graph(); }
  [[nodiscard]] bool has_parameters() const { return !literal_.variables().empty(); }

  [[nodiscard]] Expr fresh(const std::string& stem, const Shape& shape = {}) const {
    return doubt_.fresh_variable(stem, shape);
  }
  /// Adds the subgoal that the context and `conditions` have no solution, unless that is plain.
  void exclude(const Formula& conditions, Subgoals& subgoals) const;

  /// Binds the predicate's free variables, and `variable` if there is one, to ranges that hold wherever the context and
  /// `conditions` do.
  template <class T>
  [[nodiscard]] Evaluator<T> on_ranges(const Arithmetic<T>& arithmetic, const Formula& conditions = {},
                                       Expr variable = {}) const;

  /// `formula` at constant values of some variables. Throws Rejected unless its comparisons are defined there.
  [[nodiscard]] Formula defined_instance(const Formula& formula, const Substitution& values) const;

 private:
  Formula literal_, context_;
  Goal doubt_;
};

/// A free point of a function's domain, and a unit direction; for a function of a scalar, the direction is 1.
struct Probe {
  Probe(const Focus& focus, Expr parameter);

  [[nodiscard]] Formula unit_direction() const { return is_zero(sqnorm(direction) - 1); }
  /// The derivatives along the direction of a term in `point`. On a segment that passes no singularity, both are right
  /// but at the finitely many places where a kink is entered or left: while a switch stays 0, so do its derivatives,
  /// and the value given to its sign does not matter.
  [[nodiscard]] Expr slope(Expr term) const;
  [[nodiscard]] Expr curvature(Expr term) const;

  Expr point, direction;
};

/// The conditions under which x, y and their midpoint show that the property does not hold.
[[nodiscard]] Formula violation(const RegionProperty& property, Expr x, Expr y);

/// The region at `probe.point`, without the boundary of the conjuncts in the step's field "strict".
/// A continuous function's convexity or monotonicity there extends to the whole region, given the subgoal added here.
[[nodiscard]] Formula dense_region(const Focus& focus, const RegionProperty& property, const Probe& probe,
                                   const Step& step, Subgoals& subgoals);

/// The direction keeps to the region's affine equations, as that of every segment in the region does.
[[nodiscard]] Formula along_equations(const RegionProperty& property, const Probe& probe);

[[nodiscard]] Expr constant_array(Graph& graph, std::span<const Rational> values, const Shape& shape);
/// The step's field, as a constant of the same shape as `like`.
[[nodiscard]] inline Expr array_field(const Step& step, std::string_view field, Expr like) {
  return constant_array(like.graph(), step.numbers(field, like.size()), like.shape());
}

}  // namespace basin::function_rules
