#include "search/hunt/climb.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "expr/build.hpp"
#include "search/hunt/float_function.hpp"

namespace basin {
namespace {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Expr target_of(const Goal& goal) {
  if (goal.literals().empty()) return {};
  const Formula& last = goal.literals().back();
  if (last.kind() != Formula::Kind::every_entry || !last.term().shape().is_scalar() ||
      last.relation() == Relation::zero)
    return {};
  return last.relation() == Relation::nonzero ? abs(last.term()) : last.term();
}

/// The target, then the sum of the squared misses of the comparisons that are neither it nor in the domain.
std::vector<Expr> objectives(const Goal& goal, const Domain& domain, Expr target) {
  Expr penalty = goal.graph().constant(0);
  for (std::size_t i = 0; i + (target ? 1 : 0) < goal.literals().size(); ++i) {
    const Formula& literal = goal.literals()[i];
    if (domain.expresses(i) || literal.kind() != Formula::Kind::every_entry || literal.relation() == Relation::nonzero)
      continue;
    penalty = penalty + sqnorm(literal.relation() == Relation::zero ? literal.term() : relu(-literal.term()));
  }
  return {target ? target : goal.graph().constant(0), penalty};
}

}  // namespace

struct Climber::State {
  explicit State(const Goal& goal)
      : deadline(&goal.graph().deadline),
        domain(goal),
        target(target_of(goal)),
        function(goal.variables(), objectives(goal, domain, target)) {}

  struct Probe {
    Summit summit;
    double merit = 0;
    std::vector<double> slope;
  };

  void evaluate(Probe& probe, const Deflation* deflation, double weight) {
    const std::vector<double>& point = probe.summit.point;
    const std::size_t n = point.size();
    if (++calls % 64 == 0 || function.operations() > 1e5) deadline->check();
    const auto results = function(point);
    double height = results[0], divisor = 1, pull = 0;
    if (deflation != nullptr) {
      double distance2 = 0;
      for (std::size_t i = 0; i < n; ++i) distance2 += square(point[i] - deflation->pole[i]);
      divisor = std::pow(distance2, deflation->order / 2.0);
      // Very near the pole the quotient is only rounding noise.
      height = distance2 > 1e-10 * square(domain.extent(0)) ? height / divisor : not_a_number;
      pull = deflation->order * height / distance2;
    }
    probe.slope.resize(n);
    for (std::size_t i = 0; i < n; ++i) {
      const double slope = results[1 + i] / divisor -
                           (deflation != nullptr ? pull * (point[i] - deflation->pole[i]) : 0) -
                           weight * results[n + 2 + i];
      probe.slope[i] = std::isfinite(slope) ? slope : 0;
    }
    probe.summit.height = height;
    probe.summit.shortfall = std::sqrt(results[n + 1]);
    probe.merit = height - weight * results[n + 1];
  }

  /// Projected gradient ascent with Barzilai and Borwein's steps, which may dip for a while before it rises.
  Summit ascend(std::vector<double> start, int max_steps, const Deflation* deflation, double weight) {
    Probe here{{std::move(start)}, 0, {}}, next;
    evaluate(here, deflation, weight);
    Probe best = here;
    std::array<double, 8> recent{};
    recent.fill(here.merit);
    double length = 0.1 * domain.extent(0) / std::sqrt(dot(here.slope, here.slope));
    for (int step = 0, idle = 0; step < max_steps && idle < 24 && std::isfinite(length * here.merit); ++step, ++idle) {
      next.summit.point = here.summit.point;
      for (std::size_t i = 0; i < here.slope.size(); ++i) next.summit.point[i] += length * here.slope[i];
      domain.project(next.summit.point);
      if (next.summit.point == here.summit.point) break;
      evaluate(next, deflation, weight);
      if (!(next.merit >= *std::min_element(recent.begin(), recent.end())) || std::abs(next.merit) > 1e100) {
        length /= 4;
        continue;
      }
      double moved = 0, bend = 0;
      for (std::size_t i = 0; i < here.slope.size(); ++i) {
        const double change = next.summit.point[i] - here.summit.point[i];
        moved += square(change);
        bend += change * (here.slope[i] - next.slope[i]);
      }
      length = bend > 0 ? std::min(moved / bend, 1e4 * length) : 4 * length;
      std::swap(here, next);
      recent[step % recent.size()] = here.merit;
      if (here.merit > best.merit + 1e-11 * std::abs(best.merit)) idle = 0;
      if (here.merit > best.merit) best = here;
      if (moved < 1e-26 * square(domain.extent(0))) break;
    }
    return best.summit;
  }

  const Deadline* deadline;
  Domain domain;
  Expr target;
  FloatFunction function;
  std::size_t calls = 0;
};

Climber::Climber(const Goal& goal) : state_(std::make_unique<State>(goal)) {}
Climber::~Climber() = default;

const Domain& Climber::domain() const { return state_->domain; }
Expr Climber::target() const { return state_->target; }
double Climber::operations() const { return static_cast<double>(state_->calls) * operations_per_step(); }
double Climber::operations_per_step() const { return state_->function.operations(); }

Summit Climber::measure(std::vector<double> point, const Deflation* deflation) {
  State::Probe probe{{std::move(point)}, 0, {}};
  state_->evaluate(probe, deflation, 0);
  return probe.summit;
}

Summit Climber::climb(std::vector<double> start, int max_steps, const Deflation* deflation) {
  domain().project(start);
  Summit summit = measure(start, deflation);
  if (domain().size() == 0) return summit;
  double weight = 100 * (std::abs(summit.height) + 1e-3) / square(domain().extent(0));
  for (int stage = 0; stage < 4; ++stage, weight *= 100) {
    // An ascent that ran far outside the conditions is of no use as a start.
    const bool ran_away = !(summit.shortfall < 1e6);
    summit = state_->ascend(ran_away ? start : summit.point, max_steps, deflation, weight);
    if (!(summit.shortfall > 0) || (summit.height < 0 && stage > 0)) break;
  }
  return summit;
}

}  // namespace basin
