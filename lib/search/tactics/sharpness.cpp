// The tactics for sharp minima of sums of absolute values.
#include <cmath>

#include "clarke/predicates.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "kernel/spectral/ball_claim.hpp"
#include "kernel/spectral/fourth_moment.hpp"
#include "kernel/spectral/meridians.hpp"
#include "linalg/dense.hpp"
#include "search/tactics/spectral.hpp"
#include "search/tactics/spectral/meridian_hunt.hpp"
#include "search/tactics/spectral/planner.hpp"

namespace basin {
namespace {

using namespace spectral;

/// The shares of the kinks that cancel the slope with the least sum of squares.
void choose_tilt(const AbsoluteSum<Interval>& sum, Step& step) {
  const std::size_t size = sum.slope.size();
  Symmetric<Interval> form(size);
  sum.rows.add_gram(sum.kinks, form);
  Matrix<double> gram = midpoints_of(form);
  std::vector<double> slope;
  double along_axis = 0, trace = 0;
  for (std::size_t j = 0; j < sum.axis.size(); ++j) along_axis += sum.slope[j].midpoint() * sum.axis[j].midpoint();
  for (std::size_t j = 0; j < size; ++j) {
    slope.push_back(sum.slope[j].midpoint() - (sum.axis.empty() ? 0 : along_axis * sum.axis[j].midpoint()));
    trace += gram(j, j);
  }
  for (std::size_t j = 0; j < size; ++j) gram(j, j) += 1e-9 * trace / static_cast<double>(size);
  const auto factor = cholesky(gram);
  std::vector<Rational> tilt;
  for (const double entry : factor ? solve_cholesky(*factor, slope) : std::vector<double>(size))
    tilt.push_back(short_rational(entry));
  step.set("tilt", std::move(tilt));
}

/// Sets the scale of the quartic minorant of |t| and the quartic bound. Says whether they look good enough.
bool choose_quartic(const AbsoluteSum<Interval>& sum, Step& step) {
  std::vector<Interval> fourth_powers;
  static_cast<void>(form_of(sum, step.set("scale", 1).set("quartic", 0), {}, fourth_powers));
  const double bound = greatest_moment(sum.rows, fourth_powers, sum.axis);
  const auto margin = [&](double scale) {
    step.set("scale", short_rational(scale)).set("quartic", short_rational(bound / (scale * scale * scale)));
    return least_eigenvalue(form_of(sum, step, {}, fourth_powers));
  };
  return maximise_margin(margin, -4, 0) > 0;
}

/// Tries the quadratic minorant of |t| at once, and the quartic one when the effort allows.
template <class Condition>
Outcome prove_absolute_sum(Solver& solver, const Goal& goal, Effort effort, const Frame& frame, Step step, int& stage,
                           Condition condition) {
  for (; stage < 2; ++stage) {
    if (stage == 1 && effort.level < (is_large(goal) ? 1 : 3)) return Outcome::needs_effort();
    try {
      const UpwardRounding rounding;
      Setting<Interval> setting(frame, {});
      const AbsoluteSum<Interval> sum = condition(setting, step);
      choose_tilt(sum, step);
      if (stage == 1 && !choose_quartic(sum, step)) continue;
    } catch (const Rejected&) {
      stage = 2;
      break;
    } catch (const TooLarge&) {
      continue;
    }
    if (Outcome outcome = solver.apply(goal, step, effort); outcome.decided()) return outcome;
  }
  return Outcome::exhausted();
}

/// The vectors that the literals mention, and the coordinate vectors of the entries that they read; the last one's
/// first.
std::vector<std::vector<Rational>> atoms_named_by(const Goal& goal, Expr point) {
  constexpr std::size_t max_atoms = 16;
  std::vector<std::vector<Rational>> atoms;
  std::vector<Expr> terms;
  for (auto literal = goal.literals().rbegin(); literal != goal.literals().rend(); ++literal) {
    if (literal->is_comparison()) terms.push_back(literal->term());
  }
  for (const Expr node : postorder(terms)) {
    if (atoms.size() >= max_atoms) break;
    std::vector<Rational> atom;
    if (node.op() == Op::entry && node.operand().op() == Op::variable && node.operand().shape() == point.shape()) {
      atom.resize(point.size());
      atom[node.index()] = 1;
    } else if (!node.is_constant() && is_elementwise(node.op())) {
      for (const Expr operand : node.operands()) {
        if (operand.is_constant() && operand.shape() == point.shape()) atom = exact_values(operand).value_or(atom);
      }
    }
    for (int flips = 0; flips < 2 && !atom.empty(); ++flips) {
      if (std::find(atoms.begin(), atoms.end(), atom) == atoms.end()) atoms.push_back(atom);
      for (Rational& entry : atom) entry = -entry;
    }
  }
  return atoms;
}

struct SphereState {
  explicit SphereState(const Goal& goal) {
    for (std::vector<Rational>& candidate : atoms_named_by(goal, sphere_variable(goal))) {
      try {
        claim = sphere_claim_of(goal, candidate);
      } catch (const Rejected&) {
        continue;
      }
      atom = std::move(candidate);
      hunt.emplace(goal, *claim);
      break;
    }
  }

  std::optional<SphereClaim> claim;
  std::vector<Rational> atom;
  std::optional<MeridianHunt> hunt;
  int stage = 0;
};

/// Gives the subgradient variable the value of the gradient at the point.
void take_gradient(const Goal& goal, const SphereClaim& claim, Point& point) {
  for (const Formula& literal : goal.literals()) {
    const auto* member = literal.predicate_as<Membership>();
    if (member == nullptr || member->element != claim.subgradient) continue;
    const bool is_tangent = member->set.kind() == ConvexSet::Kind::tangent;
    const ConvexSet& set = is_tangent ? member->set.parts().front() : member->set;
    const Expr slope = gradient(set.function()(claim.point), claim.point);
    const auto values = exact_values(
        substitute(is_tangent ? tangent_part(claim.point, slope) : slope, assign({&claim.point, 1}, point)));
    for (std::size_t j = 0; values && j < values->size(); ++j) point[entry(claim.subgradient, j)] = (*values)[j];
    return;
  }
}

Outcome refute_on_sphere(Solver& solver, const Goal& goal, Effort effort, SphereState& state) {
  const auto found = state.hunt->run(8 * effort.operations());
  if (!found) return Outcome::exhausted();
  const Domain domain(goal);
  std::vector<double> approximate = domain.middle();
  for (std::size_t j = 0; j < found->size(); ++j)
    approximate[domain.place_of(entry(state.claim->point, j))] = (*found)[j];
  for (const double tolerance : {1e-3, 1e-5, 1e-9}) {
    Point point = domain.round(approximate, tolerance, Domain::Style::decimal);
    take_gradient(goal, *state.claim, point);
    if (Outcome outcome = solver.confirm(goal, point, effort); outcome.decided()) return outcome;
  }
  return Outcome::exhausted();
}

/// The largest residuals that the constant can pay to count as kinks.
Rational affordable_threshold(const BallClaim& claim, Setting<Interval>& setting) {
  const std::vector<Interval> residuals = residuals_of(claim, setting), weights = setting.values(claim.weights);
  std::vector<std::pair<double, double>> costs;
  for (std::size_t i = 0; i < residuals.size(); ++i)
    costs.emplace_back(residuals[i].magnitude(), 2 * weights[i].magnitude());
  std::sort(costs.begin(), costs.end());
  double left = 0.999 * setting.values(claim.constant).front().lower(), threshold = 0;
  for (std::size_t i = 0; i < costs.size() && (left -= costs[i].first * costs[i].second) > 0; ++i) {
    if (i + 1 == costs.size() || costs[i + 1].first > 1.000001 * costs[i].first) threshold = costs[i].first;
  }
  return short_rational(threshold, Round::up);
}

struct BallState {
  explicit BallState(const Goal& goal) : claim(ball_claim_of(goal)) {}

  BallClaim claim;
  int stage = 0;
};

/// Whether the last literal is a scalar inequality on subgradients, or on a sum over an array with kinks.
bool has_kinks(const Goal& goal) {
  const auto literals = goal.literals();
  if (literals.empty() || !is_scalar_inequality(literals.back())) return false;
  const Expr term = literals.back().term();
  const std::vector<Expr> nodes = postorder({&term, 1}, [](Expr node) { return node.is_constant(); });
  const auto is_kink = [](Expr node) { return (node.op() == Op::abs || node.op() == Op::max) && node.size() > 1; };
  return std::any_of(nodes.begin(), nodes.end(), is_kink) ||
         std::any_of(literals.begin(), literals.end(),
                     [](const Formula& literal) { return literal.predicate_as<Membership>() != nullptr; });
}

}  // namespace

Outcome sharp_sphere_tactic(Solver& solver, const Goal& goal, Effort effort) {
  constexpr int last_level = 6;
  if (!has_kinks(goal) || !sphere_variable(goal)) return Outcome::exhausted();
  auto& state = solver.state<SphereState>(goal);
  if (!state.claim) return Outcome::exhausted();
  const SphereClaim& claim = *state.claim;
  const auto condition = [&](Setting<Interval>& setting, Step&) { return cap_condition(claim, setting); };
  Outcome outcome = prove_absolute_sum(solver, goal, effort, claim.frame(), Step("sharp_cap").set("atom", state.atom),
                                       state.stage, condition);
  if (!outcome.decided()) outcome = refute_on_sphere(solver, goal, effort, state);
  if (!outcome.decided() && claim.point.size() <= max_meridian_dimension) {
    // Where the hunt finds nothing, cells are likely to succeed and general splitting is not.
    const double cells = std::min<double>(128 * effort.operations() / static_cast<double>(claim.matrix.size() + 2000),
                                          max_meridian_cells);
    outcome = solver.apply(
        goal, Step("sharp_cells").set("atom", state.atom).set("cells", static_cast<std::size_t>(cells)), effort);
  }
  return outcome.decided() ? outcome : Outcome::needs_effort(effort.level < last_level);
}

Outcome sharp_ball_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (!has_kinks(goal)) return Outcome::exhausted();
  auto& state = solver.state<BallState>(goal);
  const auto condition = [&](Setting<Interval>& setting, Step& step) {
    step.set("threshold", affordable_threshold(state.claim, setting));
    return ball_condition(state.claim, step.number("threshold"), setting);
  };
  return prove_absolute_sum(solver, goal, effort, state.claim.frame, Step("sharp_ball"), state.stage, condition);
}

}  // namespace basin
