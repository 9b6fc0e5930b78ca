#include "checks/landscape/sieve.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "checks/landscape/contractor.hpp"
#include "linalg/dense.hpp"

namespace basin::landscape {
namespace {

constexpr std::size_t boxes_per_task = 256;
constexpr std::size_t max_open_sides = 12'000'000;
/// Fewer open boxes than this are always split further.
constexpr std::size_t crowd = 4'000;

double largest_entry(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : HUGE_VAL;
  return largest;
}

/// The widest side of any box, as a share of the chart's.
double coarseness(const Boxes& boxes, const Box& bounds) {
  double widest = 0;
  for (std::size_t box = 0; box < boxes.size(); ++box) {
    for (std::size_t axis = 0; axis < bounds.size(); ++axis) {
      const Interval side = boxes.side(box, axis);
      widest = std::max(widest, (side.upper() - side.lower()) / (bounds[axis].upper() - bounds[axis].lower()));
    }
  }
  return widest;
}

/// Splitting never ends along a continuum of critical points, and is slow around a degenerate one.
bool is_hopeless(const Chart& chart, const Boxes& group) {
  const double width = coarseness(group, chart.bounds);
  if (group.size() < crowd / 20 || (width > 1.0 / 64 && group.size() < 30 * crowd)) return false;
  if (width < 1e-5) return true;
  const Box all = group.hull();
  constexpr std::size_t samples = 4;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const auto point = degenerate_point_from(chart, group[(2 * sample + 1) * group.size() / (2 * samples)]);
    const auto holds = [](const Interval& side, double x) { return side.lower() <= x && x <= side.upper(); };
    if (!point || !std::equal(all.begin(), all.end(), point->begin(), holds)) return false;
  }
  return true;
}

Boxes without_hopeless_groups(const Chart& chart, const Boxes& open, Boxes& set_aside) {
  Boxes rest(open.dimension());
  for (const Boxes& group : open.components()) (is_hopeless(chart, group) ? set_aside : rest).add(group);
  return rest;
}

}  // namespace

std::optional<std::vector<double>> degenerate_point_from(const Chart& chart, const Box& box) {
  const NearestRounding rounding;
  std::vector<double> point;
  for (const Interval& side : box) point.push_back(side.midpoint());
  SecondOrderEvaluator<double> at(chart.derivatives);
  double scale = 0, length = 0;
  for (int count = 0; count < 80; ++count) {
    at.move_to(point);
    const Matrix<double> hessian = at.hessian();
    const std::vector<double> gradient = at.gradient();
    scale = std::max(scale, largest_entry(hessian.data()));
    if (std::isinf(scale) || std::isinf(largest_entry(gradient))) return std::nullopt;
    const SymmetricEigen eigen = symmetric_eigen(hessian);
    const std::vector<double> slopes = multiply(eigen.vectors, gradient);
    bool is_singular = false;
    for (std::size_t k = 0; k < point.size(); ++k) {
      const bool is_flat = std::abs(eigen.values[k]) <= 1e-8 * scale;
      is_singular = is_singular || is_flat;
      for (std::size_t i = 0; i < point.size() && !is_flat; ++i)
        point[i] -= slopes[k] / eigen.values[k] * eigen.vectors(k, i);
    }
    length = std::max(length, largest_entry(point));
    if (is_singular && largest_entry(gradient) <= 1e-11 * scale * length) return point;
  }
  return std::nullopt;
}

Sediment sift(const Chart& chart, const Deadline& deadline, const std::function<void(std::size_t)>& on_round) {
  const std::size_t dimension = chart.free.size();
  const ChartTapes tapes(chart);
  tbb::enumerable_thread_specific<Contractor> contractors(Contractor{tapes});
  Boxes open(dimension), settled(dimension);
  open.add(chart.bounds);
  std::size_t next_inspection = crowd;
  while (!open.empty() && open.size() * dimension < max_open_sides) {
    std::vector<Remainder> parts((open.size() - 1) / boxes_per_task + 1, Remainder(dimension));
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t task) {
      if (deadline.expired()) return;
      const std::size_t begin = task * boxes_per_task;
      contractors.local().process(open, begin, std::min(begin + boxes_per_task, open.size()), parts[task]);
    });
    if (deadline.expired()) break;
    on_round(open.size());
    open = Boxes(dimension);
    for (const Remainder& part : parts) {
      open.add(part.open);
      settled.add(part.tiny);
    }
    if (open.size() < next_inspection || (open.size() < 30 * crowd && coarseness(open, chart.bounds) > 1.0 / 16))
      continue;
    if (open.size() >= 30 * crowd && !degenerate_point_from(chart, open[open.size() / 3]) &&
        coarseness(open, chart.bounds) > 1e-4) {
      continue;
    }
    open = without_hopeless_groups(chart, open, settled);
    next_inspection = std::max(crowd, 2 * open.size());
  }
  Sediment sediment{{}, open.size()};
  for (const Boxes& group : settled.components()) sediment.places.push_back(group.hull());
  return sediment;
}

}  // namespace basin::landscape
