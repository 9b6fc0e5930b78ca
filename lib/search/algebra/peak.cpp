#include "search/algebra/peak.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "expr/tape.hpp"

namespace basin {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t climbs = 3;
constexpr int max_sweeps = 200;
// A climb that gets this far is taken for endless.
constexpr double far_away = 1e15;

std::vector<Expr> outputs_of(const Separation::Part& part, const Goal& region) {
  std::vector<Expr> outputs{part.shares[0], part.shares.size() > 1 ? part.shares[1] : region.graph().constant(0)};
  for (const Atom& atom : region.atoms()) {
    if (atom.relation == Relation::positive || atom.relation == Relation::nonnegative) outputs.push_back(atom.term);
  }
  return outputs;
}

// Maps [0, 1) onto a range, an unbounded one at many scales.
double spread(double fraction, double lower, double upper) {
  if (lower > -infinity && upper < infinity) return lower + fraction * (upper - lower);
  const double centred = 2 * fraction - 1;
  const double far = centred / (1.001 - std::abs(centred));
  return lower > -infinity ? lower + std::abs(far) : upper < infinity ? upper - std::abs(far) : far;
}

}  // namespace

struct PeakFinder::Program {
  Program(const Separation::Part& part, const Goal& region) : tape(part.names, outputs_of(part, region)), runner(tape) {
    for (const Expr name : part.names) {
      const auto coordinates = region.coordinates();
      const auto position =
          static_cast<std::size_t>(std::find(coordinates.begin(), coordinates.end(), name) - coordinates.begin());
      const Range range = position < coordinates.size() ? region.ranges()[position] : Range();
      lower.push_back(range.lower ? range.lower->to_double() : -infinity);
      upper.push_back(std::max(lower.back(), range.upper ? range.upper->to_double() : infinity));
    }
  }

  Tape tape;
  TapeRunner<double> runner;
  std::vector<double> lower, upper;
};

PeakFinder::PeakFinder(const Separation::Part& part, std::size_t samples)
    : program_(std::make_shared<Program>(part, Goal(part.names[0].graph(), part.constraints))) {
  // An additive recurrence by the powers of the generalised golden ratio spreads points evenly in any dimension.
  const std::size_t size = part.names.size();
  double ratio = 1.5;
  for (int i = 0; i < 30; ++i) ratio = std::pow(1 + ratio, 1 / static_cast<double>(size + 1));
  for (std::size_t k = 0; k < samples; ++k) {
    std::vector<double> point;
    double stride = 1;
    for (std::size_t i = 0; i < size; ++i) {
      stride /= ratio;
      const double fraction = std::fmod(0.5 + stride * static_cast<double>(k), 1.0);
      point.push_back(spread(k == 1 ? 0 : k == 2 ? 1 : fraction, program_->lower[i], program_->upper[i]));
    }
    samples_.push_back(evaluate(std::move(point)));
  }
}

PeakFinder::Sample PeakFinder::evaluate(std::vector<double> point) const {
  TapeRunner<double>& runner = program_->runner;
  runner.run(point);
  bool allowed = std::isfinite(runner.output(0)) && std::isfinite(runner.output(1));
  for (std::size_t i = 2; i < program_->tape.output_count(); ++i) allowed = allowed && runner.output(i) >= -1e-14;
  return {std::move(point), allowed ? runner.output(0) : -infinity, allowed ? runner.output(1) : 0};
}

double PeakFinder::best_sample(double multiplier) const {
  double best = -infinity;
  for (const Sample& sample : samples_) best = std::max(best, sample.first + multiplier * sample.second);
  return best;
}

Peak PeakFinder::peak(double multiplier) const {
  const auto value_of = [&](const Sample& sample) { return sample.first + multiplier * sample.second; };
  std::vector<Sample> starts = samples_;
  std::stable_sort(starts.begin(), starts.end(),
                   [&](const Sample& a, const Sample& b) { return value_of(a) > value_of(b); });
  Sample best = starts[0];
  for (std::size_t climb = 0; climb < climbs; ++climb) {
    Sample here = starts[climb];
    double stride = 1.0 / 16;
    for (int sweep = 0; sweep < max_sweeps && stride > 1e-11; ++sweep) {
      const double before = value_of(here);
      for (std::size_t move = 0; move < 2 * here.point.size(); ++move) {
        const std::size_t i = move / 2;
        const double scale = std::min(program_->upper[i] - program_->lower[i], 1 + std::abs(here.point[i]));
        std::vector<double> point = here.point;
        point[i] =
            std::clamp(point[i] + (move % 2 == 0 ? stride : -stride) * scale, program_->lower[i], program_->upper[i]);
        if (Sample there = evaluate(std::move(point)); value_of(there) > value_of(here)) here = std::move(there);
      }
      if (std::any_of(here.point.begin(), here.point.end(), [](double x) { return !(std::abs(x) < far_away); })) {
        return {infinity, starts[climb].point};
      }
      stride *= value_of(here) > before ? 1.5 : 0.25;
    }
    if (value_of(here) > value_of(best)) best = std::move(here);
  }
  return {value_of(best), best.point};
}

}  // namespace basin
