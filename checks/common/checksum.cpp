#include "checks/common/checksum.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/crc.hpp>
#include <istream>
#include <ostream>

#include "kernel/step.hpp"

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
  line_.clear();
  for (bool goes_on = true; goes_on;) {
    std::array<char, 4096> piece;
    source_->getline(piece.data(), piece.size());
    const auto count = static_cast<std::size_t>(source_->gcount());
    if (count == 0 && line_.empty()) return traits_type::eof();
    line_.append(piece.data(), count - (source_->good() ? 1 : 0));
    if (line_.size() > longest_line) throw Rejected(fmt::format("a line is over {} bytes long", longest_line));
    goes_on = source_->rdstate() == std::ios::failbit;  // the piece is full
    if (goes_on) source_->clear();
  }
  if (line_.ends_with('\r')) line_.pop_back();
  line_ += '\n';
  setg(line_.data(), line_.data(), line_.data() + line_.size());
  return traits_type::to_int_type(line_.front());
}

}  // namespace basin
