#include "clarke/predicates.hpp"

namespace basin {
namespace {

std::vector<Expr> joined(std::vector<Expr> first, const std::vector<Expr>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

std::vector<Expr> Membership::operands() const { return joined({element}, set.operands()); }

std::shared_ptr<const Predicate> Membership::with_operands(std::span<const Expr> operands) const {
  return std::make_shared<Membership>(operands.front(), set.with_operands(operands.subspan(1)));
}

std::vector<Expr> Inclusion::operands() const { return joined(subset.operands(), superset.operands()); }

std::vector<Expr> Inclusion::bound_variables() const {
  return joined(subset.bound_variables(), superset.bound_variables());
}

std::shared_ptr<const Predicate> Inclusion::with_operands(std::span<const Expr> operands) const {
  const std::size_t count = subset.operands().size();
  return std::make_shared<Inclusion>(subset.with_operands(operands.first(count)),
                                     superset.with_operands(operands.subspan(count)));
}

Formula is_member(Expr element, const ConvexSet& set) {
  if (element.shape() != set.shape()) {
    throw ShapeError("the element is " + element.shape().describe() + ", but each member of the set is " +
                     set.shape().describe());
  }
  return Formula::holds(std::make_shared<Membership>(element, set));
}

Formula is_subset(const ConvexSet& subset, const ConvexSet& superset) {
  if (subset.shape() != superset.shape()) {
    throw ShapeError("cannot compare sets whose members are " + subset.shape().describe() + " and " +
                     superset.shape().describe());
  }
  return Formula::holds(std::make_shared<Inclusion>(subset, superset));
}

Formula are_equal(const ConvexSet& a, const ConvexSet& b) { return is_subset(a, b) && is_subset(b, a); }

}  // namespace basin
