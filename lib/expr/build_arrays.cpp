// The builders of operations on whole arrays.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "expr/build.hpp"

namespace basin {
namespace {

using Positions = std::vector<std::uint32_t>;

Positions consecutive(std::size_t first, std::size_t count) {
  Positions positions(count);
  std::iota(positions.begin(), positions.end(), static_cast<std::uint32_t>(first));
  return positions;
}

Expr make_indexed(Op op, Expr a, Positions positions, const Shape& shape) {
  auto payload = std::make_unique<Payload>();
  payload->positions = std::move(positions);
  return a.graph().make(op, shape, a, {}, 0, std::move(payload));
}

void require_within(const Positions& positions, std::size_t count, std::size_t limit) {
  if (positions.size() != count ||
      std::any_of(positions.begin(), positions.end(), [&](auto p) { return p >= limit; })) {
    throw ShapeError("an index lies outside the array");
  }
}

Block gather_block(const Block& block, const Positions& positions) {
  const auto pick = [&](const auto& source, auto picked) {
    picked.reserve(positions.size());
    for (const std::uint32_t position : positions) picked.push_back(source[position]);
    return Block(std::move(picked));
  };
  return block.is_binary() ? pick(block.nearest(), std::vector<double>()) : pick(block, std::vector<Rational>());
}

/// Moves rational factors outside a product, where they cost one multiplication and leave data untouched.
Expr bilinear(Op op, Expr a, Expr b, const Shape& shape) {
  if (a.is(0) || b.is(0) || shape.size() == 0) return a.graph().constant(0, shape);
  const Scaled left = split_factor(a), right = split_factor(b);
  return (left.factor * right.factor) * a.graph().make(op, shape, left.rest, right.rest);
}

bool has_factor(Expr a) { return a.op() == Op::multiply && a.operand(0).op() == Op::constant; }

}  // namespace

Expr sum(Expr a) {
  if (a.size() == 0) return a.graph().constant(0);
  if (a.size() == 1) return entry(a, 0);
  if (a.op() == Op::constant) return a.graph().constant(a.value() * a.size());
  if (has_factor(a)) return a.operand(0) * sum(a.operand(1));
  return a.graph().make(Op::sum, {}, a);
}

Expr greatest_entry(Expr a) {
  if (a.size() == 0) throw ShapeError("an empty array has no greatest or least entry");
  while (a.size() > 1) {
    const std::size_t half = (a.size() + 1) / 2;  // the halves of an odd size share their middle entry
    a = max(gather(a, consecutive(0, half), {half}), gather(a, consecutive(a.size() - half, half), {half}));
  }
  return entry(a, 0);
}

Expr sum(Graph& graph, std::span<const Expr> addends) {
  if (addends.size() <= 1) return addends.empty() ? graph.constant(0) : addends.front();
  const std::size_t half = addends.size() / 2;
  const Expr first = sum(graph, addends.first(half));
  return first + sum(graph, addends.subspan(half));
}

Expr dot(Expr a, Expr b) {
  if (a.shape() != b.shape()) {
    throw ShapeError(
        fmt::format("cannot take the inner product of {} and {}", a.shape().describe(), b.shape().describe()));
  }
  return sum(a * b);
}

Expr sqnorm(Expr a) { return sum(square(a)); }

Expr matmul(Expr a, Expr b) {
  const Shape &left = a.shape(), &right = b.shape();
  if (left.is_scalar() || right.is_scalar() || left.rank() > 2 || right.rank() > 2 ||
      left[left.rank() - 1] != right[0]) {
    throw ShapeError(fmt::format("cannot multiply {} by {}", left.describe(), right.describe()));
  }
  if (left.rank() == 1) return right.rank() == 1 ? dot(a, b) : matmul(transpose(b), a);
  return bilinear(Op::matmul, a, b, right.rank() == 1 ? Shape{left[0]} : Shape{left[0], right[1]});
}

Expr outer(Expr u, Expr v) {
  if (u.shape().rank() != 1 || v.shape().rank() != 1) {
    throw ShapeError(fmt::format("outer needs two vectors, not {} and {}", u.shape().describe(), v.shape().describe()));
  }
  return bilinear(Op::outer, u, v, {u.size(), v.size()});
}

Expr transpose(Expr a) {
  if (a.shape().rank() < 2) return a;
  if (a.shape().rank() > 2) throw ShapeError("cannot transpose " + a.shape().describe());
  const Shape shape{a.shape()[1], a.shape()[0]};
  if (a.op() == Op::constant) return a.graph().constant(a.value(), shape);
  if (a.op() == Op::transpose) return a.operand();
  if (a.op() == Op::outer) return outer(a.operand(1), a.operand(0));
  if (has_factor(a)) return a.operand(0) * transpose(a.operand(1));
  return a.graph().make(Op::transpose, shape, a);
}

Expr entry(Expr a, std::size_t position) {
  if (position >= a.size()) throw ShapeError("an index lies outside the array");
  if (a.shape().is_scalar()) return a;
  if (a.op() == Op::constant) return a.graph().constant(a.value());
  if (a.op() == Op::data) return a.graph().constant(a.block()[position]);
  if (a.op() == Op::gather) return entry(a.operand(), a.positions()[position]);
  if (has_factor(a)) return a.operand(0) * entry(a.operand(1), position);
  if (a.op() != Op::stack) return a.graph().make(Op::entry, {}, a, {}, static_cast<int>(position));
  auto part = a.operands().begin();
  if (a.operands().size() == a.size()) return entry(part[static_cast<std::ptrdiff_t>(position)], 0);
  for (; position >= part->size(); ++part) position -= part->size();
  return entry(*part, position);
}

Expr gather(Expr a, Positions positions, const Shape& shape) {
  require_within(positions, shape.size(), a.size());
  if (shape.is_scalar()) return entry(a, positions.front());
  if (positions.empty()) return a.graph().constant(0, shape);
  if (a.op() == Op::constant) return a.graph().constant(a.value(), shape);
  if (shape == a.shape() && positions == consecutive(0, a.size())) return a;
  if (a.op() == Op::data) return a.graph().data(gather_block(a.block(), positions), shape);
  if (has_factor(a)) return a.operand(0) * gather(a.operand(1), std::move(positions), shape);
  if (a.op() != Op::gather) return make_indexed(Op::gather, a, std::move(positions), shape);
  for (std::uint32_t& position : positions) position = a.positions()[position];
  return gather(a.operand(), std::move(positions), shape);
}

Expr scatter(Expr a, Positions positions, const Shape& shape) {
  require_within(positions, a.size(), shape.size());
  if (a.is(0)) return a.graph().constant(0, shape);
  if (shape.size() == 1) return reshape(sum(a), shape);
  if (positions.size() == shape.size() && positions == consecutive(0, shape.size())) return reshape(a, shape);
  return make_indexed(Op::scatter, a, std::move(positions), shape);
}

Expr reshape(Expr a, const Shape& shape) {
  if (a.size() != shape.size()) {
    throw ShapeError(fmt::format("cannot reshape {} into {}", a.shape().describe(), shape.describe()));
  }
  return a.shape() == shape ? a : gather(a, consecutive(0, a.size()), shape);
}

Expr broadcast_to(Expr a, const Shape& shape) {
  if (a.shape() == shape) return a;
  if (broadcast(a.shape(), shape) != shape) {
    throw ShapeError(fmt::format("cannot broadcast {} to {}", a.shape().describe(), shape.describe()));
  }
  if (a.op() == Op::constant) return a.graph().constant(a.value(), shape);
  Positions positions{0};
  const std::size_t lead = shape.rank() - a.shape().rank();
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    const std::size_t extent = axis < lead ? 1 : a.shape()[axis - lead];
    Positions longer;
    longer.reserve(positions.size() * shape[axis]);
    for (const std::uint32_t position : positions) {
      for (std::size_t i = 0; i < shape[axis]; ++i) longer.push_back(position * extent + (extent == 1 ? 0 : i));
    }
    positions = std::move(longer);
  }
  return gather(a, std::move(positions), shape);
}

Expr stack(std::vector<Expr> parts, const Shape& shape) {
  std::size_t size = 0;
  for (const Expr part : parts) size += part.size();
  if (parts.empty() || size != shape.size()) throw ShapeError("the parts do not fill " + shape.describe());
  Graph& graph = parts.front().graph();
  std::erase_if(parts, [](Expr part) { return part.size() == 0; });
  if (parts.size() == 1) return reshape(parts.front(), shape);
  if (std::all_of(parts.begin(), parts.end(),
                  [](Expr part) { return part.op() == Op::data && part.block().is_binary(); })) {
    std::vector<double> values;
    values.reserve(size);
    for (const Expr part : parts)
      values.insert(values.end(), part.block().nearest().begin(), part.block().nearest().end());
    return graph.data(Block(std::move(values)), shape);
  }
  if (std::all_of(parts.begin(), parts.end(), [](Expr part) { return part.op() <= Op::data; })) {
    std::vector<Rational> values;
    values.reserve(size);
    for (const Expr part : parts) {
      for (std::size_t i = 0; i < part.size(); ++i)
        values.push_back(part.op() == Op::data ? part.block()[i] : part.value());
    }
    return graph.data(Block(std::move(values)), shape);
  }
  auto payload = std::make_unique<Payload>();
  payload->parts = std::move(parts);
  return graph.make(Op::stack, shape, {}, {}, 0, std::move(payload));
}

Expr rebuild(Expr like, std::span<const Expr> operands) {
  if (std::equal(operands.begin(), operands.end(), like.operands().begin(), like.operands().end())) return like;
  const Expr a = operands.front(), b = operands.back();
  const auto positions = [&] { return Positions(like.positions().begin(), like.positions().end()); };
  // clang-format off
  switch (like.op()) {
    case Op::sum: return sum(a);
    case Op::matmul: return matmul(a, b);
    case Op::outer: return outer(a, b);
    case Op::transpose: return transpose(a);
    case Op::entry: return entry(a, like.index());
    case Op::gather: return gather(a, positions(), like.shape());
    case Op::scatter: return scatter(a, positions(), like.shape());
    case Op::stack: return stack({operands.begin(), operands.end()}, like.shape());
    default: return apply_operation(like.op(), a, b, like.index());
  }
  // clang-format on
}

}  // namespace basin
