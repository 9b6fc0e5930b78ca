#include "checks/run/logged_region.hpp"

#include <algorithm>
#include <limits>

#include "checks/run/judge.hpp"
#include "expr/build.hpp"
#include "expr/map_leaves.hpp"
#include "expr/placing.hpp"
#include "kernel/regions.hpp"

namespace basin {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::vector<Expr> expressions_of(const Formula& first, const Formula& second) {
  std::vector<Expr> all = first.expressions();
  for (const Expr term : second.expressions()) all.push_back(term);
  return all;
}

}  // namespace

void enclose_row(std::span<const double> row, double misread, std::span<Interval> entries) {
  const Interval error = Interval::between(-misread, misread);
  for (std::size_t i = 0; i < row.size(); ++i) entries[i] = Interval::exactly(row[i]) + error;
}

Truth truth_by(ArrayFunction<Interval>& terms, const Formula& formula) {
  bool is_open = false;
  const Formula decided = map_leaves(formula, [&](const Formula& leaf) {
    const Truth truth = leaf.is_comparison() ? truth_of(terms[leaf.term()], leaf) : Truth::unsure;
    is_open = is_open || !is_decided(truth);
    return Formula::truth(truth == Truth::yes);
  });
  return decided.is_true() ? Truth::yes : is_open ? Truth::open : Truth::no;
}

LoggedRegion::LoggedRegion(const Method& method)
    : region_(method.inside && method.assumed),
      doubt_(method.assumed_in_doubt),
      terms_({method.state}, expressions_of(region_, doubt_)),
      safe_distance_(infinity) {
  const Claim& claim = *method.claim;
  const Expr point = claim.correlation ? claim.correlation->point : claim.sharpness->point;
  const Goal goal(*claim.graph, region_of(claim, point));
  std::vector<bool> is_known(goal.literals().size());
  Evaluator<Interval> evaluate;
  for (const Bound& bound : bounds_of(goal)) {
    if (bound.variable != point) continue;
    is_known[bound.literal] = true;
    lower_.resize(point.size(), -infinity);
    upper_.resize(point.size(), infinity);
    for (std::size_t i = 0; i < bound.positions.size(); ++i) {
      const Interval& value = evaluate(bound.value)[i];
      double& end = (bound.is_lower ? lower_ : upper_)[bound.positions[i]];
      end = bound.is_lower ? std::max(end, value.upper()) : std::min(end, value.lower());
    }
  }
  for (const Ball& ball : balls_of(goal)) {
    if (ball.is_sphere || ball.offsets.size() != 1 || ball.variable() != point) continue;
    const Interval room = evaluate(sqrt(ball.radius_squared) - sqrt(sqnorm(ball.centre() - method.optimum))).front();
    is_known[ball.literal] = room.defined();
    safe_distance_ = std::min(safe_distance_, room.lower());
  }
  is_plain_ = doubt_.is_false() && std::count(is_known.begin(), is_known.end(), false) == 0;
}

// Under any rounding, a computed sum below a double shows the exact sum to be below it too.
bool LoggedRegion::is_well_inside(std::span<const double> row, double misread, double distance) const {
  bool is_inside = is_plain_ && distance < safe_distance_;
  for (std::size_t i = 0; i < lower_.size() && is_inside; ++i)
    is_inside = lower_[i] + misread < row[i] && row[i] + misread < upper_[i];
  return is_inside;
}

Truth LoggedRegion::contains(std::span<const double> row, double misread, double distance) {
  if (is_well_inside(row, misread, distance)) return Truth::yes;
  enclose_row(row, misread, terms_.input(0));
  terms_.run();
  const Truth truth = truth_by(terms_, region_);
  return truth == Truth::yes && truth_by(terms_, doubt_) != Truth::no ? Truth::unsure : truth;
}

}  // namespace basin
