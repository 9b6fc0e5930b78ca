// Stream buffers that keep a CRC-32 of the lines that pass through them.
#pragma once

#include <iosfwd>
#include <memory>
#include <streambuf>
#include <string>
#include <string_view>

namespace basin {

class Checksum {
 public:
  Checksum();
  ~Checksum();

  void add(std::string_view bytes);
  /// Eight hexadecimal digits.
  [[nodiscard]] std::string text() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

class ChecksumWriter : public std::streambuf {
 public:
  explicit ChecksumWriter(std::ostream& sink) : sink_(&sink) {}

  /// Of all that was written.
  [[nodiscard]] std::string checksum() const { return checksum_.text(); }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  int_type overflow(int_type byte) override;

  std::ostream* sink_;
  Checksum checksum_;
};

/// Reads CR LF as LF, so that a change of line endings changes nothing. Throws Rejected at too long a line.
class ChecksumReader : public std::streambuf {
 public:
  static constexpr std::size_t longest_line = 500'000'000;

  explicit ChecksumReader(std::istream& source) : source_(&source) {}

  /// Of the lines before the one that was read last.
  [[nodiscard]] std::string checksum() const { return checksum_.text(); }

 private:
  int_type underflow() override;

  std::istream* source_;
  std::string line_;
  Checksum checksum_;
};

}  // namespace basin
