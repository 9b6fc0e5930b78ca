// Counts work, so that an attempt stops at the same place on every machine.
#pragma once

#include <exception>

#include "expr/deadline.hpp"

namespace basin {

/// The attempt needs more effort than it was given.
class OverBudget : public std::exception {};

class Budget {
 public:
  /// About what one step on a term of an exact polynomial costs, in simple operations.
  static constexpr double per_term = 100;

  Budget(double operations, const Deadline& deadline) : left_(operations), deadline_(deadline) {}

  /// Throws OverBudget or Interrupted. Call it before the work.
  void spend(double operations) {
    expect(operations);
    left_ -= operations;
    since_check_ += operations;
    if (since_check_ < 1e5) return;
    since_check_ = 0;
    deadline_.check();
  }
  void spend_on_terms(std::size_t count) { spend(per_term * static_cast<double>(count)); }
  /// Throws OverBudget unless this much is left.
  void expect(double operations) const {
    if (operations > left_) throw OverBudget();
  }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }

 private:
  double left_;
  double since_check_ = 0;
  Deadline deadline_;
};

}  // namespace basin
