#include "search/hunt/equations.hpp"

#include <algorithm>
#include <cmath>

#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "kernel/exhibit.hpp"
#include "linalg/dense.hpp"
#include "linalg/exact.hpp"
#include "search/hunt/float_function.hpp"

namespace basin {
namespace {

double largest(const std::vector<double>& values) {
  double result = 0;
  for (const double value : values) result = max(result, std::abs(value));
  return result;
}

}  // namespace

ActiveEquations::ActiveEquations(const Goal& goal, const Domain& domain, const std::vector<double>& point)
    : domain_(&domain), variables_(goal.variables().begin(), goal.variables().end()) {
  if (domain.size() > 200 || scalar_cost(goal.formula().expressions()) > 50'000) return;
  const std::vector<Expr> candidates = equations_of(goal);
  const std::vector<double> values = values_at(candidates, domain.coordinates(), point);
  std::vector<std::vector<double>> rows;  // eliminated in turn, to pick independent equations and coordinates
  for (std::size_t which = 0; which < candidates.size(); ++which) {
    const std::vector<Expr> slopes = gradient(candidates[which], domain.coordinates());
    std::vector<double> row = values_at(slopes, domain.coordinates(), point);
    const double steepness = largest(row);
    if (!(std::abs(values[which]) <= 1e-9 * steepness * (1 + largest(point)))) continue;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const std::size_t place = domain.place_of(pivots_[k]);
      const double factor = row[place] / rows[k][place];
      for (std::size_t j = 0; j < row.size(); ++j) row[j] -= factor * rows[k][j];
    }
    // Prefers a coordinate in which the equation is affine, and that no bound holds in place.
    const auto merit = [&](std::size_t j) {
      const bool is_affine = !mentions(slopes[j], domain.coordinates()[j]);
      return std::abs(row[j]) * (is_affine ? 1e3 : 1) * (domain.is_at_bound(point, j) ? 1e-5 : 1);
    };
    if (!(largest(row) > 1e-7 * steepness)) continue;
    std::size_t best = 0;
    for (std::size_t j = 1; j < row.size(); ++j) best = merit(j) > merit(best) ? j : best;
    chosen_.emplace_back(which);
    equations_.push_back(candidates[which]);
    pivots_.push_back(domain.coordinates()[best]);
    rows.push_back(std::move(row));
  }
  std::sort(pivots_.begin(), pivots_.end(), [&](Expr a, Expr b) { return domain.place_of(a) < domain.place_of(b); });
  for (const Expr equation : equations_) {
    const std::vector<Expr> row = gradient(equation, pivots_);
    jacobian_.insert(jacobian_.end(), row.begin(), row.end());
  }
}

std::optional<Point> ActiveEquations::solve_exactly(Point rounded) const {
  const Substitution at_point = assign(variables_, rounded);
  const auto exactly = [&](std::span<const Expr> terms) {
    std::vector<Rational> values;
    for (const Expr value : substitute(terms, at_point)) {
      if (value.op() == Op::constant) values.push_back(value.value());
    }
    return values;
  };
  const std::size_t size = pivots_.size();
  const std::vector<Rational> misses = exactly(equations_), slopes = exactly(jacobian_);
  if (misses.size() != size || slopes.size() != size * size) return std::nullopt;
  const auto move = solve(MatrixView<Rational>(slopes.data(), size, size), misses);
  if (!move) return std::nullopt;
  for (std::size_t i = 0; i < size; ++i) rounded[pivots_[i]] -= (*move)[i];
  return rounded;
}

std::optional<Step> ActiveEquations::crossing(const Point& rounded) const {
  const std::size_t size = pivots_.size();
  std::vector<double> point = domain_->approximate(rounded);
  std::optional<Matrix<double>> inverted;
  for (int step = 0; step < 8; ++step) {
    inverted = inverse(Matrix<double>(size, size, values_at(jacobian_, domain_->coordinates(), point)));
    if (!inverted) return std::nullopt;
    const std::vector<double> move = multiply(*inverted, values_at(equations_, domain_->coordinates(), point));
    for (std::size_t i = 0; i < size; ++i) point[domain_->place_of(pivots_[i])] -= move[i];
  }
  if (!std::isfinite(largest(point))) return std::nullopt;
  std::vector<Rational> values, radii(point.size());
  for (const Expr coordinate : domain_->coordinates()) values.push_back(rounded.at(coordinate));
  for (const Expr pivot : pivots_) {
    const std::size_t place = domain_->place_of(pivot);
    radii[place] = pow(Rational(10), static_cast<int>(std::log10(1 + largest(point))) - 11);
    const Rational middle = Rational::from_double(point[place]), reach = radii[place] / 10;
    values[place] = shortest_decimal_between(middle - reach, middle + reach);
  }
  Step step("crossing");
  step.set("values", values).set("radii", radii).set("equations", chosen_).set_doubles("inverse", inverted->data());
  return step;
}

}  // namespace basin
