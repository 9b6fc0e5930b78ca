#include "checks/verify/verify.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <set>
#include <unordered_map>

#include "checks/common/checksum.hpp"
#include "checks/common/session.hpp"
#include "checks/common/text.hpp"
#include "kernel/certificate.hpp"

namespace basin {
namespace {

/// One pass over a certificate. Every function throws Rejected, naming the line.
class Replay {
 public:
  Replay(const Session& session, const Source& source, const Document& document, std::istream& file)
      : session_(&session), source_(&source), document_(&document), buffer_(file), stream_(&buffer_), reader_(stream_) {
    stream_.exceptions(std::ios::badbit);  // passes on what the buffer throws
    for (const Claim& claim : document.claims) claims_.emplace(claim.name, &claim);
  }

  /// Gives the command that made the certificate.
  std::string read_header() {
    const auto version = reader_.accept("basin-certificate");
    if (!version) throw Rejected("line 1: this is not a certificate");
    if (*version != std::to_string(certificate_version))
      reader_.reject(fmt::format("this program reads version {} only", certificate_version));
    if (reader_.expect("input") != document_->fingerprint)
      reader_.reject("the certificate is for another file, other data or other --set options");
    return reader_.accept("command").value_or("prove");
  }

  /// True at the last line, once the checksum is found right.
  bool read_end() {
    if (reader_.at_end()) reader_.reject("the certificate is cut short: it lacks the line 'end'");
    const auto checksum = reader_.accept("end");
    if (!checksum) return false;
    if (*checksum != buffer_.checksum()) reader_.reject("the checksum is wrong: the certificate was edited");
    if (!reader_.at_end()) reader_.reject("there is more after the line 'end'");
    return true;
  }

  Established read_section() {
    try {
      Established section;
      while (const auto assignment = reader_.accept("set")) section.overrides.push_back(parse_override(*assignment));
      const Document& document = document_with(section.overrides);
      section.statement = reader_.accept("statement").value_or("");
      read_claim_line(section);
      session_->report([&] { return "replaying " + section.name; });
      reader_.replay(claim_of(section, document), section.verdict);
      return section;
    } catch (const InputError& error) {
      reader_.reject(error.message);
    }
  }

 private:
  const Document& document_with(const Overrides& overrides) {
    if (overrides.empty()) return *document_;
    if (overrides != variant_overrides_) variant_.emplace(session_->read(*source_, overrides));
    variant_overrides_ = overrides;
    return *variant_;
  }

  void read_claim_line(Established& section) {
    const std::string line = reader_.expect("claim");
    for (const Verdict verdict : {Verdict::proved, Verdict::refuted, Verdict::undefined, Verdict::vacuous}) {
      const std::string start = fmt::format("{} ", name_of(verdict));
      if (!line.starts_with(start)) continue;
      section.verdict = verdict;
      section.name = line.substr(start.size());
      return;
    }
    reader_.reject("expected a verdict and the name of a claim");
  }

  Claim claim_of(const Established& section, const Document& document) const {
    if (!section.statement.empty()) return document.condition(section.statement, section.name);
    const auto own = &document == document_ ? claims_.find(section.name) : claims_.end();
    const Claim* claim = own != claims_.end() ? own->second : document.find_claim(section.name);
    if (claim == nullptr) reader_.reject("the file has no claim of this name");
    return *claim;
  }

  const Session* session_;
  const Source* source_;
  const Document* document_;
  /// Searching the document for each would take quadratic time.
  std::unordered_map<std::string_view, const Claim*> claims_;
  ChecksumReader buffer_;
  std::istream stream_;
  CertificateReader reader_;
  Overrides variant_overrides_;
  std::optional<Document> variant_;
};

std::ifstream open_certificate(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.peek();  // opening a folder succeeds; reading it does not
  if (file.fail())
    throw UsageError(fmt::format("cannot read '{}': {}", path.string(), std::generic_category().message(errno)));
  return file;
}

std::vector<std::string> left_out(const VerifyResult& result, const std::vector<const Claim*>& selected) {
  std::set<std::string> present;
  for (const Established& section : result.established) {
    if (section.is_as_stated() || (result.command != "prove" && section.statement.empty()))
      present.insert(section.name);
  }
  std::vector<std::string> missing;
  for (const Claim* claim : selected) {
    if (!present.contains(claim->name)) missing.push_back(claim->name);
  }
  return missing;
}

}  // namespace

VerifyResult verify(const Source& source, const std::filesystem::path& certificate, const Options& options) {
  const Session session(options);
  std::ifstream file = open_certificate(certificate);
  VerifyResult result;
  try {
    const Document document = session.read(source);
    Replay replay(session, source, document, file);
    result.command = replay.read_header();
    while (!replay.read_end()) result.established.push_back(replay.read_section());
    if (result.command == "prove" || !options.claims.empty())
      result.missing = left_out(result, session.select(document));
    if (!result.missing.empty()) {
      result.reason = "it has no verdict on " + joined(result.missing);
    } else if (result.established.empty()) {
      result.reason = "it has no verdict";
    }
    result.accepted = result.reason.empty();
  } catch (const Rejected& error) {
    result.established.clear();
    result.reason = error.what();
  } catch (const Interrupted&) {
    result.stopped = true;
    result.reason = session.why_stopped();
  }
  result.seconds = session.seconds();
  return result;
}

}  // namespace basin
