// Rules for convexity with a modulus, for smoothness, and for the counterexamples to any property on a region.
#include "expr/derivative.hpp"
#include "expr/singularities.hpp"
#include "kernel/rules/functions/composition.hpp"

namespace basin::function_rules {
namespace {

using Type = RegionProperty::Type;

constexpr std::size_t max_kinks_one_by_one = 64, max_size_for_pivots = 8;

/// How f changes with the value of a kink. Powers of abs and relu are left out, since they have no corner.
Expr weight_of(const Focus& focus, Expr body, Expr kink) {
  const Expr change = focus.fresh("change", kink.shape());
  const bool vanishes_there = kink.op() == Op::abs || kink.operand(1).is(0);
  const Expr changed = rewrite({&body, 1}, [&](Expr original, Expr rebuilt) {
                         if (vanishes_there && original.op() == Op::power && original.operand() == kink) {
                           return original;
                         }
                         return original == kink ? kink + change : rebuilt;
                       }).front();
  return substitute(gradient(changed, change), {{change, focus.graph().constant(0, kink.shape())}});
}

/// An array that agrees with the weight at each entry where the kink is reached, and is often plainly 0.
Expr weight_at_corners(Expr kink, Expr weight) {
  const std::vector<Expr> between = dependent_nodes(weight, kink);
  const auto is_entrywise = [&](Expr node) { return is_elementwise(node.op()) && node.shape() == kink.shape(); };
  if (!std::all_of(between.begin(), between.end(), is_entrywise)) return weight;
  const Expr there = substitute(weight, {{kink, kink.op() == Op::abs ? kink.graph().constant(0) : kink.operand(1)}});
  return there.op() == Op::constant ? there : weight;  // anything else might have no value at the other entries
}

/// The conditions under which a kink is reached with a weight that is negative or, if `relation` says so, nonzero.
std::vector<Formula> bad_corners(Expr kink, Expr weight, Relation relation) {
  if (weight.op() == Op::constant && !satisfies(-weight.value().sign(), relation)) return {};
  if (kink.size() > max_kinks_one_by_one) {
    return {!is_nonzero(switch_of(kink)) && Formula::some_entry(-weight_at_corners(kink, weight), relation)};
  }
  std::vector<Formula> conditions;
  for (std::size_t i = 0; i < kink.size(); ++i) {
    Formula condition = is_zero(entries(switch_of(kink))[i]);
    // Each value that the kink has there may be put in its place, which often makes the weight vanish.
    const Expr node = kink.op() == Op::abs ? split_factor(entries(kink)[i]).rest : entries(kink)[i];
    for (const Expr operand : kink.operands()) {
      const Expr value = kink.op() == Op::abs ? kink.graph().constant(0) : entries(operand)[i % operand.size()];
      const Expr there = node.is_constant() ? entries(weight)[i] : substitute(entries(weight)[i], {{node, value}});
      condition = condition && Formula::every_entry(-there, relation);
    }
    conditions.push_back(condition);
  }
  return conditions;
}

/// The curvature of log(sum(exp(v))) along w is a variance of the entries of w, so from 0 to sqnorm(w) / 2. For affine
/// v, this replaces each such addend by a quadratic that bounds the curvature from the given side.
Expr with_softmax_bounded(const ScalarFunction& f, int side) {
  std::vector<Expr> addends;
  for (const auto& [factor, rest] : addends_of(f.body)) {
    const bool matches =
        rest.op() == Op::log && rest.operand().op() == Op::sum && rest.operand().operand().op() == Op::exp;
    const Expr v = matches ? rest.operand().operand().operand() : Expr();
    if (!matches || !is_affine(v, f.parameter)) {
      addends.push_back(factor * rest);
    } else if (factor.sign() == side) {
      addends.push_back(factor / 4 * sqnorm(v));
    }
  }
  return sum(f.body.graph(), addends);
}

/// A quadratic form in the direction is positive if the pivots of its matrix are. Each is defined once those before it
/// are positive.
void exclude_small_pivots(const Focus& focus, Expr form, Expr direction, const Formula& region, Subgoals& subgoals) {
  require(direction.size() > 1 && direction.size() <= max_size_for_pivots, "pivots are for a few variables");
  std::vector<std::vector<Expr>> rows;
  for (const Expr slope : gradient(term_of(form), entries(direction)))
    rows.push_back(gradient(slope / 2, entries(direction)));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    focus.exclude(region && is_nonnegative(-rows[k][k]), subgoals);
    for (std::size_t i = k + 1; i < rows.size(); ++i) {
      const Expr multiplier = rows[k][i] / rows[k][k];
      for (std::size_t j = i; j < rows.size(); ++j) rows[i][j] = rows[i][j] - multiplier * rows[k][j];
    }
  }
}

}  // namespace

// A sum of convex functions is convex, so addends that are convex by composition may be left out.
Subgoals convex_addends(const Goal& goal, const Step& step, Precision precision) {
  const Focus focus(goal, step);
  const auto& property = focus.property<RegionProperty>(Formula::Kind::fails);
  require(property.type == Type::convex, "the rule is for convexity");
  std::vector<Expr> kept, dropped;
  for (const auto& [factor, rest] : addends_of(property.function.body)) kept.push_back(factor * rest);
  for (const std::size_t which : step.indices("addends", kept.size())) {
    dropped.push_back(std::exchange(kept[which], goal.graph().constant(0)));
  }
  for (const bool convex : convex_by_composition(focus, property, dropped, precision)) {
    require(convex, "an addend is not convex by composition");
  }
  const ScalarFunction rest{property.function.parameter, sum(goal.graph(), kept)};
  Subgoals subgoals;
  focus.exclude(!has_property(Type::convex, rest, property.region, property.modulus), subgoals);
  return subgoals;
}

// norm(v) is the greatest dot(w, v) over the unit ball, and a maximum of convex functions is convex.
Subgoals dual_norm(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const auto& property = focus.property<RegionProperty>(Formula::Kind::fails);
  require(property.type == Type::convex, "the rule is for convexity");
  const std::vector<Addend> addends = addends_of(property.function.body);
  const auto& [factor, norm] = addends.at(step.index("addend", addends.size()));
  const Expr squares = norm.op() == Op::sqrt && norm.operand().op() == Op::sum ? norm.operand().operand() : Expr();
  require(factor.sign() > 0 && squares && squares.op() == Op::power && squares.index() == 2,
          "the addend is not a positive multiple of a norm");
  const Expr w = focus.fresh("dual", squares.shape());
  std::vector<Expr> parts;
  for (const Addend& addend : addends)
    parts.push_back(addend.factor * (addend.rest == norm ? dot(w, squares.operand()) : addend.rest));
  const ScalarFunction minorant{property.function.parameter, sum(goal.graph(), parts)};
  Subgoals subgoals;
  focus.exclude(
      is_nonnegative(1 - sqnorm(w)) && !has_property(Type::convex, minorant, property.region, property.modulus),
      subgoals);
  return subgoals;
}

// On a segment that passes no singularity, f is analytic between finitely many corners. At a corner its slope jumps by
// a nonnegative amount for each kink reached, times the weight of that kink. So f is convex if no weight is negative
// and the curvature is at least the modulus. If every weight is zero f has a continuous gradient, and its Lipschitz
// constant is bounded by the curvatures, because the Hessian of each piece is symmetric.
Subgoals curvature(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const auto& property = focus.property<RegionProperty>(Formula::Kind::fails);
  const bool smooth = property.type == Type::smooth;
  require(property.type == Type::convex || (smooth && step.numbers("strict").empty()),
          "the rule is for convexity, or for smoothness on the whole region");
  require(!may_jump(property.function), "the function may be discontinuous");
  const Probe probe(focus, property.function.parameter);
  const ScalarFunction f{probe.point, property.function(probe.point)};

  Subgoals subgoals;
  const Formula region = dense_region(focus, property, probe, step, subgoals);
  for (const Formula& singular : singularities_of(f)) focus.exclude(region && singular, subgoals);
  for (const Expr kink : kinks_of(f)) {
    const Relation bad = smooth ? Relation::nonzero : Relation::positive;
    for (const Formula& corner : bad_corners(kink, weight_of(focus, f.body, kink), bad)) {
      focus.exclude(region && corner, subgoals);
    }
  }
  const Expr bound = property.modulus * sqnorm(probe.direction);
  const auto second = [&](int side) {
    return probe.curvature(step.numbers("softmax").empty() ? f.body : with_softmax_bounded(f, side));
  };
  const Formula directions = probe.unit_direction() && (smooth ? Formula() : along_equations(property, probe));
  for (const Expr form :
       smooth ? std::vector{bound - second(1), bound + second(-1)} : std::vector{second(-1) - bound}) {
    if (step.numbers("pivots").empty()) {
      focus.exclude(region && directions && is_positive(-form), subgoals);
    } else {
      exclude_small_pivots(focus, form, probe.direction, region, subgoals);
    }
  }
  return subgoals;
}

// For a continuous function, the inequality at midpoints gives it on whole segments.
Subgoals midpoints(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const auto& property = focus.property<RegionProperty>(Formula::Kind::fails);
  require(property.type == Type::convex || property.type == Type::quasiconvex, "midpoints do not settle this property");
  require(!may_jump(property.function), "the function may be discontinuous");
  const Shape& shape = property.function.parameter.shape();
  Subgoals subgoals;
  focus.exclude(violation(property, focus.fresh("x", shape), focus.fresh("y", shape)), subgoals);
  return subgoals;
}

// A property that holds is violated at no pair of points, so not at this one.
Subgoals segment(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Focus focus(goal, step);
  const auto& property = focus.property<RegionProperty>(Formula::Kind::holds);
  const Shape& shape = property.function.parameter.shape();
  const Expr x = focus.fresh("x", shape), y = focus.fresh("y", shape);
  const Expr unit = step.numbers("pi").empty() ? goal.graph().constant(1) : goal.graph().pi();
  const Substitution ends = {{x, unit * array_field(step, "from", x)}, {y, unit * array_field(step, "to", y)}};
  Subgoals subgoals;
  focus.exclude(!focus.defined_instance(violation(property, x, y), ends), subgoals);
  return subgoals;
}

}  // namespace basin::function_rules
