// Proofs and witnesses. Only the kernel can construct them, so holding one means that it has been checked.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernel/goal.hpp"
#include "kernel/step.hpp"

namespace basin {

class CoverTree;

/// The goal has no solution. Cheap to copy.
class Proof {
 public:
  [[nodiscard]] const Goal& goal() const { return contents_->goal; }
  [[nodiscard]] const Step& step() const { return contents_->step; }
  /// One for each subgoal of the step.
  [[nodiscard]] std::span<const Proof> premises() const { return contents_->premises; }
  /// The boxes of a `cover` step, if they were kept.
  [[nodiscard]] const CoverTree* cells() const { return contents_->cells.get(); }

 private:
  friend class Reduction;
  friend class Cover;

  struct Contents {
    Goal goal;
    Step step;
    std::vector<Proof> premises;
    std::shared_ptr<const CoverTree> cells;
  };

  explicit Proof(Contents contents) : contents_(std::make_shared<const Contents>(std::move(contents))) {}

  std::shared_ptr<const Contents> contents_;
};

/// Throws Rejected unless the premises prove exactly these goals, in order.
void require_premises(std::span<const Goal> subgoals, std::span<const Proof> premises);

/// A step that the kernel has accepted, waiting for proofs of its subgoals.
class Reduction {
 public:
  /// Applies the step's rule. Throws Rejected.
  Reduction(Goal goal, Step step);

  [[nodiscard]] std::span<const Goal> subgoals() const { return subgoals_; }
  /// Throws Rejected unless the premises prove exactly the subgoals, in order.
  [[nodiscard]] Proof close(std::vector<Proof> premises = {}) const;

 private:
  Goal goal_;
  Step step_;
  std::vector<Goal> subgoals_;
};

/// The goal has a solution: `point()`, or one in the box that has `point()` and `far_corner()` as opposite corners.
class Witness {
 public:
  [[nodiscard]] const Goal& goal() const { return goal_; }
  [[nodiscard]] const Step& step() const { return step_; }
  [[nodiscard]] const Point& point() const { return point_; }
  /// Empty for an exact point.
  [[nodiscard]] const Point& far_corner() const { return far_corner_; }
  [[nodiscard]] std::span<const Proof> premises() const { return premises_; }

 private:
  friend class Exhibit;
  Witness(Goal goal, Step step) : goal_(std::move(goal)), step_(std::move(step)) {}

  Goal goal_;
  Step step_;
  Point point_, far_corner_;
  std::vector<Proof> premises_;
};

/// A proposed solution that evaluation has not contradicted. Where evaluation leaves a literal open, as it does with
/// every predicate, a subgoal says that the literal's negation fails at the point.
class Exhibit {
 public:
  /// For a `point` or `crossing` step: see exhibit.hpp. Throws Rejected.
  Exhibit(Goal goal, Step step, int min_bits = 0);

  [[nodiscard]] std::span<const Goal> subgoals() const { return subgoals_; }
  /// Throws Rejected unless the premises prove exactly the subgoals, in order.
  [[nodiscard]] Witness close(std::vector<Proof> premises = {}) const;

 private:
  Witness pending_;
  std::vector<Goal> subgoals_;
};

}  // namespace basin
