// Examines single boxes on multiprecision intervals: for replay, and where doubles are too coarse.
#pragma once

#include <map>
#include <vector>

#include "kernel/cover/bound.hpp"

namespace basin {

/// Each thread needs its own copy, made after `prepare`.
class PreciseExaminer {
 public:
  PreciseExaminer(const CoverModel& model, int bits);

  /// Compiles what `enclose` needs. Only on the graph's thread.
  void prepare(CoverModel& model, std::size_t atom, int order);
  const Enclosures<BigInterval>& enclose(std::size_t atom, int order, Box box);
  /// Uses the last enclosures of the closure's atoms, which must be for this box.
  [[nodiscard]] bool closes(const Closure& closure, Box box) { return bound_.closes(closure, box, enclosures_); }

 private:
  const CoverModel* model_;
  int bits_;
  std::map<std::pair<std::size_t, int>, TapeRunner<BigInterval>> runners_;
  std::vector<std::vector<BigInterval>> values_;
  std::vector<Enclosures<BigInterval>> enclosures_;
  BoxBound<BigInterval> bound_;
};

/// Checks the `cells` steps that follow a `cover` step, in memory that follows the depth of the tree. Throws Rejected.
void replay_cover(const Goal& goal, const Step& step, const std::function<Step()>& next_step);

}  // namespace basin
