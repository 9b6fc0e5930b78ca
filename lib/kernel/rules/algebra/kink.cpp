#include "kernel/rules/algebra/kink.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "kernel/rules/algebra/terms.hpp"

namespace basin {
namespace {

bool is_jump(Expr node) { return node.op() == Op::sign || node.op() == Op::jump; }

// The argument with a leading factor of 1, so that x - 1 and 2 - 2*x give the same rest.
Scaled normalised(Expr argument) {
  std::vector<Addend> addends = addends_of(argument);
  std::erase_if(addends, [](const Addend& addend) { return addend.factor.is_zero(); });
  if (addends.empty()) return {1, argument};
  std::sort(addends.begin(), addends.end(), [](const Addend& a, const Addend& b) {
    return a.rest.is_constant() != b.rest.is_constant() ? b.rest.is_constant() : StructuralOrder()(a.rest, b.rest);
  });
  std::vector<Expr> parts;
  for (const Addend& addend : addends) parts.push_back((addend.factor / addends[0].factor) * addend.rest);
  return {addends[0].factor, sum(argument.graph(), parts)};
}

// What the node equals where its own argument has this sign. Unless it jumps, also where that argument is 0.
Expr branch(Expr node, int side) {
  switch (node.op()) {
    case Op::abs:
      return Rational(side) * node.operand();
    case Op::max:
      return node.operand(side > 0 ? 0 : 1);
    case Op::sign:
      return side == 0 ? node.operand(1) : node.graph().constant(side);
    default:  // a jump is undefined at 0, so no solution lies there and any value will do
      return node.graph().constant(0);
  }
}

Goal on_side(const Goal& goal, const Kink& kink, int side, Relation relation) {
  Substitution branches;
  for (const auto& [node, factor] : kink.nodes) branches.emplace(node, branch(node, side * factor.sign()));
  return with_terms(goal, substitute(terms_of(goal.atoms()), branches),
                    Formula::every_entry(side < 0 ? -kink.argument : kink.argument, relation));
}

}  // namespace

bool Kink::jumps() const {
  return std::any_of(nodes.begin(), nodes.end(), [](const auto& node) { return is_jump(node.first); });
}

std::vector<Kink> kinks_of(const Goal& goal) {
  std::vector<Kink> kinks;
  ExprMap<std::size_t> numbers;
  for (const Expr node : postorder(terms_of(goal.atoms()), is_leaf_term)) {
    if (node.op() != Op::abs && node.op() != Op::max && !is_jump(node)) continue;
    const Scaled argument = normalised(node.op() == Op::max ? node.operand(0) - node.operand(1) : node.operand());
    const auto [known, is_new] = numbers.emplace(argument.rest, kinks.size());
    if (is_new) kinks.push_back({argument.rest, {}});
    kinks[known->second].nodes.emplace_back(node, argument.factor);
  }
  return kinks;
}

// Sound because the argument is defined at a solution, as every part of an atom is, so one of the cases holds there,
// and in that case each node equals its branch.
std::vector<Goal> kink_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::vector<Kink> kinks = kinks_of(goal);
  const Kink& kink = kinks[step.index("kink", kinks.size())];
  if (!kink.jumps())
    return {on_side(goal, kink, 1, Relation::nonnegative), on_side(goal, kink, -1, Relation::nonnegative)};
  return {on_side(goal, kink, 1, Relation::positive), on_side(goal, kink, -1, Relation::positive),
          on_side(goal, kink, 0, Relation::zero)};
}

}  // namespace basin
