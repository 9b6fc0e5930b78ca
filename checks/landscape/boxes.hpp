// Many boxes of one dimension, stored compactly.
#pragma once

#include <span>
#include <vector>

#include "checks/landscape/terrain.hpp"

namespace basin::landscape {

class Boxes {
 public:
  explicit Boxes(std::size_t dimension) : dimension_(dimension) {}

  [[nodiscard]] std::size_t dimension() const { return dimension_; }
  [[nodiscard]] std::size_t size() const { return ends_.size() / (2 * dimension_); }
  [[nodiscard]] bool empty() const { return ends_.empty(); }
  [[nodiscard]] Interval side(std::size_t box, std::size_t axis) const {
    const std::size_t at = 2 * (box * dimension_ + axis);
    return Interval::unchecked(ends_[at], ends_[at + 1], true);
  }
  [[nodiscard]] Box operator[](std::size_t box) const;

  void add(std::span<const Interval> box);
  void add(const Boxes& more) { ends_.insert(ends_.end(), more.ends_.begin(), more.ends_.end()); }

  /// Of a list that is not empty.
  [[nodiscard]] Box hull() const;
  /// The groups of boxes that are connected by touching.
  [[nodiscard]] std::vector<Boxes> components() const;

 private:
  std::size_t dimension_;
  std::vector<double> ends_;
};

[[nodiscard]] bool overlap(std::span<const Interval> a, std::span<const Interval> b);
[[nodiscard]] Box hull(Box a, std::span<const Interval> b);

}  // namespace basin::landscape
