// Discards every part of a chart that holds no critical point.
#pragma once

#include <functional>

#include "checks/landscape/boxes.hpp"

namespace basin::landscape {

/// Every critical point of the chart is in one of these.
struct Sediment {
  /// Around the connected groups of boxes that are tiny, or that seem to follow degenerate points.
  std::vector<Box> places;
  /// Boxes that were left for lack of time or memory.
  std::size_t unexplored = 0;
};

/// Uses the threads of the caller's oneTBB arena. Tells `on_round` how many boxes each round looked at.
[[nodiscard]] Sediment sift(const Chart& chart, const Deadline& deadline,
                            const std::function<void(std::size_t)>& on_round);

/// Where steps of Gauss and Newton lead from the centre of the box, if that seems to be a degenerate critical point.
[[nodiscard]] std::optional<std::vector<double>> degenerate_point_from(const Chart& chart, const Box& box);

}  // namespace basin::landscape
