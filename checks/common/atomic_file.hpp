// Writes a file so that it is either whole or as it was before.
#pragma once

#include <filesystem>
#include <memory>
#include <ostream>
#include <string_view>

namespace basin {

/// Writes beside the destination, and renames on `commit`. A device or a pipe is written directly.
/// Where the file system has files without a name, as most do on Linux, not even a killed process leaves anything.
class AtomicFile {
 public:
  /// Throws UsageError if the file cannot be made.
  explicit AtomicFile(const std::filesystem::path& destination);
  /// Discards what was not committed.
  ~AtomicFile();

  [[nodiscard]] std::ostream& stream();
  /// Throws UsageError if any write failed.
  void flush();
  /// Likewise.
  void commit();

 private:
  class Sink;

  [[nodiscard]] int open_beside();
  [[noreturn]] void fail(int error) const;

  /// `temporary_` is empty if the destination is written directly.
  std::filesystem::path destination_, temporary_;
  bool has_name_ = false;
  std::unique_ptr<Sink> sink_;
};

void write_file(const std::filesystem::path& destination, std::string_view contents);

/// Writes all the bytes to a file descriptor. Returns 0, or the `errno` that stopped it.
[[nodiscard]] int write_all(int descriptor, std::string_view bytes);

/// Throws UsageError if the file cannot be written, or is `input`. For use before a long computation.
void require_writable(const std::filesystem::path& destination, const std::filesystem::path& input = {});

}  // namespace basin
