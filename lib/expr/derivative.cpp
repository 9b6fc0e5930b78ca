#include "expr/derivative.hpp"

#include <algorithm>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/transform.hpp"

namespace basin {
namespace {

using ExprSet = std::unordered_set<Expr>;

/// A node changes by `slope` times the change in `source`, entry by entry.
struct Link {
  Expr source, slope;
};

/// Compositions whose derivative is better than the chain rule's: defined at more points, or tighter on intervals.
std::optional<Link> link_through(Expr node) {
  const Expr inner = node.operand();
  if (node.op() == Op::power) {
    const int k = node.index();  // odd over abs and sqrt, since the builders remove even ones
    if (inner.op() == Op::abs) return Link{inner.operand(), Rational(k) * inner.operand() * pow(inner, k - 2)};
    if (inner.op() == Op::sqrt) return Link{inner.operand(), Rational(k, 2) * pow(inner, k - 2)};
    if (inner.op() == Op::max && inner.operand(1).is(0)) return Link{inner.operand(), Rational(k) * pow(inner, k - 1)};
  }
  if (node.op() == Op::log && inner.op() == Op::cosh) return Link{inner.operand(), tanh(inner.operand())};
  return std::nullopt;
}

/// log(1 + exp(t)) has the slope (1 + tanh(t / 2)) / 2, in which t occurs once.
std::optional<Link> link_of_softplus(Expr node, const ExprSet& independent) {
  const Expr inner = node.operand();
  if (node.op() != Op::log || inner.op() != Op::add || !inner.operand(0).is(1)) return std::nullopt;
  const Expr growth = inner.operand(1);
  if (growth.op() != Op::exp || independent.contains(growth)) return std::nullopt;
  return Link{growth.operand(), (1 + tanh(growth.operand() / 2)) / 2};
}

std::vector<Link> links_of(Expr node, const ExprSet& active, const ExprSet& independent) {
  if (!independent.contains(node.operand())) {
    if (const auto link = link_through(node)) return {*link};
    if (const auto link = link_of_softplus(node, independent)) return {*link};
  }
  std::vector<Link> links;
  for (std::size_t which = 0; which < node.operands().size(); ++which) {
    if (active.contains(node.operand(which))) links.push_back({node.operand(which), partial(node, which)});
  }
  return links;
}

/// The nodes that depend on an independent one, operands first.
std::vector<Expr> active_nodes(std::span<const Expr> roots, const ExprSet& independent, ExprSet& active) {
  std::vector<Expr> nodes;
  for (const Expr node : postorder(roots, [&](Expr below) { return independent.contains(below); })) {
    const auto operands = node.operands();
    if (independent.contains(node) ||
        std::any_of(operands.begin(), operands.end(), [&](Expr operand) { return active.contains(operand); })) {
      active.insert(node);
      nodes.push_back(node);
    }
  }
  return nodes;
}

/// The transpose of an array operation's linearisation in one operand, applied to `adjoint`.
/// `offset` is where that operand starts in a stack.
Expr pull_back(Expr node, std::size_t which, std::size_t offset, Expr adjoint) {
  const Expr a = node.operands().front(), b = node.operands().back(), operand = node.operand(which);
  const auto positions = [&] { return std::vector<std::uint32_t>(node.positions().begin(), node.positions().end()); };
  switch (node.op()) {
    case Op::matmul:
      if (which == 1) return matmul(transpose(a), adjoint);
      return b.shape().rank() == 1 ? outer(adjoint, b) : matmul(adjoint, transpose(b));
    case Op::outer:
      return which == 0 ? matmul(adjoint, b) : matmul(transpose(adjoint), a);
    case Op::transpose:
      return transpose(adjoint);
    case Op::entry:
      return scatter(adjoint, {static_cast<std::uint32_t>(node.index())}, a.shape());
    case Op::gather:
      return scatter(adjoint, positions(), a.shape());
    case Op::scatter:
      return gather(adjoint, positions(), a.shape());
    case Op::stack: {
      std::vector<std::uint32_t> part(operand.size());
      for (std::uint32_t& position : part) position = static_cast<std::uint32_t>(offset++);
      return gather(adjoint, std::move(part), operand.shape());
    }
    default:
      return adjoint;  // of a sum: a scalar that stands for every entry
  }
}

/// The change in an array operation, given the changes in its operands.
Expr push_forward(Expr node, const std::vector<Expr>& changes) {
  if (node.op() != Op::matmul && node.op() != Op::outer) return rebuild(node, changes);
  const std::vector<Expr> first{changes[0], node.operand(1)}, second{node.operand(0), changes[1]};
  return rebuild(node, first) + rebuild(node, second);
}

}  // namespace

Expr partial(Expr node, std::size_t operand) {
  const Expr a = node.operands().front(), b = node.operands().back();
  const Expr zero = node.graph().constant(0), one = node.graph().constant(1);
  const bool first = operand == 0;
  // clang-format off
  switch (node.op()) {
    case Op::add: return one;
    case Op::subtract: return first ? one : -one;
    case Op::multiply: return first ? b : a;
    case Op::divide: return first ? 1 / b : -(node / b);
    case Op::real_power: return first ? b * pow(a, b - 1) : node * log(a);
    case Op::max: return (1 + sign(first ? a - b : b - a, zero)) / 2;
    case Op::sign: case Op::jump: return jump(a);
    case Op::power: return Rational(node.index()) * pow(a, node.index() - 1);
    case Op::abs: return sign(a, zero);
    case Op::sqrt: return Rational(1, 2) / node;
    case Op::exp: return node;
    case Op::log: return 1 / a;
    case Op::sin: return cos(a);
    case Op::cos: return -sin(a);
    case Op::tan: return 1 + square(node);
    case Op::asin: return 1 / sqrt(1 - square(a));
    case Op::acos: return -1 / sqrt(1 - square(a));
    case Op::atan: return 1 / (1 + square(a));
    case Op::sinh: return cosh(a);
    case Op::cosh: return sinh(a);
    case Op::tanh: return 1 - square(node);
    default: throw std::logic_error("not an elementwise operation");
  }
  // clang-format on
}

std::vector<Expr> gradient(Expr scalar, std::span<const Expr> with_respect_to) {
  if (!scalar.shape().is_scalar()) throw ShapeError("only a scalar has a gradient, not " + scalar.shape().describe());
  const ExprSet independent(with_respect_to.begin(), with_respect_to.end());
  ExprSet active;
  const std::vector<Expr> nodes = active_nodes({&scalar, 1}, independent, active);
  // The addends of each adjoint. A scalar one stands for every entry.
  ExprMap<std::vector<Expr>> addends{{scalar, {scalar.graph().constant(1)}}};
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (independent.contains(*node)) continue;
    const Expr adjoint = sum(scalar.graph(), addends[*node]);
    if (adjoint.is(0)) continue;
    if (is_elementwise(node->op())) {
      for (const auto& [source, slope] : links_of(*node, active, independent)) {
        const Expr share = adjoint * slope;
        addends[source].push_back(source.shape() == node->shape() ? share : sum(broadcast_to(share, node->shape())));
      }
      continue;
    }
    const Expr whole = broadcast_to(adjoint, node->shape());
    for (std::size_t which = 0, offset = 0; which < node->operands().size(); offset += node->operand(which++).size()) {
      const Expr operand = node->operand(which);
      if (active.contains(operand)) addends[operand].push_back(pull_back(*node, which, offset, whole));
    }
  }
  std::vector<Expr> results;
  for (const Expr source : with_respect_to) {
    results.push_back(broadcast_to(sum(scalar.graph(), addends[source]), source.shape()));
  }
  return results;
}

Expr gradient(Expr scalar, Expr with_respect_to) { return gradient(scalar, {&with_respect_to, 1}).front(); }

std::vector<Expr> derivative_along(std::span<const Expr> roots, Expr with_respect_to, Expr direction) {
  const ExprSet independent{with_respect_to};
  ExprSet active;
  ExprMap<Expr> changes{{with_respect_to, broadcast_to(direction, with_respect_to.shape())}};
  const auto changes_of = [&](std::span<const Expr> nodes) {
    std::vector<Expr> results;
    for (const Expr node : nodes) {
      results.push_back(active.contains(node) ? changes.at(node) : node.graph().constant(0, node.shape()));
    }
    return results;
  };
  for (const Expr node : active_nodes(roots, independent, active)) {
    if (node == with_respect_to) continue;
    Expr change = node.graph().constant(0, node.shape());
    if (is_elementwise(node.op())) {
      for (const auto& [source, slope] : links_of(node, active, independent))
        change = change + slope * changes.at(source);
    } else {
      change = push_forward(node, changes_of(node.operands()));
    }
    changes.emplace(node, change);
  }
  return changes_of(roots);
}

Expr hessian(Expr scalar, Expr with_respect_to) {
  const Expr first = gradient(scalar, with_respect_to);
  const std::size_t size = with_respect_to.size();
  std::vector<Expr> rows;
  for (std::size_t i = 0; i < size; ++i) {
    std::vector<double> unit(size);
    unit[i] = 1;
    const Expr direction = scalar.graph().data(Block(std::move(unit)), with_respect_to.shape());
    rows.push_back(derivative_along({&first, 1}, with_respect_to, direction).front());
  }
  return with_respect_to.shape().is_scalar() ? rows.front() : stack(std::move(rows), {size, size});
}

}  // namespace basin
