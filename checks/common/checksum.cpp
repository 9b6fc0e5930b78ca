#include "checks/common/checksum.hpp"

#include <fmt/core.h>

#include <boost/crc.hpp>
#include <istream>
#include <ostream>

namespace basin {

struct Checksum::State : boost::crc_32_type {};

Checksum::Checksum() : state_(std::make_unique<State>()) {}
Checksum::~Checksum() = default;
void Checksum::add(std::string_view bytes) { state_->process_bytes(bytes.data(), bytes.size()); }
std::string Checksum::text() const { return fmt::format("{:08x}", state_->checksum()); }

std::streamsize ChecksumWriter::xsputn(const char* bytes, std::streamsize count) {
  checksum_.add({bytes, static_cast<std::size_t>(count)});
  sink_->write(bytes, count);
  return count;
}

ChecksumWriter::int_type ChecksumWriter::overflow(int_type byte) {
  const char letter = traits_type::to_char_type(byte);
  if (byte != traits_type::eof()) xsputn(&letter, 1);
  return traits_type::not_eof(byte);
}

ChecksumReader::int_type ChecksumReader::underflow() {
  checksum_.add(line_);
  setg(nullptr, nullptr, nullptr);
  if (!std::getline(*source_, line_)) return traits_type::eof();
  if (line_.ends_with('\r')) line_.pop_back();
  line_ += '\n';
  setg(line_.data(), line_.data(), line_.data() + line_.size());
  return traits_type::to_int_type(line_.front());
}

}  // namespace basin
