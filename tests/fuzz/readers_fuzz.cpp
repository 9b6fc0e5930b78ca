// The libFuzzer entry for every reader. BASIN_FUZZ_READER chooses one, and run.py supplies the seeds and the caps.
// A reader may refuse its input or run out of time. Any other exception ends the program, as does a failed `expect`.
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <map>
#include <random>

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

/// Only the statements of replay.claim that the steps need: the rest would take most of the time to read.
std::string claims_named_in(const std::string& steps) {
  constexpr std::string_view start = "claim ";
  std::ifstream file(BASIN_REPLAY_CLAIMS);
  expect(file.is_open(), "replay.claim can be read");
  std::string text, others;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(start)) {
      others += line + '\n';
    } else if (steps.find(line.substr(start.size(), line.find(':') - start.size())) != steps.npos) {
      text += std::exchange(others, "") + line + '\n';
    }
  }
  return text.empty() ? others : text;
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

/// Changes one number of a step, or drops or doubles it. Changes to bytes seldom leave a step that can be read.
std::string with_other_number(std::string steps, std::minstd_rand& random) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; (at = steps.find_first_of("=,", at)) != std::string::npos;) starts.push_back(++at);
  if (starts.empty()) return steps;
  // Half of the time the first of a field, since the counts and the indices are short fields.
  std::size_t start = starts[random() % starts.size()];
  if (random() % 2 == 0 && steps.rfind('=', start - 1) != std::string::npos) start = steps.rfind('=', start - 1) + 1;
  const std::size_t length = std::min(steps.find_first_of(", \n", start), steps.size()) - start;
  const std::string old = steps.substr(start, length);
  const Rational value = Rational::parse(old).value_or(0);
  const std::string choices[] = {"0",
                                 "-1",
                                 "1e-400",
                                 "1e308",
                                 "1e99999",
                                 "100000",
                                 "2147483648",
                                 "9223372036854775807",
                                 (-value).to_string(),
                                 (value + 1).to_string(),
                                 (value - 1).to_string(),
                                 (value * 2).to_string(),
                                 (value / 2).to_string(),
                                 old + ',' + old};
  const std::size_t choice = random() % (std::size(choices) + 1);
  if (choice < std::size(choices)) return steps.replace(start, length, choices[choice]);
  return steps.erase(start, length + (steps[start + length] == ',' ? 1 : 0));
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

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  static const bool reads_steps = basin::chosen_reader() == basin::replay;
  std::minstd_rand random(seed);
  if (!reads_steps || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  return basin::with_other_number(std::string(data, data + size), random).copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const basin::Reader reader = basin::chosen_reader();
  try {
    reader(std::string(data, data + size));
  } catch (const basin::InputError&) {
  } catch (const basin::Interrupted&) {
  }
  return 0;
}
