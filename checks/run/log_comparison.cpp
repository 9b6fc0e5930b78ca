#include "checks/run/log_comparison.hpp"

#include <cmath>

namespace basin {
namespace {

constexpr double free_operations = 1e9, operations_per_step = 5e4;
/// The arithmetic inside a direction can lose far more than the last rounding does.
constexpr double notable_share = 1e-3, notable_roundings = 16;

}  // namespace

LogComparison::LogComparison(const Document& document, const Claim& claim, const RunOptions& options) {
  try {
    const Method method = method_of(document, claim, options);
    next_point_ = method.next_point;
    own_step_.emplace(std::vector{method.state, method.step}, std::vector{next_point_});
  } catch (const UsageError&) {
    own_step_.reset();
  }
}

void LogComparison::compare(std::size_t step, const std::vector<double>& point, const std::vector<double>& next,
                            double rounding, LogFindings& findings) {
  if (!own_step_ || operations_ > free_operations + operations_per_step * static_cast<double>(step)) return;
  operations_ += own_step_->cost();
  own_step_->input(0) = point;
  own_step_->input(1).front() = static_cast<double>(step);
  own_step_->run();
  const std::vector<double>& own_next = (*own_step_)[next_point_];

  // In units of the rounding, so that nothing underflows.
  const double unit = 1 / std::max(rounding, 1e-300);
  double own2 = 0, logged2 = 0, product = 0, difference2 = 0;
  for (std::size_t i = 0; i < point.size(); ++i) {
    const double own = (own_next[i] - point[i]) * unit, logged = (next[i] - point[i]) * unit;
    own2 += own * own;
    logged2 += logged * logged;
    product += own * logged;
    difference2 += square(own - logged);
  }
  if (!std::isfinite(own2 + logged2)) return;
  ++findings.compared;
  const double length = std::sqrt(own2), difference = std::sqrt(difference2);
  const bool departs = difference > notable_roundings + notable_share * length;
  if (!departs && length < notable_roundings / notable_share) return;
  const Departure departure{step, difference / std::max(length, 1.0), product / std::max(own2, 1.0),
                            product / std::max(length * std::sqrt(logged2), 1.0)};
  if (departs && findings.departures++ == 0) findings.first_departure = departure;
  if (!findings.worst_departure || departure.relative > findings.worst_departure->relative)
    findings.worst_departure = departure;
}

}  // namespace basin
