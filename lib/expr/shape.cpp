#include "expr/shape.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace basin {

Shape::Shape(std::span<const std::size_t> extents) : rank_(extents.size()) {
  if (rank_ > max_rank) throw ShapeError(fmt::format("an array may have at most {} dimensions", max_rank));
  std::copy(extents.begin(), extents.end(), extents_.begin());
  for (const std::size_t extent : extents) {
    if (extent > max_size || size_ * extent > max_size) {
      throw ShapeError(fmt::format("an array may have at most {} entries", max_size));
    }
    size_ *= extent;
  }
}

std::string Shape::describe() const {
  if (rank_ == 0) return "a scalar";
  if (rank_ == 1) return fmt::format("a vector of {}", extents_[0]);
  std::string text = fmt::format("a {}", extents_[0]);
  for (std::size_t axis = 1; axis < rank_; ++axis) text += fmt::format(" x {}", extents_[axis]);
  return text + (rank_ == 2 ? " matrix" : " array");
}

std::string Shape::subscript(std::size_t position) const {
  std::string text = "]";
  for (std::size_t axis = rank_; axis-- > 0; position /= extents_[axis]) {
    text = fmt::format("{}{}{}", axis == 0 ? "[" : ", ", position % extents_[axis], text);
  }
  return rank_ == 0 ? "" : text;
}

std::optional<Shape> broadcast(const Shape& a, const Shape& b) {
  if (a.rank() < b.rank()) return broadcast(b, a);
  std::array<std::size_t, Shape::max_rank> extents{};
  const std::size_t lead = a.rank() - b.rank();
  for (std::size_t axis = 0; axis < a.rank(); ++axis) {
    const std::size_t other = axis < lead ? 1 : b[axis - lead];
    if (a[axis] != other && a[axis] != 1 && other != 1) return std::nullopt;
    extents[axis] = a[axis] == 1 ? other : a[axis];
  }
  return Shape(std::span(extents.data(), a.rank()));
}

}  // namespace basin
