#include "checks/common/atomic_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "checks/common/options.hpp"

namespace basin {

AtomicFile::AtomicFile(const std::filesystem::path& destination) : destination_(destination) {
  std::error_code error;
  const auto status = std::filesystem::status(destination, error);
  if (is_directory(status) || !destination.has_filename()) fail("it is a folder");
  if (!is_other(status)) {
    // Renaming onto a symbolic link would replace the link, and leave its target as it was.
    if (exists(status)) destination_ = canonical(destination);
    temporary_ = destination_.parent_path() / fmt::format(".basin-{:08x}.partial", std::random_device()());
  }
  stream_ = std::make_unique<std::ofstream>(temporary_.empty() ? destination_ : temporary_, std::ios::binary);
  if (!*stream_) fail(std::generic_category().message(errno));
  if (is_regular_file(status)) permissions(temporary_, status.permissions(), error);
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  if (!temporary_.empty()) remove(temporary_, ignored);
}

std::ostream& AtomicFile::stream() { return *stream_; }

void AtomicFile::commit() {
  stream_->close();
  if (!*stream_) fail(std::generic_category().message(errno));
  std::error_code error;
  if (!temporary_.empty()) rename(temporary_, destination_, error);
  if (error) fail(error.message());
  temporary_.clear();
}

void AtomicFile::fail(const std::string& cause) const {
  throw UsageError(fmt::format("cannot write '{}': {}", destination_.string(), cause));
}

void write_file(const std::filesystem::path& destination, std::string_view contents) {
  AtomicFile file(destination);
  file.stream() << contents;
  file.commit();
}

void require_writable(const std::filesystem::path& destination, const std::filesystem::path& input) {
  std::error_code ignored;
  if (equivalent(destination, input, ignored))
    throw UsageError(fmt::format("will not write '{}': it is the input", destination.string()));
  if (is_other(status(destination, ignored))) return;  // closing a pipe would end it for its reader
  const AtomicFile trial(destination);
}

}  // namespace basin
