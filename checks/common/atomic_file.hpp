// Writes a file so that it is either whole or as it was before.
#pragma once

#include <filesystem>
#include <memory>
#include <ostream>
#include <string_view>

namespace basin {

/// Writes beside the destination, and renames on `commit`. A device or a pipe is written directly.
class AtomicFile {
 public:
  /// Throws UsageError if the file cannot be made.
  explicit AtomicFile(const std::filesystem::path& destination);
  /// Discards what was not committed.
  ~AtomicFile();

  [[nodiscard]] std::ostream& stream();
  /// Throws UsageError if any write failed.
  void commit();

 private:
  [[noreturn]] void fail(const std::string& cause) const;

  std::filesystem::path destination_, temporary_;
  std::unique_ptr<std::ofstream> stream_;
};

void write_file(const std::filesystem::path& destination, std::string_view contents);

/// Throws UsageError if the file cannot be written, or is `input`. For use before a long computation.
void require_writable(const std::filesystem::path& destination, const std::filesystem::path& input = {});

}  // namespace basin
