#include "kernel/cover/cell.hpp"

#include <bit>
#include <cmath>

namespace basin {

double split_point(const Interval& x) {
  const NearestRounding rounding;
  const double lower = x.lower(), upper = x.upper();
  if (lower < 0 && upper <= 0 && lower < upper) return -split_point(Interval::between(-upper, -lower));
  if (lower < 0 && !x.is_finite()) return 0;
  if (!x.is_finite()) return lower < 1 ? 2 : lower < 1e150 ? 2 * lower * lower : lower;
  if (lower >= 1 && upper > 64 * lower) return std::sqrt(lower) * std::sqrt(upper);
  return lower / 2 + upper / 2;
}

// A split is its coordinate plus 1. A closed box is 0, its order, level and size, then an atom and a weight for each
// term, the weight as the bits of an IEEE single.
void CoverTree::write(const std::function<void(const Step&)>& emit) const {
  std::vector<Rational> codes;
  for (std::vector<std::uint32_t> pending{0}; !pending.empty();) {
    const Cell& cell = cells[pending.back()];
    pending.pop_back();
    if (cell.first_child != 0) {
      codes.emplace_back(cell.coordinate + 1);
      pending.insert(pending.end(), {cell.first_child + 1, cell.first_child});
    } else {
      const Closure& closure = cell.closure;
      codes.insert(codes.end(), {0, closure.order, closure.level, closure.size});
      for (std::size_t i = 0; i < closure.size; ++i) {
        codes.insert(codes.end(), {closure.atoms[i], std::bit_cast<std::uint32_t>(closure.weights[i])});
      }
    }
    if (codes.size() >= 8192 || pending.empty()) emit(Step("cells").set("codes", std::exchange(codes, {})));
  }
}

std::vector<CoverTree::Cell> read_cells(const Step& step, std::size_t coordinates, std::size_t atoms) {
  require(step.rule() == "cells", "the boxes end before they cover the region");
  const std::vector<std::size_t> codes = step.indices("codes", std::size_t{1} << 32U);
  std::size_t place = 0;
  const auto next = [&](std::size_t limit) {
    require(place < codes.size() && codes[place] < limit, "a box's code is missing or out of range");
    return codes[place++];
  };
  std::vector<CoverTree::Cell> cells;
  while (place < codes.size()) {
    CoverTree::Cell& cell = cells.emplace_back();
    if (const std::size_t split = next(coordinates + 1); split != 0) {
      cell.first_child = 1;
      cell.coordinate = split - 1;
      continue;
    }
    cell.closure.order = next(3);
    cell.closure.level = next(Closure::max_level + 1);
    cell.closure.size = next(Closure::max_terms + 1);
    for (std::size_t i = 0; i < cell.closure.size; ++i) {
      cell.closure.atoms[i] = next(atoms);
      cell.closure.weights[i] = std::bit_cast<float>(static_cast<std::uint32_t>(next(std::size_t{1} << 32U)));
    }
  }
  return cells;
}

}  // namespace basin
