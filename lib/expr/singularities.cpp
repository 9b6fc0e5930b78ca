#include "expr/singularities.hpp"

#include <algorithm>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/derivative.hpp"

namespace basin {

std::vector<Expr> dependent_nodes(Expr root, Expr variable) {
  std::unordered_set<Expr> dependent;
  std::vector<Expr> nodes;
  for (const Expr node : postorder({&root, 1}, [](Expr below) { return below.is_constant(); })) {
    const auto operands = node.operands();
    const auto depends = [&](Expr operand) { return dependent.contains(operand); };
    if (node != variable && std::none_of(operands.begin(), operands.end(), depends)) continue;
    dependent.insert(node);
    nodes.push_back(node);
  }
  return nodes;
}

bool may_jump(const ScalarFunction& function) {
  const std::vector<Expr> nodes = dependent_nodes(function.body, function.parameter);
  return std::any_of(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::sign; });
}

std::vector<Expr> kinks_of(const ScalarFunction& function) {
  std::vector<Expr> nodes = dependent_nodes(function.body, function.parameter);
  std::erase_if(nodes, [](Expr node) { return node.op() != Op::abs && node.op() != Op::max; });
  return nodes;
}

Expr switch_of(Expr kink) { return kink.op() == Op::max ? kink.operand(0) - kink.operand(1) : kink.operand(); }

std::vector<Formula> singularities_of(const ScalarFunction& function) {
  std::vector<Formula> conditions;
  for (const Expr node : dependent_nodes(function.body, function.parameter)) {
    if (node.op() == Op::sqrt || node.op() == Op::real_power) conditions.push_back(!is_positive(node.operand()));
    if (node.op() == Op::asin || node.op() == Op::acos) conditions.push_back(!is_positive(1 - square(node.operand())));
    if (node.op() == Op::sign) conditions.push_back(!is_nonzero(node.operand()));
  }
  return conditions;
}

std::vector<Formula> irregularities_of(const ScalarFunction& function) {
  std::vector<Formula> conditions = singularities_of(function);
  for (const Expr kink : kinks_of(function)) conditions.push_back(!is_nonzero(switch_of(kink)));
  return conditions;
}

bool is_affine(Expr term, Expr variable) {
  const Expr direction = variable.graph().variable(variable.name() + "#direction", variable.shape());
  return !may_jump({variable, term}) && kinks_of({variable, term}).empty() &&
         !mentions(derivative_along({&term, 1}, variable, direction).front(), variable);
}

}  // namespace basin
