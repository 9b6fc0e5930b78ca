#include "checks/common/certificate_writer.hpp"

#include <algorithm>

#include "kernel/certificate.hpp"

namespace basin {
namespace {

std::string on_one_line(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  return text;
}

}  // namespace

CertificateWriter::CertificateWriter(const std::filesystem::path& destination, const std::string& fingerprint,
                                     const std::string& command)
    : file_(destination), buffer_(file_.stream()), stream_(&buffer_) {
  stream_ << "basin-certificate " << certificate_version << "\ninput " << fingerprint << '\n';
  if (command != "prove") stream_ << "command " << command << '\n';
}

void CertificateWriter::add(const Claim& claim, const Decision& decision, const Overrides& overrides,
                            const std::string& statement) {
  if (decision.verdict() == Verdict::undecided) return;
  for (const auto& [name, value] : overrides) stream_ << "set " << name << '=' << on_one_line(value) << '\n';
  if (!statement.empty()) stream_ << "statement " << on_one_line(statement) << '\n';
  write_decision(stream_, claim, decision);
}

void CertificateWriter::finish() {
  file_.stream() << "end " << buffer_.checksum() << '\n';
  file_.commit();
}

}  // namespace basin
