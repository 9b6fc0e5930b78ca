// clarke: the subdifferential, with zero and the candidate.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "checks/clarke/subdifferential.hpp"
#include "checks/report/pictures.hpp"

namespace basin::report {
namespace {

using Kind = Layer::Kind;
using Row = Layer::Row;

double middle_of(const Range& range) {
  return range.is_bounded() ? ((*range.lower + *range.upper) / 2).to_double() : NAN;
}

/// Onto two coordinates. One that the vector lacks is 0.
struct Shadow {
  std::size_t first = 0, second = 1;

  Row operator()(const EnclosedVector& vector) const {
    if (vector.empty()) return {NAN};
    return {middle_of(vector[first]), second < vector.size() ? middle_of(vector[second]) : 0};
  }
};

/// The member that lies farthest in the direction (x, y).
Row farthest(const SetDescription& set, const Shadow& shadow, double x, double y) {
  const auto height = [&](const Row& row) { return x * row[0] + y * row[1]; };
  Row point = shadow(set.centre);
  for (const std::vector<SetDescription>& parts : set.hulls) {
    Row best{NAN};
    for (const SetDescription& part : parts) {
      if (const Row row = farthest(part, shadow, x, y); !(height(row) <= height(best))) best = row;
    }
    for (const std::size_t axis : {0, 1}) point[axis] += best[axis];
  }
  for (const SetDescription::Ball& ball : set.balls) {
    const double p = ball.p.to_double();
    double sum = 0;
    for (const EnclosedVector& generator : ball.generators) sum += std::pow(std::abs(height(shadow(generator))), p);
    for (std::size_t i = 0; sum > 0 && i < ball.generators.size(); ++i) {
      // The case of equality in Hölder's inequality.
      const Row generator = shadow(ball.generators[i]);
      const double weight = std::pow(std::abs(height(generator)) / std::pow(sum, 1 / p), p - 1);
      for (const std::size_t axis : {0, 1}) point[axis] += std::copysign(weight, height(generator)) * generator[axis];
    }
  }
  return point;
}

void add_set(Figure& figure, const SetDescription& set, const Shadow& shadow, const std::string& label, Ink ink) {
  constexpr int directions = 720;
  std::vector<Row> outline;
  for (int i = 0; i <= directions; ++i) {
    const double angle = 2 * std::numbers::pi * (i + 0.5) / directions;
    const Row point = farthest(set, shadow, std::cos(angle), std::sin(angle));
    if (outline.empty() || point != outline.back()) outline.push_back(point);
  }
  if (outline.size() > 3) figure.layers.push_back({Kind::area, label + ", filled", ink, outline, false});
  figure.layers.push_back({outline.size() == 1 ? Kind::dots : Kind::line, label, ink, outline});
  if (set.vertices && outline.size() > 1)
    figure.layers.push_back({Kind::dots, label + ", corners", ink, outline, false});
}

/// The coordinates in which the candidate is most wrong, or else the first two.
Shadow shadow_for(const SubdifferentialResult& result) {
  const std::size_t size = result.coordinates.size();
  if (size <= 2 || !result.candidate || result.candidate->nearest.empty()) return {};
  std::vector<std::size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  const auto error = [&](std::size_t i) {
    return std::abs(middle_of(result.candidate_entries[i]) - middle_of(result.candidate->nearest[i]));
  };
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return error(a) > error(b); });
  return {std::min(order[0], order[1]), std::max(order[0], order[1])};
}

/// A square around everything, so that right angles look right.
void frame_all(Figure& figure) {
  Row low{}, high{};
  for (const Layer& layer : figure.layers) {
    for (const Row& row : layer.rows) {
      for (std::size_t i = 0; i < 2 && !std::isnan(row[0]); ++i) {
        low[i] = std::min(low[i], row[i]);
        high[i] = std::max(high[i], row[i]);
      }
    }
  }
  const double width = std::max(high[0] - low[0], high[1] - low[1]), reach = width > 0 ? 0.6 * width : 1;
  for (Axis* axis : {&figure.x, &figure.y}) {
    const std::size_t i = axis == &figure.x ? 0 : 1;
    *axis = {axis->label, (low[i] + high[i]) / 2 - reach, (low[i] + high[i]) / 2 + reach};
  }
}

}  // namespace

Figures figures_of(const SubdifferentialResult& result) {
  if (result.verdict != Verdict::proved || result.coordinates.empty()) return {};
  const Shadow shadow = shadow_for(result);
  const std::size_t size = result.coordinates.size();
  Figure figure{"The Clarke subdifferential", "", {"slope in " + result.coordinates[shadow.first]}};
  figure.frame = size == 1 ? Figure::Frame::strip : Figure::Frame::square;
  if (size > 1) figure.y.label = "slope in " + result.coordinates[shadow.second];
  if (size > 2) figure.caption = "Its projection onto two coordinates: a vector that looks inside may lie outside.";
  add_set(figure, result.outer, shadow, result.inner ? "outer bound" : "subdifferential", Ink::blue);
  if (result.inner) add_set(figure, *result.inner, shadow, "inner bound", Ink::green);
  figure.layers.push_back({Kind::rings, "zero", Ink::black, {{0, 0}}});
  figure.layers.push_back({Kind::diamonds, "shortest", Ink::green, {shadow(result.origin.nearest)}});
  if (const auto& candidate = result.candidate) {
    if (candidate->is_member == false)
      figure.layers.push_back(
          {Kind::dashes, "to the nearest", Ink::red, {shadow(result.candidate_entries), shadow(candidate->nearest)}});
    figure.layers.push_back({Kind::crosses, "candidate", Ink::red, {shadow(result.candidate_entries)}});
  }
  frame_all(figure);
  return {figure};
}

}  // namespace basin::report
