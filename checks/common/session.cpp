#include "checks/common/session.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <mutex>

#include "checks/common/answer.hpp"
#include "checks/common/text.hpp"
#include "number/rounding.hpp"

namespace basin {

struct Session::State {
  NearestRounding rounding;
  std::optional<tbb::global_control> thread_limit;
  // Reading a file at the limit on nesting takes about 7 MB of stack, and oneTBB gives its threads 4 MB.
  tbb::global_control stack_size{tbb::global_control::thread_stack_size, std::size_t{32} << 20U};
  std::shared_ptr<DataCache> data_cache = std::make_shared<DataCache>();
  std::mutex report_mutex;
  double last_report = 0;
};

Session::Session(const Options& options) : options_(&options), state_(std::make_unique<State>()) {
  constexpr double forever = 1e9;
  constexpr std::size_t max_threads = 4096;
  if (!(options.timeout > 0)) throw UsageError("the timeout must be a positive number of seconds");
  deadline_.cancel = options.cancel;
  if (options.timeout < forever) deadline_ = deadline_.within(options.timeout);
  if (options.threads != 0)
    state_->thread_limit.emplace(tbb::global_control::max_allowed_parallelism, std::min(options.threads, max_threads));
}

Session::~Session() = default;

double Session::seconds() const { return std::chrono::duration<double>(Deadline::Clock::now() - start_).count(); }

std::string Session::why_stopped() const {
  return deadline_.cancelled() ? "interrupted" : fmt::format("the time limit of {:g} s was reached", options_->timeout);
}

Document Session::read(const Source& source, const Overrides& further) const {
  ReadOptions reading;
  reading.overrides = options_->overrides;
  reading.overrides.insert(reading.overrides.end(), further.begin(), further.end());
  reading.arrays = options_->arrays;
  reading.data_cache = state_->data_cache;
  reading.deadline = deadline_;
  reading.file_name = source.path.string();
  reading.base_folder = source.path.parent_path();
  Document document = source.text ? read_claim_text(*source.text, reading) : read_claim_file(source.path, reading);
  for (const std::string& name : options_->claims) {
    if (document.find_claim(name) != nullptr) continue;
    std::vector<std::string> names;
    for (const Claim& claim : document.claims) names.push_back(claim.name);
    throw UsageError(fmt::format("{} has no claim named '{}'; it has {}", document.file_name, name,
                                 names.empty() ? "none" : joined(names)));
  }
  return document;
}

std::vector<const Claim*> Session::select(const Document& document) const {
  if (document.claims.empty()) {
    throw InputError({document.file_name, 1, 1, 0, {}}, "the file has no claim",
                     {"state one as 'claim NAME: CONDITION'"});
  }
  const std::vector<std::string>& wanted = options_->claims;
  std::vector<const Claim*> selected;
  for (const Claim& claim : document.claims) {
    if (wanted.empty() || std::count(wanted.begin(), wanted.end(), claim.name) != 0) selected.push_back(&claim);
  }
  return selected;
}

void Session::report(const std::function<std::string()>& line) const {
  constexpr double seconds_between_reports = 0.2;
  if (!options_->on_progress) return;
  const std::unique_lock lock(state_->report_mutex, std::try_to_lock);
  if (!lock || seconds() < state_->last_report + seconds_between_reports) return;
  state_->last_report = seconds();
  options_->on_progress(line());
}

void Session::offer_partial(std::function<Answer()> known) const {
  if (options_->on_partial) options_->on_partial(std::move(known));
}

}  // namespace basin
