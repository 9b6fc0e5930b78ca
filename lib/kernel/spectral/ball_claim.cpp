#include "kernel/spectral/ball_claim.hpp"

#include "clarke/predicates.hpp"
#include "expr/build.hpp"
#include "expr/singularities.hpp"
#include "kernel/regions.hpp"
#include "kernel/spectral/combination.hpp"
#include "kernel/spectral/secant.hpp"

namespace basin::spectral {
namespace {

constexpr std::size_t secant_cells = 8;

/// z - p, if the term is sqnorm(z - p) for a whole variable z.
std::optional<Offset> as_squared_distance(Expr term) {
  if (term.op() != Op::sum || term.operand().op() != Op::power || term.operand().index() != 2) return std::nullopt;
  const auto offset = as_offset(term.operand().operand());
  return offset && offset->variable.op() == Op::variable ? offset : std::nullopt;
}

/// f(z), if the term is <v, z - p> for a v in the Clarke subdifferential of f at z; -f(z) if it is <v, p - z>.
Expr function_of_pairing(Expr term, const Goal& goal, const Region& region) {
  for (const Formula& literal : goal.literals()) {
    const auto* member = literal.kind() == Formula::Kind::holds ? literal.predicate_as<Membership>() : nullptr;
    if (member == nullptr || member->set.kind() != ConvexSet::Kind::clarke || member->set.point() != region.variable ||
        mentions(member->set.function().body, region.variable)) {
      continue;
    }
    for (const int sign : {1, -1}) {
      if (term == dot(member->element, sign > 0 ? region.variable - region.anchor : region.anchor - region.variable))
        return sign * normal_form(member->set.function()(region.variable));
    }
  }
  return {};
}

/// Writes dot(v, z) as dot(v, z - p) + dot(v, p), for each variable v other than z.
Combination with_pairings_joined(const Combination& terms, const Region& region) {
  Combination joined = terms;
  for (const auto& [term, factor] : terms) {
    if (term.op() != Op::sum || term.operand().op() != Op::multiply) continue;
    for (const Expr v : term.operand().operands()) {
      if (v.op() != Op::variable || v.shape() != region.variable.shape() || term != dot(v, region.variable) ||
          v == region.variable)
        continue;
      add_to(joined, term, -factor);
      add_to(joined, terms_of(dot(v, region.anchor)), factor);
      add_to(joined, terms_of(dot(v, region.variable - region.anchor)), factor);
    }
  }
  return joined;
}

/// Anchored where a distance among the terms is measured from, or else as the likeliest frame is.
Region region_measured(const Combination& terms, const Goal& goal) {
  for (const auto& [term, factor] : terms) {
    const Expr core = without_factors(term).rest;
    if (const auto offset = core.op() == Op::sqrt ? as_squared_distance(core.operand()) : std::nullopt) {
      Region region = region_of(goal, offset->variable);
      region.anchor = offset->centre;
      return region;
    }
  }
  const std::vector<Frame> frames = frames_of(goal, goal.literals().back().term());
  require(!frames.empty(), "there is no vector variable");
  return frames.front().moving;
}

/// Splits a sum of ridge values on one matrix into its absolute value and the rest.
void read_function(Expr function, BallClaim& claim) {
  std::optional<Ridge> whole;
  for (const auto& [term, factor] : terms_of(function)) {
    if (term.is_constant()) continue;
    const auto ridge = as_ridge_value(term, claim.frame);
    require(ridge && (!whole || whole->matrix == ridge->matrix),
            "the function is not a sum over the rows of one matrix");
    const Expr profile = whole ? whole->profile + factor * ridge->profile : factor * ridge->profile;
    whole = ridge;
    whole->profile = profile;
  }
  require(whole.has_value(), "there is no sum over rows");
  const Expr t = whole->argument, magnitude = t.graph().variable("ridge#magnitude", t.shape());
  const Expr profile = rewrite({&whole->profile, 1}, [](Expr, Expr node) {
                         if (node.op() != Op::max || node.is_constant()) return node;
                         return (node.operand(0) + node.operand(1) + abs(node.operand(0) - node.operand(1))) / 2;
                       }).front();
  const std::vector<Expr> nodes = postorder(profile);
  const auto kink =
      std::find_if(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::abs && !node.is_constant(); });
  require(kink != nodes.end(), "there is no absolute value");
  const Expr named = substitute(profile, {{*kink, magnitude}});
  require(basin::is_affine(named, magnitude), "the function is not affine in its absolute value");
  claim.residual = kink->operand();
  claim.weights = derivative(named, magnitude);
  claim.smooth = *whole;
  claim.smooth.profile = substitute(named, {{magnitude, t.graph().constant(0, t.shape())}});
  require(claim.weights.is_constant() && jumps_of(derivative(claim.residual, t), t).empty() &&
              jumps_of(derivative(claim.smooth.profile, t), t).empty(),
          "the function has more than one kink in a row");
}

}  // namespace

BallClaim ball_claim_of(const Goal& goal) {
  require(!goal.literals().empty() && is_scalar_inequality(goal.literals().back()) &&
              goal.literals().back().relation() == Relation::positive,
          "the last literal is not a strict inequality");
  const Combination terms = terms_of(normal_form(-goal.literals().back().term()));
  BallClaim claim;
  claim.frame.moving = region_measured(terms, goal);
  const auto is_squared_distance = [&](Expr term) {
    const auto offset = as_squared_distance(term);
    return offset && offset->variable == claim.frame.variable() && offset->centre == claim.frame.moving.anchor;
  };
  Expr values = goal.graph().constant(0), paired;
  claim.constant = claim.curvature = claim.steepness = values;
  for (const auto& [term, factor] : with_pairings_joined(terms, claim.frame.moving)) {
    const auto [scale, core] = without_factors(factor * term);
    if (term.is_constant()) {
      claim.constant = claim.constant + factor * term;
    } else if (core.op() == Op::sqrt && is_squared_distance(core.operand())) {
      claim.steepness = claim.steepness - scale;
    } else if (is_squared_distance(core)) {
      claim.curvature = claim.curvature + scale;
    } else if (const Expr function = paired ? Expr() : function_of_pairing(core, goal, claim.frame.moving)) {
      paired = scale * function;
    } else {
      values = values + factor * term;
    }
  }
  require(!paired || values.is(0), "the inequality has both values and subgradients");
  claim.is_of_subgradients = static_cast<bool>(paired);
  read_function(paired ? paired : values, claim);
  claim.values = values;
  claim.constant = claim.constant + claim.frame.at_anchor(values);
  return claim;
}

template <class T>
std::vector<T> residuals_of(const BallClaim& claim, Setting<T>& setting) {
  const Expr matrix = claim.smooth.matrix, anchor = claim.frame.moving.anchor;
  const Expr arguments = matrix.shape().is_scalar() ? anchor : matmul(matrix, anchor);
  return values_with_zeros(substitute(claim.residual, {{claim.smooth.argument, arguments}}), setting);
}

// In each row let r = r0 + r1 t + r2 t^2, where r2 varies with t. Then |r| - |r0| is at least sign(r0) (r1 t + r2 t^2),
// and also |r1| |t| - |r2| t^2 - 2 |r0|. A subgradient contributes c r' t for some c with c r = |r| and |c| <= 1, which
// is at least |r| - |r0| - |r' t - (r - r0)|. With t = |h| a'u, a negative multiple of t^2 is worst at the largest |h|.
template <class T>
AbsoluteSum<T> ball_condition(const BallClaim& claim, const Rational& threshold, Setting<T>& setting) {
  const Expr t = claim.smooth.argument, zero = t.graph().constant(0, t.shape()), s = claim.smooth.profile,
             r = claim.residual;
  // The constant came from a substitution, in which terms without a value can cancel.
  static_cast<void>(setting.values(claim.values));
  AbsoluteSum<T> sum{Rows<T>(claim.smooth.matrix, setting), {}, {}, {}, {}, {}};
  const auto quotients = [&](Expr slope, Expr value) {
    return secant_ranges({slope, value, t, {}}, sum.rows, setting, secant_cells);
  };
  const std::vector<T> r0 = residuals_of(claim, setting), r2 = quotients(zero, r),
                       weights = setting.values(claim.weights);
  const std::vector<T> s2 = claim.is_of_subgradients ? quotients(derivative(s, t), zero) : quotients(zero, s);
  const std::vector<T> gaps = claim.is_of_subgradients ? quotients(derivative(r, t), -r) : std::vector<T>(r0.size());
  Evaluator<T> evaluate(setting.arithmetic);
  evaluate.bind(t, sum.rows.times(setting.values(claim.frame.variable())));
  const std::vector<T> r1 = evaluate(derivative(r, t));
  std::vector<T> slopes = evaluate(derivative(s, t));
  const T radius = setting.extent(claim.frame.variable()).length;
  T cost{};
  for (std::size_t i = 0; i < r0.size(); ++i) {
    require(certainly_nonnegative(weights[i]), "an absolute value has a negative weight");
    const bool is_kink = !certainly_positive(abs(r0[i]) - setting.arithmetic.from(abs(threshold)));
    const T side = is_kink ? T{} : sign(r0[i], T{});
    if (is_kink) cost += weights[i] * abs(r0[i] + r0[i]);
    slopes[i] += weights[i] * side * r1[i];
    sum.kinks.push_back(is_kink ? weights[i] * abs(r1[i]) : T{});
    sum.bends.push_back(radius *
                        min(T{}, s2[i] + weights[i] * ((is_kink ? -abs(r2[i]) : side * r2[i]) - abs(gaps[i]))));
  }
  require(certainly_nonnegative(setting.values(claim.constant).front() - cost) ||
              (certainly_zero(cost) && vanishes(claim.constant)),
          "the inequality has no slack at the anchor");
  sum.slope = sum.rows.transpose_times(slopes);
  sum.needed = setting.values(claim.steepness).front() - radius * min(T{}, setting.values(claim.curvature).front());
  return sum;
}

template std::vector<Interval> residuals_of(const BallClaim&, Setting<Interval>&);
template AbsoluteSum<Interval> ball_condition(const BallClaim&, const Rational&, Setting<Interval>&);
template AbsoluteSum<BigInterval> ball_condition(const BallClaim&, const Rational&, Setting<BigInterval>&);

}  // namespace basin::spectral
