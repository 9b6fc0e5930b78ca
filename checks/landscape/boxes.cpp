#include "checks/landscape/boxes.hpp"

#include <algorithm>
#include <numeric>

namespace basin::landscape {
namespace {

// Inline forms of `intersect` and `hull`: grouping millions of boxes spends its time here.
bool meet(const Interval& x, const Interval& y) { return x.lower() <= y.upper() && y.lower() <= x.upper(); }
Interval spanning(const Interval& x, const Interval& y) {
  return Interval::unchecked(std::min(x.lower(), y.lower()), std::max(x.upper(), y.upper()), true);
}

/// A hierarchy of hulls, from which boxes can be taken by where they are.
class BoxTree {
 public:
  explicit BoxTree(const Boxes& boxes) : boxes_(boxes), order_(boxes.size()), taken_(boxes.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    build(0, order_.size());
  }

  [[nodiscard]] bool is_taken(std::size_t box) const { return taken_[box]; }

  /// Appends the boxes that touch this one and were not taken before. Returns how many.
  std::size_t take(const Box& near, std::vector<std::size_t>& found, std::size_t at = 0) {
    Branch& branch = branches_[at];
    if (branch.left_over == 0 || !overlap(branch.hull, near)) return 0;
    std::size_t count = 0;
    if (branch.second != 0) count = take(near, found, at + 1) + take(near, found, branch.second);
    for (std::size_t i = branch.begin; branch.second == 0 && i < branch.end; ++i) {
      if (taken_[order_[i]] || !touches(order_[i], near)) continue;
      taken_[order_[i]] = true;
      found.push_back(order_[i]);
      ++count;
    }
    branch.left_over -= count;
    return count;
  }

 private:
  static constexpr std::size_t leaf_size = 16;

  /// Its first child follows it.
  struct Branch {
    Box hull;
    std::size_t begin, end, left_over, second;
  };

  [[nodiscard]] bool touches(std::size_t box, const Box& near) const {
    for (std::size_t axis = 0; axis < near.size(); ++axis) {
      if (!meet(boxes_.side(box, axis), near[axis])) return false;
    }
    return true;
  }

  void build(std::size_t begin, std::size_t end) {
    Box all = boxes_[order_[begin]];
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t axis = 0; axis < all.size(); ++axis)
        all[axis] = spanning(all[axis], boxes_.side(order_[i], axis));
    }
    const auto is_narrower = [](const Interval& a, const Interval& b) {
      return a.upper() - a.lower() < b.upper() - b.lower();
    };
    const auto axis = static_cast<std::size_t>(std::max_element(all.begin(), all.end(), is_narrower) - all.begin());
    const std::size_t at = branches_.size(), middle = (begin + end) / 2;
    branches_.push_back({std::move(all), begin, end, end - begin, 0});
    if (end - begin <= leaf_size) return;
    const auto position = [&](std::size_t i) { return order_.begin() + static_cast<std::ptrdiff_t>(i); };
    std::nth_element(position(begin), position(middle), position(end), [&](std::size_t a, std::size_t b) {
      return boxes_.side(a, axis).lower() < boxes_.side(b, axis).lower();
    });
    build(begin, middle);
    branches_[at].second = branches_.size();
    build(middle, end);
  }

  const Boxes& boxes_;
  std::vector<std::size_t> order_;
  std::vector<bool> taken_;
  std::vector<Branch> branches_;
};

}  // namespace

Box Boxes::operator[](std::size_t box) const {
  Box sides(dimension_);
  for (std::size_t axis = 0; axis < dimension_; ++axis) sides[axis] = side(box, axis);
  return sides;
}

void Boxes::add(std::span<const Interval> box) {
  for (const Interval& each : box) ends_.insert(ends_.end(), {each.lower(), each.upper()});
}

Box Boxes::hull() const {
  Box all = (*this)[0];
  for (std::size_t box = 1; box < size(); ++box) all = landscape::hull(std::move(all), (*this)[box]);
  return all;
}

std::vector<Boxes> Boxes::components() const {
  std::vector<Boxes> groups;
  if (empty()) return groups;
  BoxTree tree(*this);
  for (std::size_t seed = 0; seed < size(); ++seed) {
    if (tree.is_taken(seed)) continue;
    std::vector<std::size_t> members;
    tree.take((*this)[seed], members);
    Boxes& group = groups.emplace_back(dimension_);
    for (std::size_t next = 0; next < members.size(); ++next) {
      const Box box = (*this)[members[next]];
      group.add(box);
      tree.take(box, members);
    }
  }
  return groups;
}

bool overlap(std::span<const Interval> a, std::span<const Interval> b) {
  return std::equal(a.begin(), a.end(), b.begin(), meet);
}

Box hull(Box a, std::span<const Interval> b) {
  for (std::size_t axis = 0; axis < a.size(); ++axis) a[axis] = spanning(a[axis], b[axis]);
  return a;
}

}  // namespace basin::landscape
