// Built-ins that make and rearrange arrays.
#include <fmt/core.h>

#include <algorithm>

#include "expr/build.hpp"
#include "language/builtins/random.hpp"

namespace basin {
namespace {

// The sizes from this argument on, given one by one or as a list.
std::vector<Operand> sizes_from(const Call& call, std::size_t first) {
  const Operand& given = call[first];
  if (call.size() > first + 1 || given.array().shape().rank() != 1 || given.array().size() > Shape::max_rank) {
    return {call.arguments.begin() + static_cast<std::ptrdiff_t>(first), call.arguments.end()};
  }
  std::vector<Operand> sizes;
  for (std::size_t i = 0; i < given.array().size(); ++i) sizes.push_back({entry(given.array(), i), given.span});
  return sizes;
}

template <int number>
Value filled(const Call& call) {
  return call.graph().constant(number, shape_from(call, 0));
}

Shape square_shape(const Call& call, std::size_t n) {
  require_entries(call, {{n, n}});
  return {n, n};
}

std::vector<std::uint32_t> diagonal_positions(std::size_t rows, std::size_t columns) {
  std::vector<std::uint32_t> positions(std::min(rows, columns));
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = static_cast<std::uint32_t>(i * columns + i);
  return positions;
}

Value identity(const Call& call) {
  const std::size_t n = call[0].extent();
  const Shape shape = square_shape(call, n);
  Expr& known = call.elaborator.identities[n];
  if (known) return known;
  call.elaborator.charge(shape.size() / 32, call.span);
  std::vector<double> values(shape.size());
  for (const std::size_t position : diagonal_positions(n, n)) values[position] = 1;
  return known = call.graph().data(Block(std::move(values)), shape);
}

Expr diagonal_of(const Operand& matrix) {
  const Shape& shape = matrix.array().shape();
  if (shape.rank() != 2) matrix.refuse("a matrix");
  return gather(matrix.array(), diagonal_positions(shape[0], shape[1]), {std::min(shape[0], shape[1])});
}

Value diagonal(const Call& call) {
  const Expr array = call[0].array();
  if (array.shape().rank() == 2) return diagonal_of(call[0]);
  if (array.shape().rank() != 1) call[0].refuse("a vector or a matrix");
  const Shape shape = square_shape(call, array.size());
  return scatter(array, diagonal_positions(array.size(), array.size()), shape);
}

Value range(const Call& call) {
  const Steps steps = steps_of_range(call);
  if (steps.count == 0) call.fail("this range is empty, and an array needs at least one entry");
  call.elaborator.charge(steps.count / 16, call.span);
  std::vector<Rational> values;
  for (std::size_t i = 0; i < steps.count; ++i) values.emplace_back(steps[i]);
  return call.graph().data(Block(std::move(values)), {steps.count});
}

Value reshaped(const Call& call) {
  const Expr array = call[0].array();
  std::vector<std::size_t> extents;
  std::optional<std::size_t> open_axis;
  for (const Operand& size : sizes_from(call, 1)) {
    const bool open = !open_axis && size.integer() == -1;
    if (open) open_axis = extents.size();
    extents.push_back(open ? 1 : size.extent());
  }
  if (open_axis) extents[*open_axis] = std::max<std::size_t>(array.size() / Shape(extents).size(), 1);
  const Shape shape(extents);
  if (shape.size() != array.size()) call.fail(fmt::format("cannot make {} of {}", shape.describe(), describe(array)));
  return reshape(array, shape);
}

// Along the first axis, or along the second of matrices. A number counts as a vector of one.
Value concatenate(const Call& call) {
  if (call.size() == 0) call.fail("an array needs at least one entry");
  const std::int64_t axis = call.axis ? call.axis->integer() : 0;
  if (axis != 0 && (axis != 1 || call[0].array().shape().rank() != 2)) {
    fail(call.axis->span, "the axis must be 0, or 1 for matrices");
  }
  std::vector<Expr> parts;
  std::vector<std::size_t> extents;
  for (const Operand& item : call.arguments) {
    Expr part = axis == 0 ? item.array() : transpose(item.array());
    if (part.shape().is_scalar()) part = reshape(part, {1});
    const auto own = part.shape().extents();
    if (parts.empty()) {
      extents.assign(own.begin(), own.end());
    } else if (std::equal(own.begin() + 1, own.end(), extents.begin() + 1, extents.end())) {
      extents[0] += own[0];
    } else {
      fail(item.span, fmt::format("cannot join {} to {}", describe(item.value), describe(call[0].value)));
    }
    parts.push_back(part);
  }
  require_entries(call, extents);
  const Expr joined = stack(std::move(parts), Shape(extents));
  return axis == 0 ? joined : transpose(joined);
}

// As in NumPy, result[i + shift] = x[i], cyclically in the order of storage.
Value roll(const Call& call) {
  const Expr array = call[0].array();
  const auto size = static_cast<std::int64_t>(array.size());
  const std::int64_t back = size - call[1].integer() % size;
  call.elaborator.charge(array.size() / 64, call.span);
  std::vector<std::uint32_t> positions;
  for (std::int64_t i = 0; i < size; ++i) positions.push_back(static_cast<std::uint32_t>((i + back) % size));
  return gather(array, std::move(positions), array.shape());
}

Value length(const Call& call) {
  if (call[0].array().shape().is_scalar()) call[0].refuse("an array");
  return call.graph().constant(call[0].array().shape()[0]);
}

Value outer_product(const Call& call) {
  require_entries(call, {{call[0].array().size(), call[1].array().size()}});
  return outer(call[0].array(), call[1].array());
}

Value flatten(const Call& call) { return reshape(call[0].array(), {call[0].array().size()}); }

}  // namespace

Shape shape_from(const Call& call, std::size_t first) {
  if (call.size() == first) return {};
  std::vector<std::size_t> extents;
  for (const Operand& size : sizes_from(call, first)) extents.push_back(size.extent());
  require_entries(call, extents);
  return Shape(extents);
}

void require_entries(const Call& call, std::span<const std::size_t> extents) {
  double count = 1;
  for (const std::size_t extent : extents) count *= static_cast<double>(extent);
  if (count <= limits::array_entries) return;
  call.fail(fmt::format("an array of {:.9g} entries is too large: the limit is {}", count, limits::array_entries));
}

Steps steps_of_range(const Call& call) {
  if (call.size() < 1 || call.size() > 3)
    call.fail("write range(stop), range(start, stop) or range(start, stop, step)");
  const std::int64_t start = call.size() == 1 ? 0 : call[0].integer();
  const std::int64_t stop = call[call.size() == 1 ? 0 : 1].integer();
  const std::int64_t step = call.size() == 3 ? call[2].integer() : 1;
  if (step == 0) call.fail("the step of a range cannot be 0");
  const std::int64_t count = std::max<std::int64_t>((stop - start + step + (step > 0 ? -1 : 1)) / step, 0);
  if (static_cast<std::size_t>(count) > limits::loop_count) {
    call.fail(fmt::format("a range of {} numbers is too long: the limit is {}", count, limits::loop_count));
  }
  return {start, step, static_cast<std::size_t>(count)};
}

std::vector<Builtin> array_builtins() {
  return {
      {"zeros", "n, ...", 1, Shape::max_rank, filled<0>},
      {"ones", "n, ...", 1, Shape::max_rank, filled<1>},
      {"eye", "n", 1, 1, identity},
      {"diag", "v", 1, 1, diagonal},
      {"range", "start, stop, step", 1, 3, range},
      {"reshape", "x, rows, columns", 2, 1 + Shape::max_rank, reshaped},
      {"concat", "u, v, ...", 1, Builtin::many, concatenate, true},
      {"roll", "x, shift", 2, 2, roll},
      {"len", "x", 1, 1, length},
      {"flatten", "x", 1, 1, flatten},
      {"trace", "M", 1, 1, [](const Call& call) -> Value { return sum(diagonal_of(call[0])); }},
      {"transpose", "M", 1, 1, [](const Call& call) -> Value { return transpose(call[0].array()); }},
      {"outer", "u, v", 2, 2, outer_product},
      {"load", "\"file\"", 1, 1, [](const Call& call) -> Value { return call.elaborator.load(call[0]); }},
  };
}

}  // namespace basin
