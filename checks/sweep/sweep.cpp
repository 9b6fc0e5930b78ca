#include "checks/sweep/sweep.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "checks/common/checksum.hpp"
#include "checks/common/session.hpp"
#include "checks/prove/prove.hpp"
#include "checks/sample/sample.hpp"
#include "checks/sweep/journal.hpp"
#include "language/fingerprint.hpp"
#include "language/outline.hpp"

namespace basin {
namespace {

constexpr std::size_t max_instances = 1'000'000;

/// One spelling for each number, so that 1e2 and 100 are the same cell.
std::string canonical(const std::string& value) {
  const std::size_t first = value.find_first_not_of(' ');
  const std::string text =
      first == std::string::npos ? "" : value.substr(first, value.find_last_not_of(' ') + 1 - first);
  const auto number = Rational::parse(text);
  return number ? number->to_string() : text;
}

Overrides fixed_values(const Options& options) {
  std::map<std::string, std::string> values;
  for (const auto& [name, value] : options.overrides) values[name] = canonical(value);
  return {values.begin(), values.end()};
}

std::vector<Overrides> cells_of(const SweepOptions& options) {
  std::set<std::string> taken{"seed",      "proved",   "refuted",       "undefined",      "vacuous",
                              "undecided", "interval", "proved_claims", "counterexamples"};
  for (const auto& assignment : options.overrides) taken.insert(assignment.first);
  std::vector<Overrides> cells(1);
  for (const auto& [name, values] : options.grid) {
    if (!taken.insert(name).second)
      throw UsageError(
          fmt::format("the grid cannot vary {}: it is given twice, or names a field of the results", name));
    std::set<std::string> distinct;
    for (const std::string& value : values) distinct.insert(canonical(value));
    if (values.empty() || distinct.size() < values.size() || distinct.contains(""))
      throw UsageError(fmt::format("the grid needs different values for {}, with commas between them", name));
    std::vector<Overrides> finer;
    for (std::size_t i = 0; i < cells.size() * values.size() && i <= max_instances; ++i)
      finer.emplace_back(cells[i / values.size()]).emplace_back(name, canonical(values[i % values.size()]));
    cells = std::move(finer);
  }
  if (options.seeds == 0 || options.seeds > max_instances / cells.size())
    throw UsageError(fmt::format("a sweep needs between 1 and {} instances", max_instances));
  return cells;
}

// All that a record depends on, but for its cell and its seed. So a later sweep may add seeds and values.
Json settings_of(const Source& source, const SweepOptions& options, const Deadline& deadline) {
  Checksum checksum;
  bool is_random = false;
  const auto add_array = [&](const DataArray& array) {
    Fingerprint values;
    values.add(array);
    checksum.add(fmt::format("{} {}", values.text(), array.block->is_binary()));
  };
  const auto add_text = [&](const std::string& origin, const std::string& text) {
    const Outline outline = outline_of(origin, text);
    is_random = is_random || outline.is_random;
    for (const Outline::Part& part : outline.paths) {
      const std::filesystem::path path = source.path.parent_path() / part.name;
      if (exists(path)) add_array(read_data_file(path, deadline));
    }
    return outline.tokens;
  };
  checksum.add(add_text(source.path.string(), source.text.value_or("")));
  for (const auto& [name, value] : fixed_values(options)) add_text("--set " + name, value);
  for (const auto& [name, array] : options.arrays) {
    checksum.add(name);
    add_array(array);
  }
  std::set<std::string> varied, claims(options.claims.begin(), options.claims.end());
  std::set<std::pair<std::string, std::string>> grid_values;
  for (const auto& [name, values] : options.grid) {
    varied.insert(name);
    for (const std::string& value : values) grid_values.emplace(name, canonical(value));
  }
  for (const auto& [name, value] : grid_values) add_text("--grid " + name, value);  // for the data that it loads
  if (!is_random && varied.empty() && options.seeds > 1)
    throw UsageError(source.path.string() + " draws no random data, so every seed gives the same instance");
  Json settings = Json::object().set("family", source.path.filename().string()).set("template", checksum.text());
  settings.set("set", json_of(fixed_values(options))).set("grid", std::vector(varied.begin(), varied.end()));
  return settings.set("claims", std::vector(claims.begin(), claims.end()));
}

/// Shared with whoever asks for the counts after the command has failed to return.
class Campaign {
 public:
  Campaign(const Source& source, const SweepOptions& options, std::vector<Overrides> cells, const Json& settings)
      : options_(options), source_(source), cells_(std::move(cells)), journal_(options.results, settings) {
    for (const std::filesystem::path& other : options.merged) journal_.merge(other);
    // Seed after seed, so that a sweep that is cut short has sampled every cell.
    for (std::size_t index = 0; index < cells_.size() * options.seeds; ++index) {
      if (!is_in_shard(index % cells_.size(), index / cells_.size())) continue;
      const InstanceRecord* known = journal_.find(cells_[index % cells_.size()], seed_of(index));
      if (known == nullptr || (known->verdict == Verdict::undecided && known->limit < options.limit))
        waiting_.push_back(index);
    }
  }

  // An instance is isolated, so that it never runs another while it waits for its own tasks, and its clock.
  void run(const Session& session) {
    const auto allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    const auto work = [&](std::size_t /*worker*/) {
      try {
        for (std::size_t next = 0; !session.deadline().expired() && (next = next_++) < waiting_.size();)
          tbb::this_task_arena::isolate([&] { run_one(session, waiting_[next]); });
      } catch (...) {
        next_ = waiting_.size();
        throw;
      }
    };
    tbb::parallel_for(std::size_t{0}, allowed, work, tbb::simple_partitioner());
  }

  SweepResult result() {
    const std::lock_guard lock(mutex_);
    SweepResult result{
        {}, source_.path.string(), fixed_values(options_), options_.results, ran_, waiting_.size() - ran_, {}};
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      std::vector<InstanceRecord> records;
      for (std::size_t seed = 0; seed < options_.seeds; ++seed) {
        const InstanceRecord* record = journal_.find(cells_[cell], static_cast<std::int64_t>(seed));
        if (record != nullptr && is_in_shard(cell, seed)) records.push_back(*record);
      }
      result.cells.push_back(summarise(cells_[cell], records));
    }
    return result;
  }

 private:
  [[nodiscard]] std::int64_t seed_of(std::size_t index) const {
    return static_cast<std::int64_t>(index / cells_.size());
  }
  /// Each shard gets its share of every cell, however much the cells differ in cost.
  [[nodiscard]] bool is_in_shard(std::size_t cell, std::size_t seed) const {
    return (cell * options_.seeds + seed) % options_.shards + 1 == options_.shard;
  }

  void run_one(const Session& session, std::size_t index) {
    Options own = options_;
    own.timeout = std::clamp(session.deadline().seconds_left(), std::min(1e-3, options_.limit), options_.limit);
    own.threads = 0;
    own.on_progress = nullptr;
    own.on_partial = nullptr;
    InstanceRecord record = run_instance(source_, own, cells_[index % cells_.size()], seed_of(index));
    record.limit = options_.limit;
    if (session.deadline().expired()) return;  // it may have been cut short
    const std::lock_guard lock(mutex_);
    proved_ += record.verdict == Verdict::proved ? 1 : 0;
    journal_.add(std::move(record));
    ++ran_;
    session.report([&] { return fmt::format("{} of {} instances, {} proved", ran_, waiting_.size(), proved_); });
  }

  SweepOptions options_;
  Source source_;
  std::vector<Overrides> cells_;
  std::vector<std::size_t> waiting_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  SweepJournal journal_;
  std::size_t ran_ = 0, proved_ = 0;
};

// Bad input must not leave a results file, which the corrected command would then refuse.
void check_template(const Source& source, const SweepOptions& options, const Overrides& cell,
                    const Deadline& deadline) {
  Options trial = with_seed(options, 0);
  trial.timeout = std::clamp(deadline.seconds_left(), 1e-3, 2.0);
  const Session session(trial);
  try {
    static_cast<void>(session.select(session.read(source, cell)));
  } catch (const Interrupted&) {
    return;  // the instances will tell
  }
}

}  // namespace

InstanceRecord run_instance(const Source& source, const Options& options, const Overrides& cell, std::int64_t seed) {
  ProveOptions proving;
  static_cast<Options&>(proving) = with_seed(options, seed);
  proving.overrides.insert(proving.overrides.end(), cell.begin(), cell.end());
  const ProveResult result = prove(source, proving);
  InstanceRecord record{cell, seed, result.claims.empty() ? Verdict::undecided : Verdict::proved, result.seconds,
                        options.timeout};
  for (const ClaimResult& claim : result.claims) {
    if (claim.verdict != Verdict::proved && (record.verdict == Verdict::proved || claim.verdict < record.verdict))
      record.verdict = claim.verdict;
    const Json whole = to_json(claim);
    Json kept = Json::object();
    for (const char* key : {"name", "verdict", "witness", "witness_box", "term", "reason"}) {
      if (!whole[key].is_null()) kept.set(key, whole[key]);
    }
    record.claims.push(std::move(kept));
  }
  return record;
}

SweepResult sweep(const Source& family, const SweepOptions& options) {
  constexpr double max_limit = 1e8;
  if (options.shard == 0 || options.shard > options.shards) throw UsageError("the shard K/N needs 1 <= K <= N");
  if (!(options.limit > 0 && options.limit <= max_limit))
    throw UsageError("the limit must be a positive number of seconds, at most 1e8");
  const Session session(options);
  const Source source = template_of(family);
  std::vector<Overrides> cells = cells_of(options);
  check_template(source, options, cells.front(), session.deadline());
  const auto campaign =
      std::make_shared<Campaign>(source, options, std::move(cells), settings_of(source, options, session.deadline()));
  session.offer_partial([campaign] { return answer_of(campaign->result()); });
  if (!options.counts_only) campaign->run(session);
  SweepResult result = campaign->result();
  if (result.missing > 0 && !options.counts_only) result.stopped = session.why_stopped();
  result.seconds = session.seconds();
  return result;
}

}  // namespace basin
