// Sums up the steps of a run as they come, in memory that does not grow.
#pragma once

#include "checks/common/atomic_file.hpp"
#include "checks/run/run.hpp"

namespace basin {

class Ledger {
 public:
  /// The result must outlive it. Writes the table of steps to `table`, unless that is empty.
  Ledger(RunResult& result, const std::filesystem::path& table);

  /// Records come in order, from step 0. Adds the iterated bound.
  void add(StepRecord record);
  /// Gives the verdict, and puts the table in place.
  void close();

 private:
  void check_iterated(StepRecord& record) const;
  void write_row(const StepRecord& record);

  RunResult* result_;
  std::optional<AtomicFile> table_;
  std::optional<StepRecord> previous_;
  std::size_t stride_ = 1;
};

}  // namespace basin
