// Examines a batch of boxes on SIMD lanes.
#pragma once

#include <vector>

#include "kernel/cover/cover.hpp"
#include "kernel/cover/precise.hpp"
#include "number/lanes.hpp"

namespace basin {

/// One box on its way through a round.
struct Examination {
  Box box;
  int level = 0;  ///< of precision: see Closure
  bool closed = false;
  Advice advice;  ///< if the box is closed, its closure is the one that did it
};

/// Each thread needs its own copy.
class Examiner {
 public:
  explicit Examiner(CoverModel& model);

  /// Compiles what boxes at this level need. Only on the graph's thread. False if that was done before.
  bool prepare(CoverModel& model, int level);
  void examine(std::span<Examination> batch, const Advisor& advisor);

 private:
  using Group = std::span<Examination* const>;

  void load(Group group);
  void close_by_ranges(Group group);
  void close_by_taylor(Group group, const Advisor& advisor);
  void examine_precisely(Examination& one, const Advisor& advisor);

  const CoverModel* model_;
  std::vector<Lanes> inputs_;
  std::vector<TapeRunner<Lanes>> plain_, taylor_;  // one for each atom
  std::map<int, PreciseExaminer> precise_;
  std::vector<std::vector<Interval>> values_;
  std::vector<Enclosures<Interval>> enclosures_;
  BoxBound<Interval> bound_;
};

}  // namespace basin
