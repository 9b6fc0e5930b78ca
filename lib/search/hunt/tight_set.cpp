#include "search/hunt/tight_set.hpp"

#include <algorithm>
#include <cmath>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/identity.hpp"
#include "kernel/rules/radial.hpp"
#include "search/hunt/float_function.hpp"
#include "search/hunt/tight_point.hpp"

namespace basin {
namespace {

bool vanishes_on(Expr target, const TightSet& set) {
  Substitution onto;
  for (std::size_t i = 0; i < set.moving.size(); ++i) onto[set.moving[i]] = set.centre[i];
  return !onto.empty() && is_identically_zero(substitute(target, onto), 50'000);
}

/// The point, in the coordinates that move the target. A sign's value at its kink is not among them.
TightSet point_alone(Expr target, const TightPoint& point) {
  const auto without_multiplier = [](Expr, Expr node) {
    return node.op() == Op::sign ? sign(node.operand(0), node.graph().constant(0)) : node;
  };
  TightSet set;
  for (const Expr coordinate : coordinates_of(rewrite({&target, 1}, without_multiplier))) {
    if (is_radial_unknown(coordinate)) continue;
    const auto place = std::find(point.coordinates.begin(), point.coordinates.end(), coordinate);
    set.moving.push_back(coordinate);
    set.centre.push_back(point.values[place - point.coordinates.begin()]);
  }
  return set;
}

/// Frees each coordinate along which the target stays zero, such as a parameter.
TightSet without_parameters(Expr target, TightSet set) {
  for (auto i = std::ssize(set.moving); i-- > 0;) {
    TightSet wider = set;
    wider.moving.erase(wider.moving.begin() + i);
    wider.centre.erase(wider.centre.begin() + i);
    if (vanishes_on(target, wider)) set = std::move(wider);
  }
  return set;
}

/// Where two variables are equal: inequalities about two points are tight there.
TightSet diagonal(const Goal& goal, Expr target) {
  const auto variables = goal.variables().first(std::min<std::size_t>(goal.variables().size(), 12));
  for (std::size_t i = 0; i < variables.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (variables[i].shape() != variables[j].shape()) continue;
      TightSet set{entries(variables[i]), entries(variables[j])};
      const auto is_used = [&](Expr x) {
        return std::count(goal.coordinates().begin(), goal.coordinates().end(), x) != 0;
      };
      if (std::all_of(set.moving.begin(), set.moving.end(), is_used) &&
          std::all_of(set.centre.begin(), set.centre.end(), is_used) && vanishes_on(target, set)) {
        return set;
      }
    }
  }
  return {};
}

/// The null space of the Hessian at the point, from its reduced row echelon form rounded to fractions.
TightSet flat_directions(Expr target, const TightSet& alone, const TightPoint& point) {
  const std::size_t n = alone.moving.size();
  std::vector<Expr> curvatures;
  for (const Expr slope : gradient(target, alone.moving)) {
    const std::vector<Expr> row = gradient(slope, alone.moving);
    curvatures.insert(curvatures.end(), row.begin(), row.end());
  }
  std::vector<double> matrix = values_at(curvatures, point.coordinates, TightPointFinder::in_doubles(point));
  double scale = 0;
  for (const double value : matrix) scale = max(scale, std::abs(value));
  std::vector<bool> is_pivot(n);
  for (std::size_t k = 0; k < n; ++k) {  // the matrix is semidefinite, so the diagonal serves
    const double pivot = matrix[k * n + k];
    if (!(is_pivot[k] = std::abs(pivot) > 1e-9 * scale)) continue;
    for (std::size_t j = 0; j < n; ++j) matrix[k * n + j] /= pivot;
    for (std::size_t i = 0; i < n; ++i) {
      const double ratio = i == k ? 0 : matrix[i * n + k];
      for (std::size_t j = 0; j < n; ++j) matrix[i * n + j] -= ratio * matrix[k * n + j];
    }
  }
  TightSet set;
  for (std::size_t k = 0; k < n; ++k) {
    if (!is_pivot[k]) continue;
    set.moving.push_back(alone.moving[k]);
    set.centre.push_back(alone.centre[k]);
    for (std::size_t j = 0; j < n; ++j) {
      if (is_pivot[j]) continue;
      const Rational ratio = Rational::from_double(matrix[k * n + j]), reach(1, 1'000'000'000);
      set.centre.back() =
          set.centre.back() - simplest_between(ratio - reach, ratio + reach) * (alone.moving[j] - alone.centre[j]);
    }
  }
  return set.moving.size() < n && vanishes_on(target, set) ? set : TightSet();
}

/// Where the target has a slope, only the active conditions hold it back, so all their coordinates must move.
TightSet with_active_conditions(const Goal& goal, const TightPoint& point, TightSet set) {
  const std::vector<double> at = TightPointFinder::in_doubles(point);
  const auto is_small = [](double value) { return std::abs(value) < 1e-12; };
  const auto is_moving = [&](Expr x) { return std::count(set.moving.begin(), set.moving.end(), x) != 0; };
  const std::vector<double> slopes = values_at(gradient(goal.atoms().back().term, set.moving), point.coordinates, at);
  if (std::all_of(slopes.begin(), slopes.end(), is_small) || !variables_of(set.centre).empty()) return set;
  for (const Atom& atom : goal.atoms().first(goal.atoms().size() - 1)) {
    const std::vector<Expr> used = coordinates_of(atom.term);
    if (std::none_of(used.begin(), used.end(), is_moving) ||
        !is_small(values_at({&atom.term, 1}, point.coordinates, at).front()))
      continue;
    for (std::size_t i = 0; i < at.size(); ++i) {
      const Expr x = point.coordinates[i];
      if (is_moving(x) || is_radial_unknown(x) || std::count(used.begin(), used.end(), x) == 0) continue;
      set.moving.push_back(x);
      set.centre.push_back(point.values[i]);
    }
  }
  return set;
}

}  // namespace

TightSet tight_set(const Goal& goal, const TightPoint& point) {
  const Expr target = goal.atoms().back().term;
  const TightSet alone = point_alone(target, point);
  if (alone.moving.size() > 16) return alone;
  TightSet best = without_parameters(target, alone);
  for (TightSet set : {diagonal(goal, target), flat_directions(target, alone, point)}) {
    if (!set.moving.empty() && set.moving.size() < best.moving.size()) best = std::move(set);
  }
  return with_active_conditions(goal, point, std::move(best));
}

}  // namespace basin
