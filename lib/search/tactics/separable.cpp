#include "kernel/rules/structure/separable.hpp"

#include <algorithm>
#include <cmath>

#include "expr/evaluate.hpp"
#include "kernel/rules/radial.hpp"
#include "search/algebra/peak.hpp"
#include "search/algebra/rounding.hpp"
#include "search/tactics/structure.hpp"

namespace basin {
namespace {

constexpr int max_samplings = 3;
constexpr std::size_t max_couplings_tried = 3;

std::vector<Rational> as_rationals(const std::vector<std::size_t>& indices) { return {indices.begin(), indices.end()}; }

// One way to cut the conclusion, perhaps with a multiple of one constraint, and the peaks of its parts.
class Cut {
 public:
  Cut(const Goal& goal, std::vector<std::size_t> atoms, std::vector<std::size_t> shared)
      : goal_(goal), atoms_(std::move(atoms)), shared_(std::move(shared)), separation_(goal, atoms_, shared_) {}

  [[nodiscard]] bool separates() const {
    const auto has_own = [&](const Separation::Part& part) { return part.coordinates.size() > shared_.size(); };
    return std::count_if(separation_.parts().begin(), separation_.parts().end(), has_own) > 1;
  }

  // Returns whether the peaks leave the goal no solution, as far as doubles can tell.
  bool measure(std::size_t samples) {
    const auto parts = separation_.parts();
    std::vector<std::size_t> originals;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      goal_.graph().deadline.check();
      const auto is_copy = [&](std::size_t j) {
        return parts[j].shares == parts[i].shares && parts[j].names == parts[i].names &&
               parts[j].constraints == parts[i].constraints;
      };
      kinds_.push_back(
          static_cast<std::size_t>(std::find_if(originals.begin(), originals.end(), is_copy) - originals.begin()));
      if (kinds_.back() < originals.size()) continue;
      originals.push_back(i);
      finders_.emplace_back(parts[i], samples);
    }
    for (const Expr constant : separation_.constants())
      constants_.push_back(enclose(constant).to_interval().midpoint());
    if (atoms_.size() == 1) return try_multiplier(0);
    // A tight goal needs its multiplier exactly, so simple ones go first.
    const double best = best_multiplier();
    for (const double tolerance : {3e-2, 1e-3, 1e-6}) {
      const Rational multiplier = simplest_near(best, tolerance * std::abs(best));
      if (!multiplier.is_zero() && try_multiplier(multiplier)) return true;
    }
    return false;
  }

  [[nodiscard]] Point peak() const {
    Point point;
    for (const Expr coordinate : goal_.coordinates()) point[coordinate] = 0;
    for (std::size_t i = 0; i < kinds_.size(); ++i) {
      const std::vector<double>& values = peaks_[kinds_[i]].point;
      for (std::size_t j = 0; j < values.size(); ++j) {
        if (!(std::abs(values[j]) < 1e300)) continue;
        point[separation_.parts()[i].coordinates[j]] = simplest_near(values[j], 1e-7 * (1 + std::abs(values[j])));
      }
    }
    return point;
  }

  // With room to spare each part gets some of it. Without, its bound is a simple number or its value at the peak.
  [[nodiscard]] Step step() const {
    const bool tight = total_ > -noise_;
    const double share = -total_ / static_cast<double>(kinds_.size() + 1);
    std::vector<Rational> bounds;
    for (const std::size_t kind : kinds_) {
      const double value = peaks_[kind].value;
      bounds.push_back(tight ? simplest_near(value, 1e-9 * (1 + std::abs(value)))
                             : simplest_near(value + 0.9 * share, 0.1 * share));
    }
    Step step("separate");
    if (tight && !suffice(bounds)) {
      const Point point = peak();
      std::vector<Rational> anchor;
      for (const Expr coordinate : goal_.coordinates()) anchor.push_back(point.at(coordinate));
      step.set("anchor", anchor);
      bounds.assign(bounds.size(), 0);
    }
    std::vector<Rational> multipliers{1};
    if (atoms_.size() > 1) multipliers.push_back(multiplier_);
    const bool strict = tight && goal_.atoms()[atoms_[0]].relation != Relation::positive;
    step.set("atoms", as_rationals(atoms_)).set("multipliers", multipliers).set("shared", as_rationals(shared_));
    return step.set("bounds", bounds).set("strict", Rational(strict ? 1 : 0));
  }

 private:
  bool try_multiplier(const Rational& multiplier) {
    multiplier_ = multiplier;
    peaks_.clear();
    for (const PeakFinder& finder : finders_) peaks_.push_back(finder.peak(multiplier.to_double()));
    total_ = constants_[0] + multiplier.to_double() * constants_.back();
    noise_ = 1e-11 * (1 + std::abs(total_));
    for (const std::size_t kind : kinds_) {
      total_ += peaks_[kind].value;
      noise_ += 1e-11 * (1 + std::abs(peaks_[kind].value));
    }
    return std::isfinite(total_) && total_ < noise_;
  }

  // The sum of the peaks is convex in the multiplier, hence unimodal in its inverse hyperbolic sine.
  [[nodiscard]] double best_multiplier() const {
    std::vector<double> counts(finders_.size());
    for (const std::size_t kind : kinds_) ++counts[kind];
    const auto multiplier_at = [](double position) { return 1e-3 * std::sinh(position); };
    const auto total_at = [&](double position) {
      double total = multiplier_at(position) * constants_[1];
      for (std::size_t kind = 0; kind < counts.size(); ++kind)
        total += counts[kind] * finders_[kind].best_sample(multiplier_at(position));
      return total;
    };
    double lower = goal_.atoms()[atoms_[1]].relation == Relation::zero ? -25 : 0, upper = 25;
    for (int step = 0; step < 50; ++step) {
      const double third = (upper - lower) / 3;
      if (total_at(lower + third) < total_at(upper - third)) {
        upper -= third;
      } else {
        lower += third;
      }
    }
    return multiplier_at(upper);
  }

  [[nodiscard]] bool suffice(const std::vector<Rational>& bounds) const {
    const auto first = exact_value(separation_.constants()[0]), second = exact_value(separation_.constants().back());
    if (!first || !second) return false;
    Rational total = *first + multiplier_ * *second;
    for (const Rational& bound : bounds) total += bound;
    return total <= 0;
  }

  Goal goal_;
  std::vector<std::size_t> atoms_, shared_;
  Separation separation_;
  std::vector<std::size_t> kinds_;  ///< by part, which of the distinct ones it is
  std::vector<PeakFinder> finders_;
  std::vector<Peak> peaks_;
  std::vector<double> constants_;
  Rational multiplier_;
  double total_ = 0, noise_ = 0;
};

struct SeparationPlan {
  std::optional<Step> step;
  Point peak;
  int samplings = 0;

  explicit SeparationPlan(const Goal& /*goal*/) {}
};

// A quick way to see that no cut exists. A product is left to the rule, which may distribute it.
bool one_addend_ties_all(const Goal& goal) {
  constexpr int max_tried = 12;
  int tried = 0;
  for (const Addend& addend : addends_of(goal.atoms().back().term)) {
    if (addend.rest.op() == Op::multiply || addend.rest.op() == Op::divide) continue;
    if (coordinates_of(addend.rest).size() == goal.coordinates().size()) return true;
    if (++tried == max_tried) break;
  }
  return false;
}

// There only the multipliers of a few kinks come apart, which leaves the rest as hard as it was.
bool is_face_with_signs(const Goal& goal) {
  if (std::none_of(goal.variables().begin(), goal.variables().end(), is_radial_distance)) return false;
  const std::vector<Expr> nodes = postorder(goal.atoms().back().term);
  return std::any_of(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::sign; });
}

// Scalar parameters may tie the entries of an array together; then the parts share them.
std::optional<std::vector<std::size_t>> shared_coordinates(const Goal& goal) {
  if (one_addend_ties_all(goal) || is_face_with_signs(goal)) return std::nullopt;
  const std::size_t last = goal.atoms().size() - 1;
  std::vector<std::size_t> shared;
  if (Cut(goal, {last}, shared).separates()) return shared;
  for (std::size_t i = 0; i < goal.coordinates().size(); ++i) {
    if (goal.coordinates()[i].op() == Op::variable) shared.push_back(i);
  }
  if (!shared.empty() && Cut(goal, {last}, shared).separates()) return shared;
  return std::nullopt;
}

std::optional<Step> plan_with_multiplier(const Goal& goal, const std::vector<std::size_t>& shared,
                                         std::size_t samples) {
  const std::size_t last = goal.atoms().size() - 1;
  std::size_t tried = 0;
  for (std::size_t atom = 0; atom < last && tried < max_couplings_tried; ++atom) {
    if (goal.atoms()[atom].relation == Relation::nonzero || coordinates_of(goal.atoms()[atom].term).size() < 2)
      continue;
    ++tried;
    Cut cut(goal, {last, atom}, shared);
    if (cut.separates() && cut.measure(samples)) return cut.step();
  }
  return std::nullopt;
}

}  // namespace

Outcome try_separation(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.scalar_cost() > max_scalar_cost) return Outcome::exhausted();
  if (static_cast<double>(goal.scalar_cost()) * 200 > effort.operations()) return Outcome::needs_effort();
  if (goal.coordinates().size() < 2) return Outcome::exhausted();
  const Relation relation = goal.atoms().back().relation;
  if (relation != Relation::positive && relation != Relation::nonnegative) return Outcome::exhausted();

  SeparationPlan plan = solver.state<SeparationPlan>(goal);
  if (!plan.step) {
    const auto shared = shared_coordinates(goal);
    if (!shared) return Outcome::exhausted();
    const std::size_t samples = std::size_t{128} << (3 * plan.samplings++);
    Cut cut(goal, {goal.atoms().size() - 1}, *shared);
    const bool holds = cut.measure(samples);
    plan.peak = cut.peak();
    if (holds) {
      plan.step = cut.step();
    } else {
      if (Outcome outcome = solver.confirm_near(goal, plan.peak, effort); outcome.decided()) return outcome;
      plan.step = plan_with_multiplier(goal, *shared, 4 * samples);
    }
    if (!plan.step) return Outcome::exhausted();
  }
  // A point at which one part exceeds its bound says little about the whole sum.
  Outcome outcome = solver.apply(goal, *plan.step, effort, [&](std::size_t, const Point&) { return plan.peak; });
  if (outcome.decided()) return outcome;
  if (!outcome.unfinished) plan.step.reset();  // the samples may have missed a peak
  solver.state<SeparationPlan>(goal) = plan;
  return Outcome::needs_effort(plan.step || plan.samplings < max_samplings);
}

}  // namespace basin
