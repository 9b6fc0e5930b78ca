#include "checks/sweep/journal.hpp"

#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>

#include "checks/common/atomic_file.hpp"

namespace basin {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view format_name = "basin-sweep";
constexpr int format_version = 1;

std::pair<Overrides, std::int64_t> key_of(Overrides cell, std::int64_t seed) {
  std::sort(cell.begin(), cell.end());
  return {std::move(cell), seed};
}

std::optional<InstanceRecord> record_from(const Json& line) {
  if (line["seed"].kind() != Json::Kind::integer || line["cell"].kind() != Json::Kind::object) return std::nullopt;
  InstanceRecord record{{}, line["seed"].integer(), {}, line["seconds"].real(), line["limit"].real(), line["claims"]};
  for (const std::string& name : line["cell"].keys()) record.cell.emplace_back(name, line["cell"][name].text());
  for (int verdict = 0; verdict <= static_cast<int>(Verdict::undecided); ++verdict) {
    record.verdict = static_cast<Verdict>(verdict);
    if (name_of(record.verdict) == line["verdict"].text()) return record;
  }
  return std::nullopt;
}

void require_same(const fs::path& path, const Json& found, const Json& wanted) {
  if (found["format"].text() != format_name)
    throw UsageError(fmt::format("'{}' is not the results file of a sweep", path.string()));
  for (const std::string& key : wanted.keys()) {
    if (key == "family" || found[key].dump() == wanted[key].dump()) continue;
    throw UsageError(
        fmt::format("'{}' is from a sweep of {} with other settings: its \"{}\" is {}, not {}\n  "
                    "repeat those settings, or name another file",
                    path.string(), found["family"].text(), key, found[key].dump(), wanted[key].dump()));
  }
}

}  // namespace

Json json_of(const Overrides& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) object.set(name, value);
  return object;
}

SweepJournal::SweepJournal(fs::path path, const Json& settings)
    : path_(std::move(path)), header_(Json::object()), file_(nullptr, std::fclose) {
  header_.set("format", format_name).set("version", format_version);
  for (const std::string& key : settings.keys()) header_.set(key, settings[key]);
  std::error_code error;
  if (exists(path_, error) && !is_regular_file(path_, error)) fail("it is not a plain file");
  file_.reset(std::fopen(path_.c_str(), "ab"));
  if (!file_) fail(std::generic_category().message(errno));
  // Some cluster file systems have no locks.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    fail("another sweep is writing it; give each shard a file of its own");
  length_ = read(path_, [&](InstanceRecord record) {
    const auto key = key_of(record.cell, record.seed);
    if (improves(record)) records_[key] = std::move(record);
  });
  resize_file(path_, length_, error);
  if (error) fail(error.message());
  if (length_ == 0) append(header_);
}

std::size_t SweepJournal::read(const fs::path& path, const std::function<void(InstanceRecord)>& take) const {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw UsageError(fmt::format("cannot read '{}'", path.string()));
  std::size_t length = 0, number = 1;
  for (std::string text; std::getline(stream, text); ++number) {
    const Json line = Json::parse(text).value_or(Json());
    if (stream.eof() && (length > 0 || header_.dump().starts_with(text))) break;
    if (length == 0 || !line["format"].is_null()) {
      require_same(path, line, header_);
    } else if (auto record = record_from(line)) {
      take(std::move(*record));
    } else if (text.find_first_not_of(" \r") != std::string::npos) {
      throw UsageError(
          fmt::format("line {} of '{}' is damaged; delete it, and its instance is run again", number, path.string()));
    }
    if (!stream.eof()) length += text.size() + 1;
  }
  if (stream.bad()) throw UsageError(fmt::format("cannot read '{}' to its end", path.string()));
  return length;
}

const InstanceRecord* SweepJournal::find(const Overrides& cell, std::int64_t seed) const {
  const auto found = records_.find(key_of(cell, seed));
  return found == records_.end() ? nullptr : &found->second;
}

bool SweepJournal::improves(const InstanceRecord& record) const {
  const InstanceRecord* known = find(record.cell, record.seed);
  return known == nullptr || (known->verdict == Verdict::undecided &&
                              (record.verdict != Verdict::undecided || record.limit > known->limit));
}

void SweepJournal::add(InstanceRecord record) {
  if (!improves(record)) return;
  Json line = Json::object().set("cell", json_of(record.cell)).set("seed", record.seed);
  line.set("verdict", name_of(record.verdict)).set("seconds", record.seconds).set("limit", record.limit);
  append(line.set("claims", record.claims));
  const auto key = key_of(record.cell, record.seed);
  records_[key] = std::move(record);
}

void SweepJournal::merge(const fs::path& other) {
  std::set<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(other, error)) {
    if (entry.path().extension() == ".jsonl") files.insert(entry.path());
  }
  if (error) files.insert(other);
  for (const fs::path& file : files) read(file, [&](InstanceRecord record) { add(std::move(record)); });
}

// A line that does not fit is taken back, so that the file stays whole.
void SweepJournal::append(const Json& line) {
  const std::string text = line.dump() + "\n";
  if (const int error = write_all(fileno(file_.get()), text); error != 0) {
    std::error_code ignored;
    resize_file(path_, length_, ignored);
    fail(std::generic_category().message(error));
  }
  length_ += text.size();
}

void SweepJournal::fail(const std::string& cause) const {
  throw UsageError(fmt::format("cannot write '{}': {}", path_.string(), cause));
}

}  // namespace basin
