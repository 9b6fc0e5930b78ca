// Branch and bound: covers the region with boxes, each of which is shown to hold no solution.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernel/cover/model.hpp"
#include "kernel/proof.hpp"

namespace basin {

/// What to do with a box that plain evaluation has not closed. None of it is believed.
struct Advice {
  Closure closure;  ///< the atoms and weights to try, if its size is not 0
  /// If that fails: where to split. With none, the box is examined again at a higher precision.
  std::optional<std::size_t> coordinate;
  /// If that fails and this is positive, the box may hold a solution; the highest of a round is reported.
  double promise = 0;
};

/// Called on many threads at once, under upward rounding. It must depend on its arguments alone.
class Advisor {
 public:
  virtual ~Advisor() = default;
  [[nodiscard]] virtual Advice advise(const CoverModel& model, Box box, int level,
                                      std::span<const Enclosures<Interval>> enclosures) const = 0;
};

/// Works depth first, in rounds whose size depends on the goal alone. So memory follows the depth of the tree, and the
/// tree is the same for any number of threads.
class Cover {
 public:
  /// For a `cover` step: see model.hpp. Throws Rejected.
  Cover(Goal goal, Step step, bool keep_cells);
  ~Cover();

  struct Round {
    double operations = 0;
    std::vector<Interval> promising;  ///< a box, or empty
  };
  /// Examines the newest open boxes, one per SIMD lane, on the threads of the caller's arena.
  Round advance(const Advisor& advisor);

  /// Once every box is closed.
  [[nodiscard]] std::optional<Proof> proof() const;
  /// Some box can neither be closed, nor split, nor examined more precisely.
  [[nodiscard]] bool is_stuck() const;

  [[nodiscard]] std::size_t boxes_examined() const;
  [[nodiscard]] double share_closed() const;
  /// Around all open boxes.
  [[nodiscard]] std::vector<Interval> open_hull() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace basin
