// Why no `possible` means that the formula is right. The function is continuous, and the formula is its derivative
// almost everywhere. So if the formula is continuous at a point, all nearby derivatives tend to its value there, and
// that is the one Clarke subgradient. A formula can only fail to be continuous through an operation that has no value,
// or through a sign(t) at t = 0 whose value matters.
#include "language/meaning/differentiability.hpp"

#include <algorithm>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/singularities.hpp"

namespace basin {
namespace {

// Up to these counts, kinks and entries are looked at one by one.
constexpr std::size_t few_kinks = 200;
constexpr std::size_t few_entries = 32;

using ExprSet = std::unordered_set<Expr>;

// Fixed, and unlikely to be special. Any other would be as sound.
Expr some_direction(Expr like) {
  if (like.shape().is_scalar()) return like.graph().constant(1);
  std::vector<double> values;
  for (std::uint64_t i = 0; i < like.size(); ++i) values.push_back(static_cast<double>(combine_hash(1, i) % 997 + 1));
  return like.graph().data(Block(std::move(values)), like.shape());
}

Expr slope(Expr expr, Expr parameter) {
  return without_jumps(derivative_along({&expr, 1}, parameter, some_direction(parameter))[0], parameter);
}

// `root` with `value` for `part`, in each entry that is computed from the same entry of `part` alone.
Expr replace_entrywise(Expr root, Expr part, Expr value) {
  const Shape& shape = part.shape();
  value = broadcast_to(value, shape);
  if (shape.is_scalar()) return substitute(root, {{part, value}});
  const auto stops = [&](Expr node) { return node == part || !is_elementwise(node.op()) || node.shape() != shape; };
  Substitution changed;
  for (const Expr node : postorder({&root, 1}, stops)) {
    std::vector<Expr> operands;
    if (!stops(node)) {
      for (const Expr operand : node.operands()) operands.push_back(changed.at(operand));
    }
    changed[node] = node == part ? value : stops(node) ? node : rebuild(node, operands);
  }
  return changed.at(root);
}

// Equal to `root` in each entry where `t` is zero. There a - b = 0 also means a = b, which settles Huber's loss.
Expr where_zero(Expr root, Expr t) {
  root = replace_entrywise(root, t, t.graph().constant(0));
  if (t.op() != Op::add && t.op() != Op::subtract) return root;
  const std::size_t moving = t.operand(0).is_constant() || t.operand(0).shape() != t.shape() ? 1 : 0;
  const auto [factor, part] = split_factor(t.operand(moving));
  if (part.is_constant() || part.shape() != t.shape()) return root;
  return replace_entrywise(root, part, t.operand(1 - moving) / (t.op() == Op::add ? -factor : factor));
}

// The signs in a formula, and how much each matters.
class Signs {
 public:
  Signs(Expr formula, Expr parameter) : nodes(dependent_nodes(formula, parameter, Op::sign)) {
    if (nodes.empty()) return;
    Graph& graph = formula.graph();
    Substitution freed;
    std::vector<Expr> stand_ins;
    for (const Expr node : nodes) {
      stand_ins.push_back(graph.variable("sign#" + std::to_string(stand_ins.size()), node.shape()));
      freed[node] = stand_ins.back();
      if (dependent_nodes(node.operand(), parameter, Op::sign).empty()) arguments_[stand_ins.back()] = node.operand();
    }
    weights_ = graph.variable("weight#", formula.shape());
    coefficients = gradient(sum(weights_ * substitute(formula, freed)), stand_ins);
    unknowns_ = stand_ins;
    unknowns_.push_back(weights_);
    bound_all();
  }

  /// Nonnegative. Where an entry of the sign's argument and the same entry of this are zero, the formula does not
  /// depend on that entry of the sign, *whatever the other signs are* nearby: in the gradient of abs(abs(x) - abs(y))
  /// each sign is multiplied by another, so every coefficient vanishes at the origin if signs are taken as 0.
  [[nodiscard]] Expr influence(std::size_t which) const {
    const Expr bound = bounds_.at(coefficients[which]);
    return nodes.size() <= few_kinks ? where_zero(bound, nodes[which].operand()) : bound;
  }

  /// The rate of some combination of the formula's entries with this sign. Null if signs occur in it.
  [[nodiscard]] Expr plain_coefficient(std::size_t which) const {
    const Expr coefficient = substitute(coefficients[which], {{weights_, some_direction(weights_)}});
    return dependent_nodes(coefficient, unknowns_).empty() ? coefficient : Expr();
  }

  std::vector<Expr> nodes, coefficients;

 private:
  // Gives each node a nonnegative one that is zero only if the node is, for all signs and weights.
  void bound_all() {
    ExprSet uncertain(unknowns_.begin(), unknowns_.end());
    for (const Expr node : postorder(coefficients, [](Expr below) { return below.is_constant(); })) {
      const auto operands = node.operands();
      if (std::any_of(operands.begin(), operands.end(), [&](Expr operand) { return uncertain.contains(operand); })) {
        uncertain.insert(node);
      }
      bounds_[node] = bound_of(node, uncertain.contains(node));
    }
  }

  [[nodiscard]] Expr bound_of(Expr node, bool uncertain) const {
    if (node.is_constant()) return abs(node);
    if (node.op() == Op::divide) return broadcast_to(bounds_.at(node.operand(0)), node.shape());
    if (!uncertain && node.op() != Op::multiply) return abs(node);
    // 1 + sign(t) switches a branch of a maximum off. With t < 0 and continuous, it is 0 near the point too.
    if ((node.op() == Op::add || node.op() == Op::subtract) && node.operand(0).is(1) &&
        arguments_.contains(node.operand(1))) {
      const Expr t = arguments_.at(node.operand(1));
      return broadcast_to(1 + sign(node.op() == Op::add ? t : -t, t.graph().constant(1)), node.shape());
    }
    std::vector<Expr> operands;
    for (const Expr operand : node.operands()) operands.push_back(bounds_.at(operand));
    if (node.op() == Op::subtract) return operands[0] + operands[1];
    const bool monotone =
        node.op() == Op::add || node.op() == Op::multiply || node.op() == Op::power || node.op() >= Op::sum;
    return monotone ? rebuild(node, operands) : node.graph().constant(1, node.shape());
  }

  Expr weights_;
  std::vector<Expr> unknowns_;
  ExprMap<Expr> bounds_;
  ExprMap<Expr> arguments_;  // of each stand-in whose argument holds no sign
};

// In some entry, t is zero and the influence is not.
Formula meets_kink(Domains& domains, Expr t, Expr influence) {
  const unsigned signs = domains.signs(influence);
  if (signs == Domains::zero) return Formula::truth(false);
  if (signs == Domains::positive || domains.vanishes(t).is_false()) return domains.vanishes(t);
  if (t.size() > few_entries) {
    return Formula::some_entry(abs(t) + (1 - sign(influence, t.graph().constant(0))), Relation::zero);
  }
  std::vector<Formula> cases;
  for (std::size_t i = 0; i < t.size(); ++i) {
    cases.push_back(domains.vanishes(entry(t, i)) && !domains.vanishes(entry(influence, i)));
  }
  return Formula::any(std::move(cases));
}

// A function that holds signs, being a gradient itself, is continuous across t = 0 if the sign has no influence there.
// It is not enough that the influence vanishes at one point.
Formula may_jump(Domains& domains, Expr function, Expr parameter) {
  const Signs signs(function, parameter);
  std::vector<Formula> cases;
  for (std::size_t i = 0; i < signs.nodes.size(); ++i) {
    if (domains.signs(signs.influence(i)) != Domains::zero) cases.push_back(domains.vanishes(signs.nodes[i].operand()));
  }
  return Formula::any(std::move(cases));
}

// The one-sided derivatives along a direction and its opposite do not cancel. They are exact however kinks nest,
// since |t| changes at the rate sign(t) t' where t is not zero, and at the rate |t'| where it is.
Formula slopes_disagree(Expr function, Expr parameter) {
  const Expr two_sided = slope(function, parameter);
  const std::vector<Expr> signs = dependent_nodes(two_sided, parameter, Op::sign);
  std::vector<Expr> arguments;
  for (const Expr node : signs) arguments.push_back(node.operand());
  const std::vector<Expr> rates = derivative_along(arguments, parameter, some_direction(parameter));
  ExprMap<Expr> rate_of;
  for (std::size_t i = 0; i < signs.size(); ++i) rate_of[signs[i]] = rates[i];

  const Expr zero = function.graph().constant(0);
  const auto towards = [&](int side) -> Expr {
    // A rate holds only signs of what lies below its own kink, so this order ends.
    Substitution done;
    for (std::vector<Expr> pending{two_sided}; !pending.empty();) {
      const Expr node = pending.back();
      if (done.contains(node)) {
        pending.pop_back();
        continue;
      }
      const bool is_kink = rate_of.contains(node);
      if (node.is_constant() || node.operands().empty() || (node.op() == Op::jump)) {
        done[node] = node.op() == Op::jump ? node.graph().constant(0, node.shape()) : node;
        continue;
      }
      std::vector<Expr> operands(node.operands().begin(), node.operands().end());
      if (is_kink) operands[1] = rate_of.at(node);
      const std::size_t waiting = pending.size();
      for (Expr& operand : operands) {
        if (done.contains(operand)) {
          operand = done.at(operand);
        } else {
          pending.push_back(operand);
        }
      }
      if (pending.size() > waiting) continue;
      done[node] = is_kink ? sign(operands[0], sign(side * operands[1], zero)) : rebuild(node, operands);
    }
    return done.at(two_sided);
  };
  return Formula::some_entry(towards(1) - towards(-1), Relation::nonzero);
}

// Exactly one kink is met, it is crossed, and the formula differs on its two sides. Unlike `slopes_disagree` this has
// no signs, so it can be shown at an irrational point.
Formula crosses_one_kink(const Signs& signs, Expr parameter) {
  std::vector<Expr> arguments;
  for (const Expr node : signs.nodes) {
    if (arguments.size() + node.size() > few_entries) return Formula::truth(false);
    for (std::size_t j = 0; j < node.size(); ++j) arguments.push_back(entry(node.operand(), j));
  }
  std::vector<Formula> cases;
  for (std::size_t i = 0, first = 0; i < signs.nodes.size(); first += signs.nodes[i++].size()) {
    const Expr coefficient = signs.plain_coefficient(i);
    const Expr rate = slope(signs.nodes[i].operand(), parameter);
    if (!coefficient || !dependent_nodes(rate, parameter, Op::sign).empty()) continue;
    for (std::size_t j = 0; j < rate.size(); ++j) {
      std::vector<Formula> parts{is_nonzero(entry(coefficient, j)), is_nonzero(entry(rate, j))};
      for (std::size_t k = 0; k < arguments.size(); ++k) {
        parts.push_back(k == first + j ? is_zero(arguments[k]) : is_nonzero(arguments[k]));
      }
      cases.push_back(Formula::all(std::move(parts)));
    }
  }
  return Formula::any(std::move(cases));
}

// What is zero where this node is not smooth. Null if it always is.
Expr rough_where(Expr node) {
  if (node.op() == Op::max) return node.operand(0) - node.operand(1);
  if (node.op() == Op::asin || node.op() == Op::acos) return 1 - square(node.operand());
  const bool rough =
      node.op() == Op::abs || node.op() == Op::sign || node.op() == Op::sqrt || node.op() == Op::real_power;
  return rough ? broadcast_to(node.operand(), node.shape()) : Expr();
}

// The power of its argument that a node behaves like at zero, if that is below 1.
std::optional<Rational> root_order(Expr node) {
  if (node.op() == Op::sqrt || node.op() == Op::asin || node.op() == Op::acos) return Rational(1, 2);
  if (node.op() != Op::real_power || node.operand(1).op() != Op::constant) return std::nullopt;
  const Rational& order = node.operand(1).value();
  return order > 0 && order < 1 ? std::optional(order) : std::nullopt;
}

// The function depends to first order on a root of t, t is zero, and all else is smooth. If t, or the u in t = |u|,
// moves at a nonzero rate, the slope is infinite. If only t'' is not zero, a square root grows like |h| both ways.
Formula meets_one_root(Domains& domains, Expr function, Expr parameter) {
  std::vector<Expr> rough = dependent_nodes(function, parameter);
  std::erase_if(rough, [&](Expr node) { return !rough_where(node) || domains.vanishes(rough_where(node)).is_false(); });
  if (!function.shape().is_scalar() || rough.size() > few_entries) return Formula::truth(false);
  std::vector<Formula> cases;
  for (const Expr root : rough) {
    const std::optional<Rational> order = root_order(root);
    if (!order || root.size() > few_entries) continue;
    const Expr argument = rough_where(root);
    const Expr t = argument.op() == Op::abs ? argument.operand() : argument;
    std::vector<Formula> smooth;
    for (const Expr other : rough) {
      if (other != root && (other != argument || t == argument)) smooth.push_back(is_nonzero(rough_where(other)));
    }
    const Expr stand_in = function.graph().variable("root#", root.shape());
    const Expr weight = substitute(gradient(substitute(function, {{root, stand_in}}), stand_in), {{stand_in, root}});
    const Expr rate = slope(t, parameter);
    const Expr bend = *order <= Rational(1, 2) ? slope(rate, parameter) : rate;
    for (std::size_t j = 0; j < root.size(); ++j) {
      std::vector<Formula> parts = smooth;
      parts.push_back(is_nonzero(entry(weight, j)) && (is_nonzero(entry(bend, j)) || is_nonzero(entry(rate, j))));
      for (std::size_t k = 0; k < root.size(); ++k)
        parts.push_back(k == j ? is_zero(entry(t, k)) : is_nonzero(entry(t, k)));
      cases.push_back(Formula::all(std::move(parts)));
    }
  }
  return Formula::any(std::move(cases));
}

// The operations that differentiation brought in; the function's own are defined already.
Formula formula_undefined(Domains& domains, Expr function, Expr formula) {
  const std::vector<Expr> own = postorder(function);
  const ExprSet known(own.begin(), own.end());
  ExprSet divisors;
  for (const Expr node : own) {
    if (node.op() == Op::divide) divisors.insert(node.operand(1));
    if (node.op() == Op::log) divisors.insert(node.operand(0));
  }
  std::vector<Formula> cases;
  for (const Expr node : postorder({&formula, 1}, [&](Expr below) { return known.contains(below); })) {
    if (known.contains(node) || !is_elementwise(node.op())) continue;
    if (node.op() == Op::divide) {
      const Expr divisor = node.operand(1);
      if (divisors.contains(divisor) || (divisor.op() == Op::power && divisors.contains(divisor.operand()))) continue;
    }
    cases.push_back(domains.undefined(node.op(), node.operand(0), node.operands().back()));
  }
  return Formula::any(std::move(cases));
}

}  // namespace

Derivative check_derivative(Domains& domains, Expr function, Expr formula, Expr parameter) {
  Derivative result;
  result.expr = without_jumps(formula, parameter);
  const Formula undefined = formula_undefined(domains, function, result.expr);
  const Formula jumps = may_jump(domains, function, parameter);
  if (!undefined.is_false()) result.singularity = {undefined, meets_one_root(domains, function, parameter)};

  const Signs signs(result.expr, parameter);
  std::vector<Formula> kinks;
  for (std::size_t i = 0; i < signs.nodes.size(); ++i) {
    kinks.push_back(meets_kink(domains, signs.nodes[i].operand(), signs.influence(i)));
  }
  const Formula kink = Formula::any(std::move(kinks));
  result.kink.possible = kink || jumps;
  if (kink.is_false()) return result;
  result.kink.certain =
      (crosses_one_kink(signs, parameter) || (kink && slopes_disagree(function, parameter))) && !undefined && !jumps;
  return result;
}

}  // namespace basin
