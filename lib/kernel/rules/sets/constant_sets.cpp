// Conditions on sets without variables. Each rule rests on bodies within and around the set: clarke/set_bounds.hpp.
#include "clarke/branches.hpp"
#include "clarke/lipschitz.hpp"
#include "clarke/local_model.hpp"
#include "clarke/polytope.hpp"
#include "clarke/set_bounds.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "kernel/rules/sets/fields.hpp"
#include "kernel/rules/sets/rules.hpp"

namespace basin::set_rules {
namespace {

using clarke::Body;
using clarke::Vector;

// Bodies such that the inclusion holds if the first is within the second.
std::pair<Body, Body> sides_of(const Goal& goal, const Step& step) {
  const auto& inclusion = predicate_at<Inclusion>(goal, literal_of(goal, step), Formula::Kind::fails);
  Body small = clarke::bounds_of(inclusion.subset, clarke::many_pieces).outer();
  Body large = clarke::bounds_of(inclusion.superset, clarke::many_pieces)
                   .inner(hints_of(step.numbers("hints"), inclusion.superset));
  clarke::cancel_for_inclusion(goal.graph(), small, large);
  return {std::move(small), std::move(large)};
}

Expr chosen_member(const ConvexSet& set, std::span<const Rational> hints, std::span<const Rational> selection) {
  const auto member = clarke::selected(set.graph(), clarke::bounds_of(set).inner(hints_of(hints, set)), selection);
  require(member.has_value(), "the numbers name no member of the set");
  return clarke::array_of(set.graph(), *member, set.shape());
}

}  // namespace

// The inner body lies within the set whatever the hints are, and the weights are checked exactly.
std::vector<Goal> member_weights(const Goal& goal, const Step& step, Precision /*precision*/) {
  const auto& membership = predicate_at<Membership>(goal, literal_of(goal, step), Formula::Kind::fails);
  require(membership.element.is_constant(), "the element depends on a variable");
  const Body body = clarke::bounds_of(membership.set).inner(hints_of(step.numbers("hints"), membership.set));
  require(clarke::check_weights(goal.graph(), body, clarke::vector_of(membership.element), weights_of(step, 1).front())
              .has_value(),
          "the weights do not give the element");
  return {};
}

// The subdifferential is the hull of limits of gradients, and a null set of points may be left out of those. So if it
// held the element, gradients that nearly reach it would occur near the point, inside a branch and off its roots.
std::vector<Goal> member_nearby(const Goal& goal, const Step& step, Precision /*precision*/) {
  const auto& membership = predicate_at<Membership>(goal, literal_of(goal, step), Formula::Kind::holds);
  const ConvexSet& set = membership.set;
  require(set.kind() == ConvexSet::Kind::clarke && set.is_constant() && membership.element.is_constant(),
          "the set is not a constant subdifferential");
  const ScalarFunction function = set.function();
  const Rational &radius = step.number("radius"), &margin = step.number("margin");
  require(radius.sign() > 0 && margin.sign() > 0, "the radius and the margin must be positive");
  require(clarke::local_model(function, set.point()).has_value(), "the function has no local model");
  const auto branches = clarke::branches_of(function, max_branches);
  require(branches.has_value(), "the branches cannot be listed");

  const Expr direction =
      array_of(goal.graph(), clarke::vector_of(step.numbers("direction", set.shape().size())), set.shape());
  const Expr offset = goal.fresh_variable("offset", set.shape());
  std::vector<Goal> subgoals;
  for (const clarke::Branch& branch : *branches) {
    Formula where = branch.interior;
    for (const Expr node : postorder(branch.body)) {
      if (node.op() != Op::sqrt && node.op() != Op::real_power) continue;
      const Expr base = node.operand();
      if (node.is_constant() || certain_sign(ScalarFunction{function.parameter, base}(set.point())) > 0) continue;
      require(clarke::vanishes_rarely(base, function.parameter), "a root may vanish on an open set");
      where = where && is_positive(base);
    }
    const Expr slope = stack(gradient(branch.body, entries(function.parameter)), set.shape());
    where = where && is_positive(dot(slope - membership.element, direction) + margin);
    subgoals.emplace_back(goal.graph(), is_nonnegative(radius + offset) && is_nonnegative(radius - offset) &&
                                            where.substitute({{function.parameter, set.point() + offset}}));
  }
  return subgoals;
}

// A convex set is the hull of its vertices, and the other is convex.
std::vector<Goal> subset_vertices(const Goal& goal, const Step& step, Precision /*precision*/) {
  const auto [small, large] = sides_of(goal, step);
  const auto corners = clarke::vertices(goal.graph(), small);
  require(corners.has_value(), "the vertices cannot be listed");
  const std::vector<clarke::Weights> weights = weights_of(step, corners->size());
  for (std::size_t k = 0; k < weights.size(); ++k) {
    require(clarke::check_weights(goal.graph(), large, (*corners)[k], weights[k]).has_value(),
            "the weights do not give a vertex");
  }
  return {};
}

// A polytope is the intersection of the half-spaces of its facets and of its affine hull.
std::vector<Goal> subset_facets(const Goal& goal, const Step& step, Precision /*precision*/) {
  const auto [small, large] = sides_of(goal, step);
  const auto normals = clarke::facet_normals(goal.graph(), large);
  require(normals.has_value(), "the facets cannot be listed");
  for (const Vector& normal : *normals) {
    require((support(goal.graph(), large, normal) - support(goal.graph(), small, normal)).known_sign() >= 0,
            "the subset is not shown to stay within a facet");
  }
  return {};
}

// If the inclusion holds, each member of the subset is in the superset.
std::vector<Goal> subset_example(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::size_t literal = literal_of(goal, step);
  const auto& inclusion = predicate_at<Inclusion>(goal, literal, Formula::Kind::holds);
  const Expr member = chosen_member(inclusion.subset, step.numbers("hints"), step.numbers("selection"));
  return {goal.replacing(literal, is_member(member, inclusion.superset))};
}

std::vector<Goal> lipschitz(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Formula& literal = goal.literals()[literal_of(goal, step)];
  const auto* property = literal.predicate_as<LocallyLipschitz>();
  require(property != nullptr && literal.variables().empty(), "the literal is of another kind");
  if (literal.kind() == Formula::Kind::holds) {
    require(clarke::is_shown_singular(property->function, property->point), "no ray shows an infinite slope");
  } else {
    require(clarke::local_model(property->function, property->point).has_value(), "the function has no local model");
  }
  return {};
}

// Each chosen member lies in its set at the values of the variables before it, so its literal holds.
Goal choose_members(const Goal& goal, const Step& step, Point& point, Point& far_corner) {
  const std::vector<std::size_t> literals = step.indices("literals", goal.literals().size());
  const Lists hints = lists_of(step, "hints"), selections = lists_of(step, "selections");
  require(hints.size() == literals.size() && selections.size() == literals.size(), "a member is not chosen");
  Substitution values = assign(goal.variables(), point), chosen;
  for (const std::size_t literal : literals) {
    const auto& membership = predicate_at<Membership>(goal, literal, Formula::Kind::holds);
    require(binds_variable(membership) && values.erase(membership.element) == 1, "the element is not a new variable");
  }
  std::vector<Formula> rest(goal.literals().begin(), goal.literals().end());
  far_corner = point;
  for (std::size_t k = 0; k < literals.size(); ++k) {
    const auto& membership = predicate_at<Membership>(goal, literals[k], Formula::Kind::holds);
    const ConvexSet set = membership.set.with_operands(substitute(membership.set.operands(), values));
    const Expr member = chosen_member(set, hints[k], selections[k]);
    values[membership.element] = chosen[membership.element] = member;
    rest[literals[k]] = Formula();
    for (std::size_t i = 0; i < member.size(); ++i) {
      const Expr coordinate = entries(membership.element)[i], term = entries(member)[i];
      const BigInterval range = enclose(term);
      const std::optional<Rational> lower = range.exact_lower(), upper = range.exact_upper();
      require(range.defined() && lower && upper, "a member has no value, or too large a one");
      point[coordinate] = term.op() == Op::constant ? term.value() : *lower;
      far_corner[coordinate] = term.op() == Op::constant ? term.value() : *upper;
    }
  }
  return {goal.graph(), Formula::all(std::move(rest)).substitute(chosen)};
}

}  // namespace basin::set_rules
