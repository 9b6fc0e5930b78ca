#include "expr/singularities.hpp"

#include <algorithm>
#include <unordered_set>

#include "expr/build.hpp"

namespace basin {

std::vector<Expr> dependent_nodes(Expr root, std::span<const Expr> variables) {
  std::unordered_set<Expr> dependent(variables.begin(), variables.end());
  const auto depends = [&](Expr node) { return dependent.contains(node); };
  std::vector<Expr> nodes;
  for (const Expr node : postorder({&root, 1}, [](Expr below) { return below.is_constant(); })) {
    if (!depends(node) && std::none_of(node.operands().begin(), node.operands().end(), depends)) continue;
    dependent.insert(node);
    nodes.push_back(node);
  }
  return nodes;
}

std::vector<Expr> dependent_nodes(Expr root, Expr variable, Op op) {
  std::vector<Expr> nodes = dependent_nodes(root, variable);
  std::erase_if(nodes, [&](Expr node) { return node.op() != op; });
  return nodes;
}

Expr without_jumps(Expr term, Expr variable) {
  Substitution zeros;
  for (const Expr node : dependent_nodes(term, variable, Op::jump))
    zeros[node] = node.graph().constant(0, node.shape());
  return zeros.empty() ? term : substitute(term, zeros);
}

bool may_jump(const ScalarFunction& function) {
  return !dependent_nodes(function.body, function.parameter, Op::sign).empty();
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

bool is_partial(Op op) {
  return op == Op::divide || op == Op::real_power || op == Op::jump || op == Op::sqrt || op == Op::log ||
         op == Op::tan || op == Op::asin || op == Op::acos;
}

bool is_affine(Expr term, std::span<const Expr> variables) {
  const std::vector<Expr> nodes = dependent_nodes(term, variables);
  const std::unordered_set<Expr> dependent(nodes.begin(), nodes.end());
  return std::all_of(nodes.begin(), nodes.end(), [&](Expr node) {
    const auto is_fixed = [&](std::size_t operand) { return !dependent.contains(node.operand(operand)); };
    const Op op = node.op();
    if (op == Op::multiply || op == Op::matmul || op == Op::outer) return is_fixed(0) || is_fixed(1);
    if (op == Op::divide) return is_fixed(1);
    return op == Op::add || op == Op::subtract || !is_elementwise(op);
  });
}

}  // namespace basin
