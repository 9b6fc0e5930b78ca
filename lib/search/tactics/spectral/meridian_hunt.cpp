#include "search/tactics/spectral/meridian_hunt.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "linalg/dense.hpp"

namespace basin::spectral {
namespace {

/// Keeps a point clear of kinks and of the edge of the region, so that it can be rounded.
constexpr double clearance = 1e-6;

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The unit vector along the part of `vector` that is orthogonal to the unit vector `axis`.
std::vector<double> unit_across(std::vector<double> vector, const std::vector<double>& axis) {
  const double along = inner(vector, axis);
  for (std::size_t j = 0; j < vector.size(); ++j) vector[j] -= along * axis[j];
  const double length = std::sqrt(inner(vector, vector));
  for (double& entry : vector) entry = length > 0 ? entry / length : 0;
  return vector;
}

}  // namespace

MeridianHunt::MeridianHunt(const Goal& goal, const SphereClaim& claim) : deadline_(goal.graph().deadline) {
  Evaluator<double> evaluate;
  rows_ = Matrix<double>(claim.matrix.shape()[0], claim.point.size(), evaluate(claim.matrix));
  atom_ = evaluate(claim.atom);
  heights_ = multiply(rows_, std::span<const double>(atom_));
  slope_ = evaluate(claim.slope).front();
  growth_ = evaluate(claim.growth).front();
  chord_ = evaluate(claim.chord).front();
  sine_ = evaluate(claim.sine).front();
  std::vector<Expr> terms;
  for (const Expr array : assumptions_on(goal, claim.point))
    terms.insert(terms.end(), entries(array).begin(), entries(array).end());
  const std::vector<Expr> inputs = entries(claim.point);
  limits_.emplace(inputs, terms);
}

std::vector<double> MeridianHunt::point_on(const std::vector<double>& direction, double angle) const {
  std::vector<double> point = atom_;
  const double cosine = std::cos(angle), sine = std::sin(angle);
  for (std::size_t j = 0; j < point.size(); ++j) point[j] = cosine * atom_[j] + sine * direction[j];
  return point;
}

/// The angle at which a meridian leaves the region, if it does so once.
double MeridianHunt::reach(const std::vector<double>& direction) {
  TapeRunner<double> limits(*limits_);
  double inside = 0, outside = std::numbers::pi / 2;
  while (outside - inside > clearance) {
    const double middle = (inside + outside) / 2;
    limits.run(point_on(direction, middle));
    bool holds = true;
    for (std::size_t k = 0; k < limits_->output_count(); ++k) holds = holds && limits.output(k) > 0;
    (holds ? inside : outside) = middle;
  }
  return inside * (1 - clearance);
}

// Between kinks f = height cos + rise sin, and its slope falls; so the slack is least just before a kink or at the end.
MeridianHunt::Meridian MeridianHunt::follow(std::vector<double> direction) {
  deadline_.check();
  budget_ -= static_cast<double>(rows_.rows() * (rows_.cols() + 32)) / 2 + 3000;
  Meridian meridian{unit_across(std::move(direction), atom_), 0, std::numeric_limits<double>::infinity()};
  const std::vector<double> rises = multiply(rows_, std::span<const double>(meridian.direction));
  const double end = reach(meridian.direction), end_tangent = std::tan(end);
  std::vector<std::pair<double, std::size_t>> kinks{{end_tangent, rises.size()}};
  double height = 0, rise = 0;
  for (std::size_t i = 0; i < rises.size(); ++i) {
    const bool is_flat = std::abs(heights_[i]) <= 1e-12 * std::abs(rises[i]);
    const double own = (is_flat ? rises[i] : heights_[i]) < 0 ? -rises[i] : rises[i];
    height += std::abs(heights_[i]);
    rise += own;
    if (std::abs(heights_[i]) < -own * end_tangent)
      kinks.emplace_back(std::abs(heights_[i]) / -own * (1 - clearance), i);
  }
  std::sort(kinks.begin(), kinks.end());
  const double least = height;
  for (const auto& [tangent, row] : kinks) {
    const double cosine = 1 / std::sqrt(1 + tangent * tangent), sine = tangent * cosine;
    const double slack = slope_ * (rise * cosine - height * sine) +
                         growth_ * (rise + (height * cosine - least) / sine) - chord_ * std::sqrt(2 / (1 + cosine)) -
                         sine_;
    if (slack < meridian.slack) std::tie(meridian.slack, meridian.angle) = std::pair(slack, std::atan(tangent));
    if (row == rises.size()) break;
    height -= 2 * std::abs(heights_[row]);
    rise += 2 * std::abs(rises[row]);
  }
  return meridian;
}

/// The direction in which to turn a meridian so that f falls at its worst point.
std::vector<double> MeridianHunt::descent_of(const Meridian& meridian) const {
  const std::vector<double> point = point_on(meridian.direction, meridian.angle);
  std::vector<double> signs = multiply(rows_, std::span(point));
  for (double& entry : signs) entry = entry > 0 ? -1 : 1;
  return unit_across(unit_across(multiply(rows_.view().transposed(), std::span<const double>(signs)), atom_),
                     meridian.direction);
}

/// Subgradient steps of falling length, and then random ones.
MeridianHunt::Meridian MeridianHunt::improve(Meridian best) {
  Meridian current = best;
  for (double length = 0.5; length > 0.01 && best.slack >= 0; length *= 0.9) {
    std::vector<double> direction = descent_of(current);
    for (std::size_t j = 0; j < direction.size(); ++j) direction[j] = current.direction[j] + length * direction[j];
    current = follow(std::move(direction));
    if (current.slack < best.slack) best = current;
  }
  for (double length = 0.2; length > 1e-4 && best.slack >= 0;) {
    std::vector<double> direction = best.direction;
    for (double& entry : direction) entry += length * dice_.normal() / std::sqrt(static_cast<double>(direction.size()));
    current = follow(std::move(direction));
    length *= current.slack < best.slack ? 1.5 : 0.9;
    if (current.slack < best.slack) best = current;
  }
  return best;
}

std::optional<std::vector<double>> MeridianHunt::run(double operations) {
  const NearestRounding rounding;
  for (budget_ += operations; budget_ > 0; ++starts_) {
    // Sparse data are flattest near the other atoms, and a good set reaches farthest between them.
    std::vector<double> direction(atom_.size());
    for (double& entry : direction) entry = starts_ % 3 == 2 ? std::copysign(1.0, dice_.normal()) : dice_.normal();
    if (starts_ % 3 == 0)
      direction[starts_ / 6 % direction.size()] =
          (starts_ % 2 == 0 ? 30.0 : -30.0) * static_cast<double>(direction.size());
    const Meridian best = improve(follow(std::move(direction)));
    if (best.slack < 0) return point_on(best.direction, best.angle);
  }
  return std::nullopt;
}

}  // namespace basin::spectral
