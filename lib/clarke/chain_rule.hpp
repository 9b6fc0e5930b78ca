// The set that the chain rule gives at a point: the hull of the gradients for all multipliers of the active kinks.
#pragma once

#include "clarke/body.hpp"
#include "clarke/pieces.hpp"

namespace basin::clarke {

/// Contains a group's share of the subdifferential.
struct ChainRuleSet {
  Body body;
  /// Otherwise kinks nest too much to list the cases, and the body is a cruder sum of balls.
  bool is_complete = false;
  /// The share is convex or concave to first order, so the body is exactly its subdifferential.
  bool is_regular = false;
};

[[nodiscard]] ChainRuleSet chain_rule_set(const KinkGroup& group);

/// Sorts the numbers below `size` into classes.
class Classes {
 public:
  explicit Classes(std::size_t size);
  void join(std::size_t a, std::size_t b) { parents_[root(a)] = root(b); }
  /// The members, in their order, by class.
  [[nodiscard]] std::vector<std::vector<std::size_t>> split(std::span<const std::size_t> members);

 private:
  std::size_t root(std::size_t member);

  std::vector<std::size_t> parents_;
};

}  // namespace basin::clarke
