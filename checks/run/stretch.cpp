#include "checks/run/stretch.hpp"

#include <algorithm>
#include <cmath>

#include "expr/derivative.hpp"
#include "linalg/verified.hpp"

namespace basin {
namespace {

constexpr std::size_t max_size = 2000, always_up_to = 8;

}  // namespace

std::optional<double> Stretch::over(const std::vector<Interval>& box, std::size_t step, double motion, double cost) {
  if (box.size() > max_size) return std::nullopt;
  if (!derivative_) {
    const Expr tangent = method_->state.graph().variable("tangent#", method_->state.shape());
    column_ = derivative_along({&method_->next_state, 1}, method_->state, tangent).front();
    derivative_.emplace(std::vector{method_->state, method_->step, tangent}, std::vector{column_});
    reads_state_ = mentions(column_, method_->state);
    reads_step_ = mentions(column_, method_->step);
  }
  const auto size = static_cast<double>(box.size());
  const double work = box.size() <= always_up_to ? 0 : size * (derivative_->cost() + size * size / 8);
  credit_ += cost;

  double scale = 1e-3;
  for (const Interval& side : box) scale = std::max(scale, side.magnitude());
  const double horizon = std::floor(work / cost), margin = std::max(1.5 * horizon * motion, 0x1p-36 * scale);
  const bool is_covered = covers(box, step);
  if (is_covered && (!reads_state_ || margin_ <= 16 * margin)) return bound_;
  if (credit_ < work || (reads_state_ && !std::isfinite(margin))) return is_covered ? bound_ : std::nullopt;

  credit_ = 0;
  margin_ = margin;
  bound_.reset();
  if (reads_state_) {
    const UpwardRounding rounding;
    for (std::size_t i = 0; i < box.size(); ++i) derivative_->input(0)[i] = box[i] + Interval::between(-margin, margin);
  }
  const auto first = static_cast<double>(step);
  derivative_->input(1).front() = Interval::between(first, first + horizon);
  return bound_ = jacobian_norm();
}

bool Stretch::covers(const std::vector<Interval>& box, std::size_t step) {
  if (!bound_ || (reads_step_ && !contains(derivative_->input(1).front(), step))) return false;
  return !reads_state_ ||
         std::equal(box.begin(), box.end(), derivative_->input(0).begin(),
                    [](const Interval& inner, const Interval& outer) { return is_subset(inner, outer); });
}

// Along a segment in the box, the change of the step is a mean of members of this matrix times the segment. The
// derivative is undefined wherever the step may jump.
std::optional<double> Stretch::jacobian_norm() {
  std::vector<Interval>& tangent = derivative_->input(2);
  Matrix<Interval> columns(tangent.size(), tangent.size());
  for (std::size_t j = 0; j < tangent.size(); ++j) {
    std::fill(tangent.begin(), tangent.end(), Interval());
    tangent[j] = Interval::exactly(1);
    derivative_->run();
    const std::vector<Interval>& column = (*derivative_)[column_];
    const auto is_known = [](const Interval& entry) { return entry.defined() && entry.is_finite(); };
    if (!std::all_of(column.begin(), column.end(), is_known)) return std::nullopt;
    std::copy(column.begin(), column.end(), columns.row(j).begin());
  }
  const double norm = tangent.size() == 1 ? columns(0, 0).magnitude() : enclose_operator_norm(columns.view()).upper();
  return std::isfinite(norm) ? std::optional(norm) : std::nullopt;
}

}  // namespace basin
