// The decisions of a `cover` step: a binary tree of boxes, each split or closed.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernel/step.hpp"
#include "number/interval.hpp"

namespace basin {

using Box = std::span<const Interval>;

/// Why a box holds no solution: a weighted sum of atoms that would be nonnegative there is not.
struct Closure {
  static constexpr std::size_t max_terms = 4;

  /// 0: plain interval evaluation of one atom; 1: with slopes; 2: with second derivatives.
  std::uint8_t order = 0;
  std::uint8_t size = 0;
  /// The precision is 128 * 4^(level - 1) bits, or doubles at level 0.
  std::uint8_t level = 0;
  std::array<std::uint16_t, max_terms> atoms{};
  std::array<float, max_terms> weights{};

  static constexpr int max_level = 4;
  [[nodiscard]] static int bits_at(int level) { return level == 0 ? 0 : 32 << (2 * level); }
};

/// Where an interval is split: in the middle, or by orders of magnitude if it spans many. The same in every run.
[[nodiscard]] double split_point(const Interval& x);
[[nodiscard]] inline bool can_split(const Interval& x) {
  const double point = split_point(x);
  return x.lower() < point && point < x.upper();
}

class CoverTree {
 public:
  static constexpr std::size_t max_cells = 16'000'000;

  struct Cell {
    std::uint32_t first_child = 0;  ///< the other follows it; 0 for a closed box
    std::uint32_t coordinate = 0;
    Closure closure;
  };

  std::vector<Cell> cells{1};  ///< the root is first

  /// Passes the tree in preorder, lower half first, as `cells` steps of a bounded length.
  void write(const std::function<void(const Step&)>& emit) const;
};

/// The cells of one `cells` step. A split cell has a `first_child` of 1. Throws Rejected.
[[nodiscard]] std::vector<CoverTree::Cell> read_cells(const Step& step, std::size_t coordinates, std::size_t atoms);

}  // namespace basin
