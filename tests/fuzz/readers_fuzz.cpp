// The libFuzzer entry for every reader. BASIN_FUZZ_READER chooses one, and run.py supplies the seeds and the caps.
// A reader may refuse its input or run out of time. Any other exception ends the program, as does a failed `expect`.
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <map>

#include "checks/common/checksum.hpp"
#include "checks/verify/verify.hpp"
#include "kernel/certificate.hpp"
#include "language/document.hpp"
#include "support/scratch.hpp"

namespace basin {
namespace {

/// Far below libFuzzer's -timeout, which so finds the loops that ignore their deadline.
constexpr double seconds_for_input = 0.25;

const Scratch scratch;

void expect(bool condition, const char* promise) {
  if (condition) return;
  std::cerr << "broken: " << promise << '\n';
  std::abort();
}

/// Such text could name any file of the machine.
bool may_load(const std::string& text) { return text.find("load") != std::string::npos; }

void read_text(const std::string& text, const char* name) {
  if (may_load(text)) return;
  ReadOptions options;
  options.file_name = name;
  options.deadline = Deadline().within(seconds_for_input);
  (void)read_claim_text(text, options);
}

void read_data(const std::string& bytes, const char* name) {
  const std::filesystem::path path = scratch.write(name, bytes);
  const DataArray array = read_data_file(path, Deadline().within(seconds_for_input));
  std::size_t entries = 0;
  for (const auto reader = RowReader::open(path); reader->next();) {
    for (std::size_t column = 0; const Rational& value : reader->exact()) {
      expect(value.to_double() == reader->nearest()[column++], "`nearest` is the nearest double to `exact`");
      ++entries;
    }
  }
  expect(entries == array.shape.size(), "the rows hold as many entries as the array");
}

/// replay.claim without the claims that the steps do not name, which would take most of the time to read.
std::string claims_named_in(const std::string& steps) {
  constexpr std::string_view start = "claim ";
  std::ifstream file(BASIN_REPLAY_CLAIMS);
  expect(file.is_open(), "replay.claim can be read");
  std::string text;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(start) || steps.find(line.substr(start.size(), line.find(':') - start.size())) != steps.npos)
      text += line + '\n';
  }
  return text;
}

/// Adds the fingerprint and the checksum, which no mutation would guess.
std::string sealed(const std::string& steps, const std::string& claims) {
  const std::string body = "basin-certificate " + std::to_string(certificate_version) + "\ninput " +
                           read_claim_text(claims).fingerprint + '\n' + steps;
  Checksum checksum;
  checksum.add(body);
  return body + "end " + checksum.text() + '\n';
}

void replay(const std::string& steps) {
  if (may_load(steps)) return;
  const std::string claims = claims_named_in(steps);
  const std::string certificate = steps.starts_with("basin-") ? steps : sealed(steps, claims);
  Options options;
  options.timeout = seconds_for_input;
  options.threads = 1;
  const VerifyResult result = verify(Source::from_text(claims), scratch.write("steps.cert", certificate), options);
  for (const Established& section : result.established) {
    const Verdict truth = section.name.starts_with("true_") ? Verdict::proved : Verdict::refuted;
    expect(!section.is_as_stated() || section.verdict == truth, "no certificate establishes a wrong verdict");
  }
}

using Reader = void (*)(const std::string&);

Reader chosen_reader() {
  const std::map<std::string, Reader> readers = {
      {"claim", [](const std::string& text) { read_text(text, "input.claim"); }},
      {"smtlib", [](const std::string& text) { read_text(text, "input.smt2"); }},
      {"delimited", [](const std::string& bytes) { read_data(bytes, "input.csv"); }},
      {"npy", [](const std::string& bytes) { read_data(bytes, "input.npy"); }},
      {"certificate", replay},
  };
  const char* name = std::getenv("BASIN_FUZZ_READER");
  expect(name != nullptr && readers.contains(name), "BASIN_FUZZ_READER names a reader");
  return readers.at(name);
}

}  // namespace
}  // namespace basin

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const basin::Reader reader = basin::chosen_reader();
  try {
    reader(std::string(data, data + size));
  } catch (const basin::InputError&) {
  } catch (const basin::Interrupted&) {
  }
  return 0;
}
