#include "checks/landscape/conclusions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "expr/build.hpp"
#include "expr/function_predicates.hpp"
#include "expr/identity.hpp"
#include "expr/singularities.hpp"

namespace basin::landscape {
namespace {

constexpr int boundary_level = 5;

/// Whether a signed permutation keeps the function and the equations, and carries one point to the other.
bool are_symmetric(const Terrain& terrain, const Entry& from, const Entry& to, bool only_negate) {
  const std::vector<Expr>& coordinates = entries(terrain.function.parameter);
  std::vector<bool> used(coordinates.size());
  std::vector<Expr> image;
  Box moved;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const double target = to.place.box[i].midpoint();
    const auto fits = [&](std::size_t j) {
      return !used[j] &&
             std::abs(std::abs(from.place.box[j].midpoint()) - std::abs(target)) < 1e-9 * (1 + std::abs(target));
    };
    std::size_t source = only_negate || fits(i) ? i : 0;
    while (!only_negate && source < coordinates.size() && !fits(source)) ++source;
    if (source == coordinates.size()) return false;
    used[source] = true;
    const Interval& side = from.place.box[source];
    const bool negate = only_negate || side.midpoint() * target < -1e-20;
    image.push_back(negate ? -coordinates[source] : coordinates[source]);
    moved.push_back(negate ? Interval::between(-side.upper(), -side.lower()) : side);
  }
  const Expr point = stack(image, terrain.function.parameter.shape());
  const auto is_kept = [&](Expr term) {
    return is_identically_zero(substitute(term, {{terrain.function.parameter, point}}) - term);
  };
  const std::vector<Expr> equations = terrain.equations.expressions();
  return to.accounts_for(moved) && is_kept(terrain.function.body) &&
         std::all_of(equations.begin(), equations.end(), is_kept);
}

bool have_equal_values(const Terrain& terrain, const Census& census, const Entry& a, const Entry& b) {
  if (are_symmetric(terrain, a, b, true) || are_symmetric(terrain, a, b, false)) return true;
  const Expr x = census.exact_point(a), y = census.exact_point(b);
  return x && y && is_identically_zero(terrain.function(x) - terrain.function(y));
}

/// Each is tied to an earlier one, or to one that is.
bool are_all_equal(const Terrain& terrain, const Census& census, std::vector<const Entry*> rest) {
  std::vector<const Entry*> tied{rest.back()};
  rest.pop_back();
  for (std::size_t next = 0; next < tied.size() && !rest.empty(); ++next) {
    std::erase_if(rest, [&](const Entry* entry) {
      terrain.graph().deadline.check();
      if (!have_equal_values(terrain, census, *tied[next], *entry)) return false;
      tied.push_back(entry);
      return true;
    });
  }
  return rest.empty();
}

/// A continuous function is least on a compact region at a critical point or on the boundary.
std::optional<bool> is_least(const Terrain& terrain, Census& census, const Entry& minimum) {
  const Formula region = terrain.equations && terrain.inequalities;
  const std::optional<Rational> value = minimum.place.value.exact_upper();
  const Formula as_low = value ? is_nonnegative(*value - terrain.function.body) : Formula::truth(true);
  const auto is_higher_on = [&](const Formula& condition) {
    return condition.is_comparison() && condition.relation() == Relation::nonnegative &&
           !may_jump({terrain.function.parameter, condition.term()}) &&
           census.is_satisfiable(region && is_zero(condition.term()) && as_low, boundary_level) == false;
  };
  const std::vector<Formula> conditions = conjuncts_of(terrain.inequalities);
  if (!may_jump(terrain.function) && std::all_of(conditions.begin(), conditions.end(), is_higher_on)) return true;
  const Expr point = census.exact_point(minimum);
  if (!point) return std::nullopt;
  const auto is_beaten =
      census.is_satisfiable(region && is_positive(terrain.function(point) - terrain.function.body), 4);
  return is_beaten ? std::optional(!*is_beaten) : std::nullopt;
}

void judge_minima(const Terrain& terrain, Census& census, Landscape& landscape) {
  std::vector<const Entry*> minima;
  double lowest = HUGE_VAL;
  bool all_known = landscape.complete;
  for (const Entry& entry : census.entries()) {
    if (entry.is_outside || !entry.place.exists) continue;
    lowest = std::min(lowest, entry.place.value.upper());
    if (entry.place.local_minimum == true) minima.push_back(&entry);
    all_known = all_known && entry.place.local_minimum.has_value();
  }
  const auto spurious =
      std::count_if(minima.begin(), minima.end(), [&](const Entry* e) { return e->place.value.lower() > lowest; });
  if (spurious > 0) {
    landscape.all_minima_global = false;
    landscape.about_minima =
        fmt::format("{} of the {} local minima {} spurious", spurious, minima.size(), spurious == 1 ? "is" : "are");
  } else if (!all_known) {
    landscape.about_minima = "no spurious minimum was found, but not every critical point is classified";
  } else if (minima.empty()) {
    landscape.about_minima = "no critical point is a local minimum";
  } else if (!are_all_equal(terrain, census, minima)) {
    landscape.about_minima = "the values of the local minima agree within rounding, but were not shown to be equal";
  } else {
    landscape.about_minima = "the local minima have one value, but the boundary was not shown to be no lower";
    landscape.all_minima_global = is_least(terrain, census, *minima.front());
    if (landscape.all_minima_global == true) landscape.about_minima = "every local minimum is global";
    if (landscape.all_minima_global == false)
      landscape.about_minima = "the function is lower towards the boundary than at its local minima";
  }
}

}  // namespace

void draw_conclusions(const Terrain& terrain, Census& census, Landscape& landscape) {
  const auto& points = landscape.points;
  const auto is_flat_saddle = [](const CriticalPlace& p) {
    return p.exists && p.local_minimum == false && p.strict_saddle == false;
  };
  const auto is_benign = [](const CriticalPlace& p) { return p.local_minimum == true || p.strict_saddle == true; };
  if (landscape.complete && std::all_of(points.begin(), points.end(), is_benign)) landscape.all_saddles_strict = true;
  if (std::any_of(points.begin(), points.end(), is_flat_saddle)) landscape.all_saddles_strict = false;
  judge_minima(terrain, census, landscape);
}

}  // namespace basin::landscape
