#include "search/tactics/spectral/eigenvector_hunt.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "kernel/spectral/combination.hpp"
#include "linalg/dense.hpp"
#include "linalg/exact.hpp"
#include "search/tactics/spectral/planner.hpp"

namespace basin::spectral {
namespace {

using Vector = std::vector<double>;

double inner(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Vector moved(Vector from, double step, const Vector& direction) {
  for (std::size_t i = 0; i < from.size(); ++i) from[i] += step * direction[i];
  return from;
}

/// A region in floating point.
struct Place {
  Vector anchor, centre, lower, upper;
  double radius = 0;  ///< of a ball
  double size = 1;    ///< about how far its edge is

  Place(const Region& region, Evaluator<double>& evaluate)
      : anchor(evaluate(region.anchor)), centre(evaluate(region.centre)) {
    if (region.squared_radius) size = radius = std::sqrt(evaluate(region.squared_radius).front());
    if (!region.lower) return;
    lower = evaluate(region.lower);
    upper = evaluate(region.upper);
    const Vector half = moved(upper, -1, centre);
    size = std::sqrt(inner(half, half));
  }

  [[nodiscard]] Vector nearest(Vector point) const {
    for (std::size_t i = 0; i < lower.size(); ++i) point[i] = std::max(lower[i], std::min(point[i], upper[i]));
    const Vector offset = moved(point, -1, centre);
    const double length = std::sqrt(inner(offset, offset));
    return radius > 0 && length > radius ? moved(centre, radius / length, offset) : point;
  }
};

class Hunt {
 public:
  Hunt(const Goal& goal, const Frame& frame)
      : frame_(frame),
        slack_(normal_form(-without_norms(goal.literals().back().term()))),
        place_(frame.parameter.value_or(frame.moving), evaluate_) {
    for (const Region& region : frame.noise) set(region.variable, evaluate_(region.anchor));
    searched_ = frame.parameter ? frame.parameter->variable : frame.variable();
    gradient_ = gradient(slack_, searched_);
    direction_ = goal.graph().variable("spectral#direction", frame.variable().shape());
    const Expr first = gradient(slack_, frame.variable());
    curvature_ = substitute(derivative_along({&first, 1}, frame.variable(), direction_).front(),
                            {{frame.variable(), frame.moving.anchor}});
    for (const std::size_t literal : slice_of(goal, frame)) add_normals(goal.literals()[literal].term());
  }

  std::optional<Point> run(std::size_t steps) {
    if (!(frame_.parameter ? alternate(steps) : descend_from_eigenvector(steps))) return std::nullopt;
    // Solving the equations exactly moves the point a little, so it is better off the edge of the region.
    const Vector offset = moved(values_.at(searched_), -1, place_.anchor);
    for (const double share : {0.9, 0.99, 0.9999, 1.0}) {
      if (normals_.empty() || score(moved(place_.anchor, share, offset)) < 0) break;
    }
    return exactly_on_slice(point());
  }

 private:
  void set(Expr variable, Vector values) {
    values_[variable] = values;
    evaluate_.bind(variable, std::move(values));
  }

  /// Extends the orthonormal normals of the slice by those of an affine equation.
  void add_normals(Expr equations) {
    for (std::size_t i = 0; i < equations.size(); ++i) {
      const Vector whole = evaluate_(gradient(entry(equations, i), frame_.variable())), fresh = on_slice(whole);
      if (!(inner(fresh, fresh) > 1e-12 * inner(whole, whole))) continue;
      normals_.push_back(moved(Vector(fresh.size()), 1 / std::sqrt(inner(fresh, fresh)), fresh));
      equations_.push_back(entry(equations, i));
    }
  }

  [[nodiscard]] Point exactly_on_slice(Point point) const {
    const Expr variable = frame_.variable();
    std::vector<Rational> slopes, misses;
    for (const Expr equation : equations_) {
      const auto row = exact_values(gradient(equation, variable));
      const auto miss = exact_values(substitute(equation, assign({&variable, 1}, point)));
      if (!row || !miss) return point;
      slopes.insert(slopes.end(), row->begin(), row->end());
      misses.push_back(miss->front());
    }
    const auto move =
        misses.empty() ? std::nullopt : solve(MatrixView(slopes.data(), misses.size(), variable.size()), misses);
    for (std::size_t j = 0; move && j < move->size(); ++j) point[entry(variable, j)] -= (*move)[j];
    return point;
  }

  [[nodiscard]] Vector on_slice(Vector direction) const {
    for (const Vector& normal : normals_) direction = moved(direction, -inner(direction, normal), normal);
    return direction;
  }

  /// Directions off the slice get the eigenvalue of the first vector tried, which is not the least.
  Vector least_eigenvector(std::size_t steps) {
    std::optional<double> outside;
    const auto apply = [&](std::span<const double> x, std::span<double> result) {
      const Vector whole(x.begin(), x.end()), inside = on_slice(whole);
      evaluate_.bind(direction_, inside);
      const Vector image = on_slice(evaluate_(curvature_));
      if (!outside) outside = inner(image, inside) / inner(inside, inside);
      std::copy_n(moved(image, *outside, moved(whole, -1, inside)).begin(), result.size(), result.begin());
    };
    return extreme_eigenpair(apply, direction_.size(), Extreme::least, {steps, 1e-4}).vector;
  }

  /// The slack, divided by the squared distance from the anchor if that is where it vanishes.
  double score(const Vector& at) {
    set(searched_, at);
    const Vector offset = moved(at, -1, place_.anchor);
    const double value = evaluate_(slack_).front() / (frame_.parameter ? 1 : inner(offset, offset));
    return std::isfinite(value) ? value : std::numeric_limits<double>::infinity();
  }

  /// Projected descent on the score. Leaves the variable at the best point, and says whether the slack is negative.
  bool descend(Vector at, std::size_t steps) {
    double value = score(at), length = place_.size / 2;
    Vector slope;
    for (std::size_t step = 0; step < steps && value >= 0 && length > 1e-4 * place_.size; ++step) {
      if (slope.empty())
        slope = moved(evaluate_(gradient_), frame_.parameter ? 0 : -2 * value, moved(at, -1, place_.anchor));
      slope = on_slice(std::move(slope));
      const Vector next = place_.nearest(moved(at, -length / std::sqrt(inner(slope, slope)), slope));
      const double next_value = score(next);
      length *= next_value < value ? 1.5 : 0.4;
      if (next_value < value) std::tie(at, value, slope) = std::tuple(next, next_value, Vector());
    }
    set(searched_, at);
    return value < 0;
  }

  bool descend_from_eigenvector(std::size_t steps) {
    const Vector direction = least_eigenvector(std::min<std::size_t>(steps, 100));
    std::vector<std::pair<double, Vector>> starts;
    for (const double share : {1.0, -1.0, 0.25, -0.25}) {
      const Vector start = place_.nearest(moved(place_.anchor, share * place_.size, direction));
      starts.emplace_back(score(start), start);
      if (starts.back().first < 0) return true;
    }
    std::sort(starts.begin(), starts.end());
    return descend(starts[0].second, steps) || descend(starts[1].second, steps);
  }

  /// For a quadratic form on a sphere: takes its worst direction, moves the parameter to make that worse, and repeats.
  bool alternate(std::size_t steps) {
    set(searched_, place_.centre);
    for (std::size_t round = 0; round < 4; ++round) {
      Vector direction = least_eigenvector(std::min<std::size_t>(steps, 100));
      const double radius = std::sqrt(evaluate_(frame_.moving.squared_radius).front());
      set(frame_.variable(), moved(Vector(direction.size()), radius, direction));
      if (descend(values_.at(searched_), steps / 4)) return true;
    }
    return false;
  }

  [[nodiscard]] Point point() const {
    Point result;
    for (const auto& [variable, values] : values_) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        result.emplace(entry(variable, i), std::isfinite(values[i]) ? Rational::from_double(values[i]) : 0);
      }
    }
    return result;
  }

  Frame frame_;
  Expr slack_, searched_, gradient_, direction_, curvature_;
  Evaluator<double> evaluate_;
  Place place_;
  std::vector<Expr> equations_;  // independent scalars that define the slice
  std::vector<Vector> normals_;
  std::map<Expr, Vector, StructuralOrder> values_;
};

}  // namespace

std::optional<Point> hunt_along_eigenvector(const Goal& goal, const Frame& frame, std::size_t steps) {
  const NearestRounding rounding;
  return Hunt(goal, frame).run(steps);
}

}  // namespace basin::spectral
