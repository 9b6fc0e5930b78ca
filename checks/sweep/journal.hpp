// The results file of a sweep: a line of JSON for its settings, then one for each instance. It only grows.
#pragma once

#include <cstdio>
#include <memory>

#include "checks/sweep/sweep.hpp"

namespace basin {

/// One thread at a time may use it. Every function throws UsageError for a file that it cannot use.
class SweepJournal {
 public:
  /// Makes the file, or reads it and drops a torn last line. It is locked against other sweeps until the end.
  SweepJournal(std::filesystem::path path, const Json& settings);

  /// Null if there is none.
  [[nodiscard]] const InstanceRecord* find(const Overrides& cell, std::int64_t seed) const;
  /// Appends the record, unless the instance has one that is decided, or that had as much time.
  void add(InstanceRecord record);
  /// Adds the records of another file, or of each *.jsonl in a folder.
  void merge(const std::filesystem::path& other);

 private:
  [[nodiscard]] bool improves(const InstanceRecord& record) const;
  /// Returns the length of the whole lines.
  std::size_t read(const std::filesystem::path& path, const std::function<void(InstanceRecord)>& take) const;
  void append(const Json& line);
  [[noreturn]] void fail(const std::string& cause) const;

  std::filesystem::path path_;
  Json header_;
  /// Of the whole lines in the file.
  std::size_t length_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::map<std::pair<Overrides, std::int64_t>, InstanceRecord> records_;
};

/// An object of strings.
[[nodiscard]] Json json_of(const Overrides& values);

}  // namespace basin
