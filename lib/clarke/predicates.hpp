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

/// The function is defined and Lipschitz on a neighbourhood of the point.
class LocallyLipschitz final : public Predicate {
 public:
  LocallyLipschitz(ScalarFunction examined, Expr place) : function(std::move(examined)), point(place) {}

  [[nodiscard]] std::string kind() const override { return "locally_lipschitz"; }
  [[nodiscard]] std::vector<Expr> operands() const override { return {function.parameter, function.body, point}; }
  [[nodiscard]] std::vector<Expr> bound_variables() const override { return {function.parameter}; }
  [[nodiscard]] std::shared_ptr<const Predicate> with_operands(std::span<const Expr> operands) const override {
    return std::make_shared<LocallyLipschitz>(ScalarFunction{operands[0], operands[1]}, operands[2]);
  }

  const ScalarFunction function;
  const Expr point;
};

// All throw ShapeError unless the members agree in shape.
[[nodiscard]] Formula is_member(Expr element, const ConvexSet& set);
[[nodiscard]] Formula is_subset(const ConvexSet& subset, const ConvexSet& superset);
/// Each is a subset of the other.
[[nodiscard]] Formula are_equal(const ConvexSet& a, const ConvexSet& b);

}  // namespace basin
