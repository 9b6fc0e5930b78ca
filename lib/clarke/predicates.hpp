// Conditions on convex sets. Find one in a goal with `literal.predicate_as<Membership>()`.
#pragma once

#include "clarke/convex_set.hpp"
#include "expr/formula.hpp"

namespace basin {

/// `element` lies in `set`.
class Membership final : public Predicate {
 public:
  Membership(Expr member, ConvexSet container) : element(member), set(std::move(container)) {}

  [[nodiscard]] std::string kind() const override { return "in " + set.structure(); }
  [[nodiscard]] std::vector<Expr> operands() const override;
  [[nodiscard]] std::vector<Expr> bound_variables() const override { return set.bound_variables(); }
  [[nodiscard]] std::shared_ptr<const Predicate> with_operands(std::span<const Expr> operands) const override;

  const Expr element;
  const ConvexSet set;
};

/// Every member of `subset` lies in `superset`.
class Inclusion final : public Predicate {
 public:
  Inclusion(ConvexSet smaller, ConvexSet larger) : subset(std::move(smaller)), superset(std::move(larger)) {}

  [[nodiscard]] std::string kind() const override { return subset.structure() + " within " + superset.structure(); }
  [[nodiscard]] std::vector<Expr> operands() const override;
  [[nodiscard]] std::vector<Expr> bound_variables() const override;
  [[nodiscard]] std::shared_ptr<const Predicate> with_operands(std::span<const Expr> operands) const override;

  const ConvexSet subset, superset;
};

// All throw ShapeError unless the members agree in shape.
[[nodiscard]] Formula is_member(Expr element, const ConvexSet& set);
[[nodiscard]] Formula is_subset(const ConvexSet& subset, const ConvexSet& superset);
/// Each is a subset of the other.
[[nodiscard]] Formula are_equal(const ConvexSet& a, const ConvexSet& b);

}  // namespace basin
