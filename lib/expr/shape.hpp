// The dimensions of an array.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

namespace basin {

/// Operands do not fit together. The message is meant for the user.
class ShapeError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Entries are stored row after row. The default is a scalar.
class Shape {
 public:
  static constexpr std::size_t max_rank = 4;
  static constexpr std::size_t max_size = 200'000'000;

  Shape() = default;
  /// Both throw ShapeError past `max_rank` or `max_size`.
  explicit Shape(std::span<const std::size_t> extents);
  Shape(std::initializer_list<std::size_t> extents) : Shape(std::span(extents.begin(), extents.size())) {}

  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] bool is_scalar() const { return rank_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t operator[](std::size_t axis) const { return extents_[axis]; }
  [[nodiscard]] std::span<const std::size_t> extents() const { return {extents_.data(), rank_}; }

  /// "a scalar", "a vector of 3", "a 24 x 4 matrix".
  [[nodiscard]] std::string describe() const;
  /// "[1, 2]" for the entry at this position in storage.
  [[nodiscard]] std::string subscript(std::size_t position) const;

  bool operator==(const Shape&) const = default;

 private:
  std::array<std::size_t, max_rank> extents_{};
  std::size_t rank_ = 0;
  std::size_t size_ = 1;
};

/// The shape of an elementwise result under NumPy's rule, if there is one.
[[nodiscard]] std::optional<Shape> broadcast(const Shape& a, const Shape& b);

}  // namespace basin
