// The rule `separate`: bounds a sum by bounding its parts, each on its own few variables.
#pragma once

#include <span>
#include <vector>

#include "kernel/rule.hpp"

namespace basin {

/// Sums, cut into parts that have no coordinate in common but the shared ones.
class Separation {
 public:
  struct Part {
    /// Its own coordinates, then the shared ones.
    std::vector<Expr> coordinates;
    /// These stand for them below, and are the same variables for every part: equal parts become equal goals.
    std::vector<Expr> names;
    /// Its share of each sum.
    std::vector<Expr> shares;
    /// The other atoms that mention only its coordinates, and the ranges of those.
    Formula constraints;
  };

  /// Cuts the terms of these atoms of the goal. `shared` indexes its coordinates.
  Separation(const Goal& goal, std::span<const std::size_t> atoms, std::span<const std::size_t> shared);

  [[nodiscard]] std::span<const Part> parts() const { return parts_; }
  /// What is left of each sum.
  [[nodiscard]] std::span<const Expr> constants() const { return constants_; }

 private:
  std::vector<Part> parts_;
  std::vector<Expr> constants_;
};

/// Cuts the combination of `atoms` with `multipliers`. Each part gets one of the `bounds`, plus its own value at
/// `anchor` if that lists the goal's coordinates. The subgoals say that no part exceeds its bound (with `strict`,
/// reaches it), and last that the bounds add up to too little. Equal subgoals are given once.
[[nodiscard]] std::vector<Goal> separation_rule(const Goal& goal, const Step& step, Precision precision);

}  // namespace basin
