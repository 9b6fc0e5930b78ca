#include "checks/fit/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "expr/evaluate.hpp"
#include "search/hunt/climb.hpp"

namespace basin {
namespace {

constexpr int max_moves = 30;
constexpr std::size_t max_parts = 16;

/// One comparison of one claim, at one value.
class Hill {
 public:
  Hill(const StatedClaim& stated, const Goal& goal) : climber_(goal), optimum_(stated.optimum) {
    order_ = stated.claim.sharpness ? 1 : 2;
  }

  [[nodiscard]] bool has_target() const { return static_cast<bool>(climber_.target()); }
  [[nodiscard]] std::size_t size() const { return climber_.domain().size(); }

  /// At the nearest point of the region.
  [[nodiscard]] double height(std::vector<double> point) {
    if (point.size() != size()) return not_a_number;
    climber_.domain().project(point);
    return climber_.measure(std::move(point)).height;
  }

  [[nodiscard]] bool is_violated(const Summit& summit) const { return summit.height > 1e-13 * typical_height_; }

  /// From the seed, if it fits, and with `explores` from random points too. The height is NaN if there is none.
  [[nodiscard]] Summit highest(const std::vector<double>& seed, bool explores) {
    find_pole();
    const double cost = climber_.operations_per_step();
    const int starts = explores ? static_cast<int>(std::clamp(2e4 / cost, seed.empty() ? 1.0 : 0.0, 6.0)) : 0;
    Summit best{{}, not_a_number, 0};
    for (int start = seed.size() == size() && size() != 0 ? -1 : 0; start < starts; ++start) {
      const Summit summit =
          climber_.climb(start < 0 ? seed : sample(), cost > 1e6 ? 40 : 120, pole_ ? &*pole_ : nullptr);
      if (summit.shortfall <= 1e-6 && !std::isnan(summit.height) && !(summit.height <= best.height)) best = summit;
    }
    return best.point.size() == size() && !std::isnan(best.height) ? climber_.measure(best.point) : best;
  }

 private:
  /// The highest of a few, where that is cheap.
  std::vector<double> sample() {
    Summit best = climber_.measure(climber_.domain().sample(dice_));
    for (int more = 0; more < 6 && climber_.operations_per_step() < 1e4; ++more) {
      Summit other = climber_.measure(climber_.domain().sample(dice_));
      if (other.shortfall < best.shortfall || (other.shortfall == best.shortfall && other.height > best.height))
        best = std::move(other);
    }
    return best.point;
  }

  /// A point where the claim is tight at every value draws each ascent toward itself, unless its zero is divided out.
  void find_pole() {
    if (std::exchange(has_looked_, true)) return;
    const double sampled = std::abs(height(climber_.domain().sample(dice_)));
    typical_height_ = std::isfinite(sampled) ? sampled : 0;
    const bool has_optimum = optimum_ && optimum_.is_constant() && optimum_.size() == size();
    std::vector<double> pole = has_optimum ? Evaluator<double>()(optimum_) : climber_.domain().middle();
    if (size() != 0 && std::abs(height(pole)) < 1e-14 * typical_height_) pole_ = {std::move(pole), order_};
  }

  Climber climber_;
  Expr optimum_;
  int order_;
  Dice dice_;
  bool has_looked_ = false;
  double typical_height_ = 0;
  std::optional<Climber::Deflation> pole_;
};

/// The claims at one value. A hill is named by its claim, and by its place among that claim's comparisons.
struct Terrain {
  using Name = std::pair<std::size_t, std::size_t>;

  Terrain(const ClaimFamily& family, const Rational& at) : value(at) {
    try {
      instance = family(at);
    } catch (const InputError&) {
      return;
    }
    for (std::size_t index = 0; index < instance.claims.size(); ++index) {
      const Formula& whole = instance.claims[index].claim.conclusion;
      const auto parts = whole.kind() == Formula::Kind::all ? whole.parts() : std::span(&whole, 1);
      for (std::size_t part = 0; part < std::min(parts.size(), max_parts); ++part) add({index, part}, parts[part]);
    }
  }

  void add(const Name& name, const Formula& part) {
    const StatedClaim& stated = instance.claims[name.first];
    const Goal goal = violation_goal(stated.claim, part);
    const auto is_predicate = [](const Formula& literal) { return literal.is_predicate(); };
    if (!part.is_comparison() || goal.variables().empty() || !(goal.literals().back() == !part) ||
        std::any_of(goal.literals().begin(), goal.literals().end(), is_predicate))
      return;
    auto hill = std::make_unique<Hill>(stated, goal);
    if (hill->has_target()) hills.emplace(name, std::move(hill));
  }

  Rational value;
  Instance instance;
  std::map<Name, std::unique_ptr<Hill>> hills;
};

/// A summit, and the value at which the claim would be tight there, by the secant through two terrains.
struct Peak {
  Terrain::Name name;
  std::vector<double> point;
  bool is_violated = false;
  double shift = not_a_number;
};

double shift_to_tight(Terrain& here, Terrain& other, const Terrain::Name& name, const std::vector<double>& point) {
  if (!here.hills.contains(name) || !other.hills.contains(name)) return not_a_number;
  const double height = here.hills[name]->height(point), rise = height - other.hills[name]->height(point);
  const double slope = rise / (here.value - other.value).to_double();
  return slope > 0 ? -height / slope : not_a_number;
}

class Estimator {
 public:
  Estimator(const ClaimFamily& family, const Rational& low, const Rational& high, const Tolerance& tolerance,
            const std::optional<Hint>& hint)
      : family_(family), low_(low), high_(high), good_(low), bad_(high), tolerance_(tolerance), hint_(hint) {}

  std::optional<Estimate> run(const Rational& start) {
    Terrain here(family_, start);
    if (here.hills.empty()) return std::nullopt;
    Terrain other(family_, low_);
    for (int move = 0; move < max_moves; ++move) {
      std::optional<Peak> peak = survey(here, other, move == 0);
      if (move > 0 && (!peak || !peak->is_violated || is_close(here.value, peak->shift)))
        peak = survey(here, other, true);
      const bool is_violated = peak && peak->is_violated;
      (is_violated ? bad_ : good_) = here.value;
      if (is_violated) worst_ = peak;
      if (is_violated ? here.value <= low_ : here.value >= high_) return answer(here.value);

      const double shift = worst_ ? shift_to_tight(here, other, worst_->name, worst_->point)
                           : peak ? peak->shift
                                  : not_a_number;
      if (worst_ && is_close(here.value, shift)) return answer(here.value + Rational::from_double(shift));
      if (worst_ && has_good() && bad_ - good_ <= tolerance_.at(bad_) / 8) return answer(bad_);
      other = std::exchange(here, Terrain(family_, next_value(here.value, shift)));
    }
    return answer(bad_);
  }

 private:
  [[nodiscard]] bool has_good() const { return good_ > low_; }

  [[nodiscard]] bool is_close(const Rational& value, double shift) const {
    return std::abs(shift) <= tolerance_.at(value).to_double() / 24 ||
           std::abs(shift) <= 1e-14 * std::abs(value.to_double());
  }

  [[nodiscard]] Estimate answer(const Rational& value) const {
    return {max(low_, min(value, high_)),
            worst_ ? std::optional(Hint{worst_->name.first, worst_->point}) : std::nullopt};
  }

  /// The peak that is tight at the least value; a violated one before any other.
  std::optional<Peak> survey(Terrain& here, Terrain& other, bool explores) {
    std::optional<Peak> best;
    for (const auto& [name, hill] : here.hills) {
      std::vector<double>& seed = seeds_[name];
      if (seed.empty() && hint_ && hint_->claim == name.first) seed = hint_->point;
      const Summit summit = hill->highest(seed, explores);
      if (std::isnan(summit.height)) continue;
      Peak peak{name, summit.point, hill->is_violated(summit), shift_to_tight(here, other, name, summit.point)};
      if (peak.is_violated || !worst_ || worst_->name != name) seed = summit.point;
      if (!best || (peak.is_violated == best->is_violated ? peak.shift < best->shift : peak.is_violated)) best = peak;
    }
    return best;
  }

  /// Without a violation so far, it aims a little past the tight value.
  [[nodiscard]] Rational next_value(const Rational& value, double shift) const {
    if (std::isfinite(shift)) {
      const Rational aim = value + Rational::from_double(shift), slack = tolerance_.at(aim) / 64;
      Rational next = worst_ ? shortest_decimal_between(aim - slack, aim + slack)
                             : shortest_decimal_between(aim + slack, aim + 2 * slack);
      if (next > good_ && next < bad_) return next;
      if (worst_ && next <= low_ && !has_good()) return low_;
    }
    return !worst_ ? high_ : good_ < bad_ ? split(good_, bad_) : low_;
  }

  const ClaimFamily& family_;
  const Rational low_, high_;
  /// The greatest value at which no violation was found, and the least at which one was.
  Rational good_, bad_;
  Tolerance tolerance_;
  std::optional<Hint> hint_;
  std::map<Terrain::Name, std::vector<double>> seeds_;
  std::optional<Peak> worst_;
};

}  // namespace

std::optional<Estimate> estimate_threshold(const ClaimFamily& family, const Rational& low, const Rational& high,
                                           const Rational& start, const Tolerance& tolerance,
                                           const std::optional<Hint>& hint) {
  try {
    return Estimator(family, low, high, tolerance, hint).run(start);
  } catch (const std::length_error&) {
    return std::nullopt;
  }
}

}  // namespace basin
