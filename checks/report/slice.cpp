// Chooses a slice, and maps between it and the region.
#include "checks/report/slice.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "clarke/predicates.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "kernel/goal.hpp"

namespace basin::report {
namespace {

using Entries = std::vector<double>;
using Region = Variable::Region;

constexpr double degree = std::numbers::pi / 180, rim = 1.04;

double inner(const Entries& a, const Entries& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

void add_multiple(Entries& sum, double factor, const Entries& addend) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * addend[i];
}

Entries unit_vector(std::size_t size, std::size_t which) {
  Entries unit(size);
  unit[which] = 1;
  return unit;
}

/// Returns the length that it had.
double normalise(Entries& vector) {
  const double length = std::sqrt(inner(vector, vector));
  for (double& entry : vector) entry = length > 0 ? entry / length : 0;
  return length;
}

std::string entry_name(Expr variable, std::size_t which) {
  return variable.name() + (variable.shape().is_scalar() ? "" : variable.shape().subscript(which));
}

/// A member of the set, wherever its functions are differentiable.
Expr member_of(const ConvexSet& set) {
  switch (set.kind()) {
    case ConvexSet::Kind::clarke:
    case ConvexSet::Kind::goldstein: {
      const ScalarFunction function = set.function();
      return substitute(gradient(function.body, function.parameter), {{function.parameter, set.point()}});
    }
    case ConvexSet::Kind::sum:
      return member_of(set.parts()[0]) + member_of(set.parts()[1]);
    case ConvexSet::Kind::multiple:
      return set.factor() * member_of(set.parts()[0]);
    case ConvexSet::Kind::tangent:
      return tangent_part(set.point(), member_of(set.parts()[0]));
    case ConvexSet::Kind::hull:
      break;
  }
  return set.points();  // its first row is used
}

}  // namespace

/// What to show of one entry of a variable.
struct Slice::Extent {
  Expr variable;
  std::size_t entry;
  double low, high;
  /// How far the anchor is from the middle, for its width; negative if the entry cannot move.
  double interest;
};

Slice::Slice(const Claim& claim, const Location& anchor) : claim_(&claim), region_(claim.assumptions) {
  std::vector<Extent> extents;
  const Variable *sphere = nullptr, *first = nullptr;
  std::size_t dimension = 0;
  for (const Variable& variable : claim.variables) {
    if (variable.region == Region::set) {
      if (const auto* membership = variable.constraint.predicate_as<Membership>())
        members_.emplace_back(variable.symbol, member_of(membership->set));
      evaluator_.bind(variable.symbol, Entries(variable.symbol.size()));
      continue;
    }
    const std::vector<Extent> own = settle(variable, anchor);
    extents.insert(extents.end(), own.begin(), own.end());
    const bool is_sphere = variable.region == Region::sphere && own.size() > 1;
    dimension += own.size() - (is_sphere ? 1 : 0);
    if (first == nullptr) first = &variable;
    if (is_sphere && sphere == nullptr) sphere = &variable;
    if (!is_sphere) region_ = region_ && variable.constraint;
  }
  if (sphere != nullptr) {
    chart_sphere(sphere->symbol);
  } else if (!anchor.contains(first->symbol) || !chart_ball(*first)) {
    chart_coordinates(std::move(extents));
    description_ = anchor.empty() ? " This is a slice: the other coordinates are in the middle of their ranges."
                                  : " This is a slice: the other coordinates are those of the marked point.";
  }
  is_whole_ = dimension == axes_.size();
  if (is_whole_) description_.clear();
  if (!members_.empty())
    description_ += " A variable that ranges over a set stands at one member of it, such as the gradient.";
}

/// Gives the variable its place in the anchor.
std::vector<Slice::Extent> Slice::settle(const Variable& variable, const Location& anchor) {
  const Expr symbol = variable.symbol;
  Entries low(symbol.size(), -HUGE_VAL), high(symbol.size(), HUGE_VAL);
  const Formula conditions = variable.constraint && claim_->assumptions;
  if (variable.region == Region::ball) {
    const double radius = rim * evaluator_(variable.radius).front();
    const Entries& centre = evaluator_(variable.centre);
    for (std::size_t i = 0; i < low.size(); ++i) {
      low[i] = centre[i % centre.size()] - radius;
      high[i] = centre[i % centre.size()] + radius;
    }
  } else if (variable.region != Region::sphere) {
    constexpr std::size_t max_cost = 100'000;
    const Goal goal(*claim_->graph, scalar_cost(conditions.expressions()) < max_cost ? claim_->regions() && conditions
                                                                                     : variable.constraint);
    for (std::size_t i = 0; i < goal.coordinates().size(); ++i) {
      const std::vector<Expr>& terms = entries(symbol);
      const auto at =
          static_cast<std::size_t>(std::find(terms.begin(), terms.end(), goal.coordinates()[i]) - terms.begin());
      const Range& range = goal.ranges()[i];
      if (at < terms.size() && range.lower) low[at] = range.lower->to_double();
      if (at < terms.size() && range.upper) high[at] = range.upper->to_double();
    }
  }
  Entries& place = anchor_[symbol];
  std::vector<Extent> extents;
  for (std::size_t i = 0; i < low.size(); ++i) {
    const double middle =
        std::isfinite(high[i] - low[i]) ? (low[i] + high[i]) / 2 : std::min(std::max(0.0, low[i]), high[i]);
    place.push_back(anchor.contains(symbol) ? anchor.at(symbol)[i] : middle);
    const double reach = std::max(2.0, 2 * std::abs(place[i] - middle));
    const double from = std::isfinite(low[i]) ? low[i] : middle - reach,
                 to = std::isfinite(high[i]) ? high[i] : middle + reach;
    extents.push_back(from < to ? Extent{symbol, i, from, to, std::abs(place[i] - middle) / (to - from)}
                                : Extent{symbol, i, middle - 1, middle + 1, -1});
  }
  if (variable.region == Region::sphere && normalise(place) == 0) place.back() = 1;
  evaluator_.bind(symbol, place);
  return extents;
}

void Slice::chart_sphere(Expr variable) {
  const std::size_t size = variable.size();
  is_spherical_ = true;
  directions_ = {{variable, unit_vector(size, 0)}, {variable, unit_vector(size, 1)}};
  axes_ = {
      {"angle from " + entry_name(variable, 0) + " towards " + entry_name(variable, 1) + ", in degrees", -186, 186}};
  description_ = " This is a slice through the sphere of " + variable.name() + "; other variables are held fixed.";
  if (size == 2) return;
  Entries pole = anchor_.at(variable);
  pole[0] = pole[1] = 0;
  if (normalise(pole) == 0 || size == 3) pole = unit_vector(size, 2);
  directions_.push_back({variable, pole});
  axes_.push_back({"latitude, towards " + (size == 3 ? entry_name(variable, 2) : "the other entries"), -91, 91});
}

/// With many dimensions, a plane of two coordinates through a point near the rim would barely meet the ball.
bool Slice::chart_ball(const Variable& variable) {
  const Expr symbol = variable.symbol;
  if (variable.region != Region::ball || symbol.size() <= 2 || variable.centre.size() != symbol.size()) return false;
  Entries along = anchor_.at(symbol);
  add_multiple(along, -1, evaluator_(variable.centre));
  const double distance = normalise(along), radius = rim * evaluator_(variable.radius).front();
  if (!(distance > 0)) return false;
  const auto least = std::min_element(along.begin(), along.end(), [](double a, double b) { return a * a < b * b; });
  const auto entry = static_cast<std::size_t>(least - along.begin());
  Entries across = unit_vector(along.size(), entry);
  add_multiple(across, -*least, along);
  normalise(across);
  directions_ = {{symbol, along, distance}, {symbol, across}};
  axes_ = {{symbol.name() + ": from the centre towards the marked point", -radius, radius},
           {"across, towards " + entry_name(symbol, entry), -radius, radius}};
  description_ = " This is a slice: a plane through the centre of the ball and the marked point.";
  return true;
}

void Slice::chart_coordinates(std::vector<Extent> extents) {
  if (extents.size() > 2) {
    std::stable_sort(extents.begin(), extents.end(),
                     [](const Extent& a, const Extent& b) { return a.interest > b.interest; });
    extents.resize(2);
  }
  for (const Extent& extent : extents) {
    const Expr symbol = extent.variable;
    directions_.push_back({symbol, unit_vector(symbol.size(), extent.entry), anchor_.at(symbol)[extent.entry]});
    coordinates_.push_back(entries(symbol)[extent.entry]);
    // The padding leaves room for a mark on the boundary.
    const double padding = (extent.high - extent.low) * (rim - 1) / 2;
    axes_.push_back({entry_name(symbol, extent.entry), extent.low - padding, extent.high + padding});
  }
}

Location Slice::location_at(double x, double y) const {
  Location point = anchor_;
  const std::array<double, 3> weights =
      is_spherical_ ? std::array{std::cos(y * degree) * std::cos(x * degree),
                                 std::cos(y * degree) * std::sin(x * degree), std::sin(y * degree)}
                    : std::array{x, y, 0.0};
  if (is_spherical_) point[directions_[0].variable].assign(directions_[0].unit.size(), 0);
  for (std::size_t i = 0; i < directions_.size(); ++i)
    add_multiple(point[directions_[i].variable], weights[i] - directions_[i].offset, directions_[i].unit);
  return point;
}

Layer::Row Slice::position_of(const Location& point) {
  Layer::Row row{};
  for (std::size_t i = 0; i < directions_.size(); ++i) {
    const auto& [variable, unit, offset] = directions_[i];
    Entries step = point.contains(variable) ? point.at(variable) : anchor_.at(variable);
    if (!is_spherical_) add_multiple(step, -1, anchor_.at(variable));
    row[i] = offset + inner(step, unit);
  }
  if (is_spherical_)
    row = {std::atan2(row[1], row[0]) / degree, std::atan2(row[2], std::hypot(row[0], row[1])) / degree};
  if (is_curve()) row[1] = sample(location_at(row[0], 0)).value;
  if (!std::isfinite(row[1])) row[1] = 0;
  return row;
}

std::optional<double> Slice::held_value(Expr coordinate) const {
  for (const auto& [variable, values] : anchor_) {
    const std::vector<Expr>& terms = entries(variable);
    const auto found = std::find(terms.begin(), terms.end(), coordinate);
    if (found != terms.end()) return values[static_cast<std::size_t>(found - terms.begin())];
  }
  return std::nullopt;
}

}  // namespace basin::report
