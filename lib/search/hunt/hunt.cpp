#include "search/hunt/hunt.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/rules/radial.hpp"
#include "search/hunt/settle.hpp"
#include "search/hunt/tight_point.hpp"
#include "search/tactic.hpp"

namespace basin {
namespace {

constexpr int last_level = 9;
constexpr std::size_t max_tight_points = 16;

/// What the hunt has learnt about one goal.
struct Trail {
  explicit Trail(const Goal& /*goal*/) {}

  Dice dice;
  std::optional<TightPointFinder> finder;
  std::vector<TightPoint> tight;
  std::vector<std::vector<Expr>> inspected;
  std::optional<Witness> witness;
  double typical_height = 0;
  int climbs = 0, failed_confirmations = 0;
};

/// Inspecting a tight point takes a multiprecision pass over the goal, and a matrix product for each implicit point.
bool affords_precision(const Goal& goal, Effort effort) {
  constexpr std::size_t few_entries = 32;
  if (goal.scalar_cost() > max_scalar_cost) return false;
  double operations = 100 * static_cast<double>(goal.scalar_cost());
  if (goal.variables().front().size() > few_entries) {
    for (const Expr node : postorder(goal.formula().expressions()))
      if (node.op() == Op::implicit) operations += 4000 * std::pow(node.size(), 3);
  }
  return operations <= effort.operations();
}

class Hunt {
 public:
  Hunt(Solver& solver, const Goal& goal, Effort effort)
      : solver_(solver),
        goal_(goal),
        effort_(effort),
        climber_(solver.state<Climber>(goal)),
        trail_(solver.state<Trail>(goal)) {}

  void visit_named_points() {
    if (trail_.finder || !climber_.target() || !affords_precision(goal_, effort_)) return;
    trail_.finder.emplace(goal_, climber_);
    for (const TightPoint& point : trail_.finder->named()) inspect(point);
  }

  void run() {
    visit_named_points();
    const double budget = 0.25 * effort_.operations();
    const int steps = 60 << std::min(effort_.level, 5);
    if (20 * climber_.operations_per_step() > budget) return;
    while (!trail_.witness && trail_.climbs < (4 << effort_.level) && operations() < budget) {
      climb_once(std::min<double>(steps, 2 * budget / climber_.operations_per_step()));
      ++trail_.climbs;
    }
  }

 private:
  [[nodiscard]] double operations() const { return climber_.operations() + 2e4 * trail_.failed_confirmations; }

  /// The best of a few samples, every other time: cheap where the target has many hills.
  std::vector<double> choose_start() {
    const Domain& domain = climber_.domain();
    Summit best = climber_.measure(domain.sample(trail_.dice));
    if (std::isfinite(best.height)) trail_.typical_height = std::max(trail_.typical_height / 2, std::abs(best.height));
    for (int more = 0; more < 12 && trail_.climbs % 2 == 0 && climber_.operations_per_step() < 1e5; ++more) {
      Summit other = climber_.measure(domain.sample(trail_.dice));
      if (other.shortfall < best.shortfall || (other.shortfall == best.shortfall && !(other.height <= best.height))) {
        if (!std::isnan(other.height)) best = std::move(other);
      }
    }
    return best.point;
  }

  void climb_once(double steps) {
    const std::vector<double> start = choose_start();
    // A tight point draws every ascent toward itself, so most climbs divide its zero out.
    Climber::Deflation deflation;
    const bool deflates = !trail_.tight.empty() && trail_.climbs % 4 != 2;
    if (deflates) {
      deflation.pole = TightPointFinder::in_doubles(trail_.tight[trail_.climbs / 4 % trail_.tight.size()]);
      deflation.order = vanishing_order(deflation.pole, start);
    }
    Summit summit = climber_.measure(start);
    if (!(summit.height > 0 && summit.shortfall == 0))
      summit = climber_.climb(start, static_cast<int>(steps), deflates ? &deflation : nullptr);
    if (deflates) summit = climber_.measure(summit.point);

    const double noise = 1e-13 * trail_.typical_height;
    if (trail_.finder && std::abs(summit.height) <= 1e-3 * trail_.typical_height && !is_known_tight(summit.point)) {
      for (const TightPoint& point : trail_.finder->near(summit.point, trail_.typical_height)) {
        if (inspect(point)) break;
      }
    }
    const bool wants_equality = !climber_.target() || goal_.literals().back().relation() == Relation::nonnegative;
    const bool is_promising = summit.height > (wants_equality                 ? -noise - 1e-300
                                               : is_known_tight(summit.point) ? noise
                                                                              : 0);
    if (is_promising && summit.shortfall == 0) {
      confirm(summit.point);
    } else if (summit.shortfall != 0 && Settler::suits(goal_)) {
      settle_from(is_promising && summit.shortfall < 1e-2 ? summit.point : start);
    }
  }

  void settle_from(const std::vector<double>& start) {
    auto& settler = solver_.state<Settler>(goal_);
    for (const double margin : {1e-2, 1e-5, 0.0}) {
      if (const auto point = settler.settle(start, margin * climber_.domain().extent(0))) return confirm(*point);
    }
  }

  int vanishing_order(const std::vector<double>& pole, const std::vector<double>& toward) {
    const auto height_at = [&](double share) {
      std::vector<double> point = pole;
      for (std::size_t i = 0; i < point.size(); ++i) point[i] += share * (toward[i] - pole[i]);
      climber_.domain().project(point);
      return climber_.measure(point).height;
    };
    const double order = std::log2(std::abs(height_at(1.0 / 32) / height_at(1.0 / 64)));
    return std::isfinite(order) ? static_cast<int>(std::clamp(std::round(order), 1.0, 6.0)) : 2;
  }

  bool is_known_tight(const std::vector<double>& point) const {
    return std::any_of(trail_.tight.begin(), trail_.tight.end(), [&](const TightPoint& tight) {
      const std::vector<double> known = TightPointFinder::in_doubles(tight);
      for (std::size_t i = 0; i < point.size(); ++i) {
        if (std::abs(point[i] - known[i]) > 1e-3 * climber_.domain().extent(i)) return false;
      }
      return true;
    });
  }

  bool inspect(const TightPoint& point) {
    if (std::find(trail_.inspected.begin(), trail_.inspected.end(), point.values) != trail_.inspected.end())
      return false;
    if (trail_.witness || trail_.tight.size() >= max_tight_points) return false;
    trail_.inspected.push_back(point.values);
    const auto finding = trail_.finder->inspect(point);
    if (finding == TightPointFinder::Finding::nothing) return false;
    if (finding == TightPointFinder::Finding::tight) trail_.tight.push_back(point);
    if (finding == TightPointFinder::Finding::solution || goal_.literals().back().relation() == Relation::nonnegative) {
      for (const int bits : {64, 384}) {
        if (!trail_.witness)
          trail_.witness = solver_.confirm(goal_, TightPointFinder::in_rationals(point, bits), effort_).witness;
      }
    }
    return true;
  }

  void confirm(const std::vector<double>& point) {
    if (trail_.witness || trail_.failed_confirmations > effort_.level) return;
    std::vector<Rational> values;
    for (const double value : point) values.push_back(std::isfinite(value) ? Rational::from_double(value) : 0);
    trail_.witness = solver_.confirm_near(goal_, climber_.domain().exact(values), effort_).witness;
    if (!trail_.witness) ++trail_.failed_confirmations;
  }

  Solver& solver_;
  const Goal& goal_;
  Effort effort_;
  Climber& climber_;
  Trail& trail_;
};

}  // namespace

const std::vector<TightPoint>& tight_points(Solver& solver, const Goal& goal) {
  if (!goal.variables().empty() && affords_precision(goal, {})) Hunt(solver, goal, {}).visit_named_points();
  return solver.state<Trail>(goal).tight;
}

Outcome hunt_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.variables().empty()) return solver.confirm(goal, {}, effort);
  // A counterexample on a face of the `radial` rule would be one of the goal above, which has its own hunt.
  const bool is_face = std::any_of(goal.variables().begin(), goal.variables().end(), is_radial_distance);
  Hunt(solver, goal, {is_face ? effort.level / 4 : effort.level}).run();
  const Trail& trail = solver.state<Trail>(goal);
  if (trail.witness) return *trail.witness;
  // In many variables, further random starts lead to the same summits, and the user would wait for nothing else.
  const bool is_spent = effort.level >= 6 && trail.climbs >= 16 && solver.state<Climber>(goal).domain().size() > 32;
  return Outcome::needs_effort(effort.level < last_level && !is_spent);
}

}  // namespace basin
