#include "kernel/rules/structure/span_image.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/transform.hpp"

namespace basin {
namespace {

constexpr int max_depth = 64;

// The scalar that every entry equals, if the array is written as one.
Expr uniform_entry(Expr array, int depth = 0) {
  if (array.shape().is_scalar()) return array;
  if (array.op() == Op::constant) return array.graph().constant(array.value());
  if (array.op() == Op::gather && array.operand().shape().is_scalar()) return array.operand();
  if (!is_elementwise(array.op()) || depth > 6) return {};
  const Expr a = uniform_entry(array.operand(), depth + 1);
  const Expr b = a && is_binary(array.op()) ? uniform_entry(array.operand(1), depth + 1) : a;
  return b ? apply_operation(array.op(), a, b, array.index()) : Expr();
}

}  // namespace

Expr SpanImage::operator()(Expr expr) {
  const auto is_settled = [&](Expr node) { return node.is_constant() || images_.contains(node); };
  for (const Expr node : postorder({&expr, 1}, is_settled)) {
    if (!images_.contains(node)) images_.emplace(node, translate(node));
  }
  const Image& image = images_.at(expr);
  return image.kind == Image::Kind::plain ? image.expr : Expr();
}

Expr SpanImage::lowered(Expr coordinates) const {
  return frame_.metric.shape().rank() == 2 ? matmul(frame_.metric, coordinates) : frame_.metric * coordinates;
}

Expr SpanImage::inner(Expr u, Expr v) const {
  if (frame_.metric.shape().rank() == 2) return dot(u, lowered(v));
  const Expr products = u == v ? square(u) : u * v;
  return frame_.metric.shape().is_scalar() ? frame_.metric * sum(products) : sum(frame_.metric * products);
}

SpanImage::Image SpanImage::translate(Expr node) {
  using Kind = Image::Kind;
  if (node.is_constant()) return {Kind::plain, node};
  if (node.op() == Op::variable) {
    const auto found = frame_.variables.find(node);
    return found == frame_.variables.end() ? Image{Kind::plain, node} : Image{Kind::vector, found->second};
  }
  std::vector<Expr> operands;
  bool all_plain = true;
  for (const Expr operand : node.operands()) {
    const Image& image = images_.at(operand);
    if (image.kind == Kind::unknown) return {};
    all_plain = all_plain && image.kind == Kind::plain;
    operands.push_back(image.expr);
  }
  if (all_plain) return {Kind::plain, rebuild(node, operands)};

  const Image a = images_.at(node.operand()), b = images_.at(node.operands().back());
  const auto plain = [](Expr expr) { return expr ? Image{Kind::plain, expr} : Image{}; };
  switch (node.op()) {
    case Op::add:
    case Op::subtract:
      return add(node, a, b);
    case Op::multiply:
      return multiply(a, b);
    case Op::power:
      return node.index() == 2 ? multiply(a, a) : Image{};
    case Op::divide: {
      const Expr divisor = b.kind == Kind::plain ? uniform_entry(b.expr) : Expr();
      return divisor ? Image{a.kind, a.expr / divisor} : Image{};
    }
    case Op::sum:
      return plain(total(a, node.operand().shape()));
    case Op::entry: {
      if (a.kind != Kind::vector) return {};
      const Expr unit =
          scatter(node.graph().constant(1, {1}), {static_cast<std::uint32_t>(node.index())}, frame_.shape);
      return plain(multiply(a, {Kind::plain, unit}).expr);
    }
    case Op::outer: {
      const Image u = linear(a), v = linear(b);
      return u.kind == Kind::vector && v.kind == Kind::vector ? Image{Kind::matrix, outer(u.expr, v.expr)} : Image{};
    }
    case Op::transpose:
      return a.kind == Kind::matrix ? Image{Kind::matrix, transpose(a.expr)} : Image{};
    case Op::matmul: {
      const Image m = linear(a), v = m.kind == Kind::matrix ? linear(b) : Image{};
      return v.kind == Kind::vector ? Image{Kind::vector, matmul(m.expr, lowered(v.expr))} : Image{};
    }
    default:
      return {};
  }
}

SpanImage::Image SpanImage::add(Expr node, const Image& a, const Image& b) {
  using Kind = Image::Kind;
  const auto combined = [&](Expr x, Expr y) { return node.op() == Op::add ? x + y : x - y; };
  if (a.kind == Kind::summed || b.kind == Kind::summed) {
    const Expr x = total(a, node.shape()), y = total(b, node.shape());
    return x && y ? Image{Kind::summed, combined(x, y)} : Image{};
  }
  const Image u = linear(a), v = linear(b);
  return u.kind == v.kind && u.kind != Kind::unknown ? Image{u.kind, combined(u.expr, v.expr)} : Image{};
}

SpanImage::Image SpanImage::multiply(const Image& a, const Image& b) {
  using Kind = Image::Kind;
  if (const Expr factor = a.kind == Kind::plain ? uniform_entry(a.expr) : Expr()) return {b.kind, factor * b.expr};
  if (const Expr factor = b.kind == Kind::plain ? uniform_entry(b.expr) : Expr()) return {a.kind, factor * a.expr};
  const Image u = linear(a), v = linear(b);
  if (u.kind != v.kind || u.kind == Kind::unknown) return {};
  if (u.kind == Kind::vector) {
    pairs_.emplace_back(u.expr, v.expr);
    return {Kind::summed, inner(u.expr, v.expr)};
  }
  const Expr metric = frame_.metric;
  if (metric.shape().rank() == 2) return {Kind::summed, dot(u.expr, matmul(matmul(metric, v.expr), metric))};
  return {Kind::summed, sum((metric.shape().is_scalar() ? square(metric) : outer(metric, metric)) * (u.expr * v.expr))};
}

// As a vector or a matrix, or unknown. A scalar stands for the vector that repeats it.
SpanImage::Image SpanImage::linear(const Image& image, int depth) {
  if (image.kind == Image::Kind::summed || depth > max_depth) return {};
  if (image.kind != Image::Kind::plain) return image;
  if (!decompositions_.contains(image.expr)) decompositions_.emplace(image.expr, decompose(image.expr, depth));
  return decompositions_.at(image.expr);
}

// An array that mentions none of the vectors may still be a combination of constant ones, with any scalar factors.
SpanImage::Image SpanImage::decompose(Expr plain, int depth) {
  using Kind = Image::Kind;
  const auto part = [&](std::size_t which) { return linear({Kind::plain, plain.operand(which)}, depth + 1); };
  const auto scaled = [](const Image& image, Expr factor) {
    return image.expr ? Image{image.kind, factor * image.expr} : Image{};
  };
  const bool fits = plain.shape() == frame_.shape;
  if (const Expr entry = fits || plain.shape().is_scalar() ? uniform_entry(plain) : Expr()) {
    if (entry.is(0)) return scaled({Kind::vector, frame_.variables.begin()->second}, entry);
    return scaled({Kind::vector, frame_.coordinates_of_constant(plain.graph().constant(1, frame_.shape))}, entry);
  }
  if (const Expr coordinates = fits && plain.is_constant() ? frame_.coordinates_of_constant(plain) : Expr()) {
    return {Kind::vector, coordinates};
  }
  switch (plain.op()) {
    case Op::add:
    case Op::subtract: {
      const Image u = part(0), v = part(1);
      const Kind expected = fits ? Kind::vector : Kind::matrix;
      if (u.kind != expected || v.kind != expected) return {};
      return {expected, plain.op() == Op::add ? u.expr + v.expr : u.expr - v.expr};
    }
    case Op::multiply:
      if (plain.operand(0).shape().is_scalar()) return scaled(part(1), plain.operand(0));
      return plain.operand(1).shape().is_scalar() ? scaled(part(0), plain.operand(1)) : Image{};
    case Op::divide:
      if (!plain.operand(1).shape().is_scalar() || plain.operand(0).shape().is_scalar()) return {};
      return scaled(part(0), Rational(1) / plain.operand(1));
    case Op::outer: {
      if (plain.operand(0).shape() != frame_.shape || plain.operand(1).shape() != frame_.shape) return {};
      const Image u = part(0), v = part(1);
      return u.expr && v.expr ? Image{Kind::matrix, outer(u.expr, v.expr)} : Image{};
    }
    default:
      return {};
  }
}

// The sum of the entries, after broadcasting to `shape`; null if that is unknown.
Expr SpanImage::total(const Image& image, const Shape& shape) {
  using Kind = Image::Kind;
  if (image.kind == Kind::summed) return image.expr;
  if (image.kind == Kind::plain)
    return image.expr.shape().is_scalar() ? Rational(shape.size()) * image.expr : sum(image.expr);
  if (image.kind != Kind::vector) return {};
  return multiply(image, linear({Kind::plain, image.expr.graph().constant(1)})).expr;
}

}  // namespace basin
