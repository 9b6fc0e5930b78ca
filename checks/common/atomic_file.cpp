#include "checks/common/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <random>
#include <system_error>

#include "checks/common/options.hpp"

namespace basin {
namespace {

constexpr mode_t new_file_mode = 0666;

std::string path_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

}  // namespace

/// Owns a file descriptor, and remembers why the first write to it failed.
class AtomicFile::Sink final : public std::streambuf {
 public:
  explicit Sink(int owned) : descriptor(owned) { setp(buffer_.data(), buffer_.data() + buffer_.size()); }
  ~Sink() override {
    if (descriptor >= 0) close(descriptor);
  }

  int descriptor;
  int error = 0;
  std::ostream stream{this};

 private:
  int sync() override {
    if (error == 0) error = write_all(descriptor, {pbase(), pptr()});
    setp(pbase(), epptr());
    return error == 0 ? 0 : -1;
  }

  int_type overflow(int_type byte) override {
    if (sync() != 0) return traits_type::eof();
    return byte == traits_type::eof() ? traits_type::not_eof(byte) : sputc(traits_type::to_char_type(byte));
  }

  std::array<char, std::size_t{1} << 16> buffer_{};
};

AtomicFile::AtomicFile(const std::filesystem::path& destination) : destination_(destination) {
  std::error_code ignored;
  const auto status = std::filesystem::status(destination, ignored);
  if (is_directory(status) || !destination.has_filename())
    throw UsageError(fmt::format("cannot write '{}': it is a folder", destination.string()));
  // Renaming onto a symbolic link would replace the link, and leave its target as it was.
  if (is_regular_file(status)) destination_ = canonical(destination);
  const int descriptor = is_other(status) ? open(destination_.c_str(), O_WRONLY | O_CLOEXEC) : open_beside();
  if (descriptor < 0) fail(errno);
  sink_ = std::make_unique<Sink>(descriptor);
  if (is_regular_file(status)) fchmod(descriptor, static_cast<mode_t>(status.permissions()));
}

AtomicFile::~AtomicFile() {
  if (has_name_) unlink(temporary_.c_str());
}

int AtomicFile::open_beside() {
  const std::filesystem::path folder = destination_.parent_path() / ".";
  temporary_ = folder / fmt::format(".basin-{:08x}.partial", std::random_device()());
#ifdef O_TMPFILE
  if (const int nameless = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode); nameless >= 0) {
    if (access(path_of(nameless).c_str(), F_OK) == 0) return nameless;
    close(nameless);  // it could not be given a name
  }
#endif
  const int named = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode);
  has_name_ = named >= 0;
  return named;
}

std::ostream& AtomicFile::stream() { return sink_->stream; }

void AtomicFile::flush() {
  if (sink_->pubsync() != 0) fail(sink_->error);
}

void AtomicFile::commit() {
  flush();
  if (!temporary_.empty() && !has_name_) {
    const std::string nameless = path_of(sink_->descriptor);
    if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail(errno);
    has_name_ = true;
  }
  // A network file system may report a full disk only now.
  if (close(std::exchange(sink_->descriptor, -1)) != 0) fail(errno);
  if (has_name_ && std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail(errno);
  has_name_ = false;
}

void AtomicFile::fail(int error) const {
  throw UsageError(fmt::format("cannot write '{}': {}", destination_.string(), std::generic_category().message(error)));
}

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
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
