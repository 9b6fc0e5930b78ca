#include "search/hunt/domain.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "expr/evaluate.hpp"
#include "kernel/exhibit.hpp"
#include "kernel/regions.hpp"

namespace basin {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Rationals whose squares add up to `total`, at most `count` of them, by a short greedy search.
std::vector<Rational> as_squares(const Rational& total, std::size_t count) {
  if (total.sign() <= 0 || count == 0) return {};
  if (const auto root = exact_root(total, 2)) return {*root};
  const Rational whole = total.numerator() * total.denominator();
  if (count == 1 || whole.bit_size() > 50) return {};
  auto first = static_cast<std::int64_t>(std::sqrt(whole.to_double()));
  for (int tries = 0; tries < 12 && first > 0; ++tries, --first) {
    std::vector<Rational> roots = as_squares(whole - first * first, std::min<std::size_t>(count - 1, 3));
    if (roots.empty()) continue;
    roots.emplace_back(first);
    for (Rational& root : roots) root /= total.denominator();
    return roots;
  }
  return {};
}

Rational short_value(double value, double reach, Domain::Style style, const Range& bounds = {}) {
  const Rational middle = Rational::from_double(value), radius = Rational::from_double(reach);
  const auto clamp = [&](Rational x) {
    if (bounds.lower) x = max(x, *bounds.lower);
    return bounds.upper ? min(x, *bounds.upper) : x;
  };
  const Rational lower = clamp(middle - radius), upper = clamp(middle + radius);
  return style == Domain::Style::decimal ? shortest_decimal_between(lower, upper) : simplest_between(lower, upper);
}

/// A rational point near `offset` on the sphere through `base`: where a line of rational slope from `base` leaves it.
std::vector<Rational> on_sphere(std::vector<Rational> base, const std::vector<double>& offset, double tolerance,
                                Domain::Style style) {
  const auto largest =
      std::max_element(offset.begin(), offset.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
  const auto pivot = static_cast<std::size_t>(largest - offset.begin());
  base.resize(offset.size());
  std::swap(base.front(), base[pivot]);
  std::vector<double> line(offset.size());
  double longest = 0;
  for (std::size_t i = 0; i < offset.size(); ++i) {
    base[i] = offset[i] < 0 ? abs(base[i]) : -abs(base[i]);
    line[i] = offset[i] - base[i].to_double();
    longest = std::max(longest, std::abs(line[i]));
  }
  std::vector<Rational> direction;
  Rational along, length;
  for (std::size_t i = 0; i < offset.size(); ++i) {
    direction.push_back(short_value(line[i] / longest, std::min(tolerance, 0.25), style));
    along += direction[i] * base[i];
    length += square(direction[i]);
  }
  for (std::size_t i = 0; i < offset.size(); ++i) base[i] -= 2 * along / length * direction[i];
  return base;
}

}  // namespace

double Dice::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

Domain::Domain(const Goal& goal)
    : coordinates_(all_coordinates(goal)),
      expressed_(goal.literals().size()),
      lower_(size(), -infinity),
      upper_(size(), infinity),
      exact_bounds_(size()) {
  for (const Expr coordinate : coordinates_) places_.emplace(coordinate, places_.size());
  add_bounds(goal);
  add_balls(goal);
}

void Domain::add_bounds(const Goal& goal) {
  Evaluator<double> evaluate;
  for (const Bound& bound : bounds_of(goal)) {
    expressed_[bound.literal] = true;
    const auto exact = exact_values(bound.value);
    const std::vector<double>& values = evaluate(bound.value);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t place = place_of(entries(bound.variable)[bound.positions[i]]);
      double& end = bound.is_lower ? lower_[place] : upper_[place];
      if (!std::isfinite(values[i]) || (bound.is_lower ? values[i] < end : values[i] > end)) continue;
      end = values[i];
      if (exact) (bound.is_lower ? exact_bounds_[place].lower : exact_bounds_[place].upper) = (*exact)[i];
    }
  }
}

void Domain::add_balls(const Goal& goal) {
  Evaluator<double> evaluate;
  for (const Ball& ball : balls_of(goal)) {
    Round round;
    round.radius = std::sqrt(evaluate(ball.radius_squared).front());
    round.is_sphere = ball.is_sphere;
    for (const auto& [variable, centre] : ball.offsets) {
      for (const Expr coordinate : entries(variable)) round.places.push_back(place_of(coordinate));
      round.centre.insert(round.centre.end(), evaluate(centre).begin(), evaluate(centre).end());
      if (const auto exact = ball.is_sphere ? exact_values(centre) : std::nullopt) {
        round.exact_centre.insert(round.exact_centre.end(), exact->begin(), exact->end());
      }
    }
    const auto is_finite = [](double x) { return std::isfinite(x); };
    if (!is_finite(round.radius) || !std::all_of(round.centre.begin(), round.centre.end(), is_finite)) continue;
    if (round.exact_centre.size() == round.places.size()) {
      round.exact_offset = as_squares(exact_value(ball.radius_squared).value_or(0), round.places.size());
    }
    expressed_[ball.literal] = true;
    rounds_.push_back(std::move(round));
  }
}

double Domain::extent(std::size_t place) const {
  double width = upper_[place] - lower_[place];
  for (const Round& round : rounds_) {
    const bool is_inside =
        round.places.size() == size() || std::count(round.places.begin(), round.places.end(), place) > 0;
    if (is_inside) width = std::min(width, 2 * round.radius);
  }
  return std::isfinite(width) ? std::max(width, 0.0) : 2;
}

std::vector<double> Domain::middle() const {
  std::vector<double> point(size());
  for (std::size_t i = 0; i < size(); ++i) {
    if (std::isfinite(upper_[i] - lower_[i])) point[i] = lower_[i] / 2 + upper_[i] / 2;
  }
  for (const Round& round : rounds_) {
    for (std::size_t i = 0; i < round.places.size(); ++i) point[round.places[i]] = round.centre[i];
  }
  project(point);
  return point;
}

std::vector<double> Domain::sample(Dice& dice) const {
  std::vector<double> point(size());
  const double scale = std::exp(std::pow(dice.normal(), 3));  // mostly near 1, at times far from it
  for (std::size_t i = 0; i < size(); ++i) {
    const double width = upper_[i] - lower_[i], spread = std::min(scale, 1e30) * dice.normal();
    point[i] = std::isfinite(width)       ? lower_[i] + width * dice.uniform()
               : std::isfinite(lower_[i]) ? lower_[i] + std::abs(spread)
               : std::isfinite(upper_[i]) ? upper_[i] - std::abs(spread)
                                          : spread;
  }
  for (const Round& round : rounds_) {
    const double reach = 1.5 * dice.uniform() * round.radius / std::sqrt(static_cast<double>(round.places.size()));
    for (std::size_t i = 0; i < round.places.size(); ++i)
      point[round.places[i]] = round.centre[i] + reach * dice.normal();
  }
  project(point);
  return point;
}

void Domain::project(std::span<double> point) const {
  const auto clamp = [&](std::size_t place, double value) {
    return std::max(lower_[place], std::min(value, upper_[place]));
  };
  for (const Round& round : rounds_) {
    // The nearest point of a ball within bounds is the clamped image of the offset scaled by some factor.
    const auto moved = [&](std::size_t i, double factor) {
      return clamp(round.places[i], round.centre[i] + factor * (point[round.places[i]] - round.centre[i]));
    };
    const auto distance = [&](double factor) {
      double total = 0;
      for (std::size_t i = 0; i < round.places.size(); ++i) total += square(moved(i, factor) - round.centre[i]);
      return std::sqrt(total);
    };
    if (round.is_sphere && distance(1) == 0) point[round.places.back()] += round.radius;
    const double start = distance(1);
    if (start == 0 || (!round.is_sphere && start <= round.radius)) continue;
    double factor = round.radius / start, low = 0, high = start > round.radius ? 1 : 1e3 * factor;
    for (int step = 0; step < 60; ++step) {
      const double miss = distance(factor) - round.radius;
      if (std::abs(miss) <= 1e-15 * round.radius) break;
      (miss > 0 ? high : low) = factor;
      factor = low / 2 + high / 2;
    }
    for (std::size_t i = 0; i < round.places.size(); ++i) point[round.places[i]] = moved(i, factor);
  }
  for (std::size_t i = 0; i < size(); ++i) point[i] = clamp(i, point[i]);
}

std::vector<double> Domain::approximate(const Point& point) const {
  std::vector<double> values = middle();
  for (std::size_t i = 0; i < size(); ++i) {
    if (const auto known = point.find(coordinates_[i]); known != point.end()) values[i] = known->second.to_double();
  }
  return values;
}

Point Domain::exact(std::span<const Rational> values) const {
  Point point;
  for (std::size_t i = 0; i < size(); ++i) point.emplace(coordinates_[i], values[i]);
  return point;
}

Point Domain::round(std::span<const double> point, double tolerance, Style style) const {
  std::vector<double> inside(point.begin(), point.end());
  for (const Round& round : rounds_) {
    // Decimals step back from a ball's boundary by as much as rounding tends to move them. Fractions may hit it
    // exactly.
    if (round.is_sphere || style == Style::fraction) continue;
    const double limit =
        round.radius * std::max(0.5, 1 - 2 * tolerance * (1 + std::log(static_cast<double>(round.places.size()))));
    double length = 0;
    for (std::size_t i = 0; i < round.places.size(); ++i)
      length = std::hypot(length, point[round.places[i]] - round.centre[i]);
    for (std::size_t i = 0; i < round.places.size() && length > limit; ++i) {
      inside[round.places[i]] = round.centre[i] + limit / length * (point[round.places[i]] - round.centre[i]);
    }
  }
  std::vector<Rational> values;
  for (std::size_t i = 0; i < size(); ++i) {
    const double width = extent(i), size_of_value = std::abs(inside[i]);
    // In a wide or unbounded range, the scale is that of the value itself.
    const double scale =
        std::isfinite(upper_[i] - lower_[i]) || width != 2 ? std::min(width, 4 + size_of_value) : 1 + size_of_value;
    values.push_back(short_value(inside[i], tolerance * scale, style, exact_bounds_[i]));
  }
  for (const Round& round : rounds_) {
    if (round.exact_offset.empty()) continue;
    std::vector<double> offset;
    for (std::size_t i = 0; i < round.places.size(); ++i) offset.push_back(point[round.places[i]] - round.centre[i]);
    const std::vector<Rational> exact_offset = on_sphere(round.exact_offset, offset, tolerance, style);
    for (std::size_t i = 0; i < round.places.size(); ++i)
      values[round.places[i]] = round.exact_centre[i] + exact_offset[i];
  }
  return exact(values);
}

}  // namespace basin
