#include "checks/run/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "checks/prove/theorem.hpp"
#include "checks/run/judge.hpp"
#include "checks/run/ledger.hpp"
#include "checks/run/log.hpp"
#include "checks/run/orbit.hpp"

namespace basin {
namespace {

constexpr int first_bits = 128, last_bits = 1 << 20;
/// A question that stays open at one step with this precision is taken to be an equality, and left undecided.
constexpr int bits_of_equality = 2048;

/// Follows a method, and starts again with more precision whenever a question at the current step is left open.
/// Steps that were recorded stay so, since each answer holds at any precision.
class Follower {
 public:
  Follower(const Session& session, const Method& method, std::size_t steps, Ledger& ledger, RunResult& result)
      : session_(session),
        method_(method),
        steps_(steps),
        ledger_(ledger),
        result_(result),
        judge_(method),
        stretch_(method),
        exact_(method) {}

  void run() {
    result_.bits = first_bits;
    while (!pass()) ++judge_.effort;
  }

 private:
  enum Question { digits, region, domain, checks };

  struct Doubt {
    std::optional<std::size_t> step;
    bool is_given_up = false;
  };

  /// False if it needs another.
  bool pass() {
    Orbit orbit(method_, stretch_, exact_, result_.bits);
    for (;; orbit.advance()) {
      session_.deadline().check();
      session_.report([&] { return fmt::format("step {} of {}, at {} bits", orbit.step(), steps_, result_.bits); });
      const Iterate iterate{orbit.step(), orbit.evaluate(), [&] { return exact_.at(orbit.step(), result_.bits); }};
      if (orbit.straddles_kink()) settle_kinks(orbit);
      if (iterate.step < recorded_) continue;
      const std::optional<StepRecord> record = examine(iterate);
      if (!record) return false;
      ledger_.add(*record);
      ++recorded_;
      if (record->is_last) return true;
      if (exact_.step() == iterate.step) orbit.narrow_to(exact_.state());
    }
  }

  void settle_kinks(Orbit& orbit) {
    if (orbit.step() == 0) return orbit.settle_kinks(method_.start);
    if (exact_.at(orbit.step(), result_.bits) == nullptr) return;
    orbit.settle_kinks(method_.state.graph().data(Block(exact_.state()), method_.state.shape()));
  }

  /// Nothing if the precision was raised.
  std::optional<StepRecord> examine(const Iterate& iterate) {
    StepRecord record = judge_.locate(iterate);
    if (!is_accurate(record.distance2) && raises_precision(digits)) return std::nullopt;
    if (!is_decided(record.in_region) && !result_.in_region.failed && raises_precision(region)) return std::nullopt;
    if (record.step == steps_) return record;
    if (certainly_positive(record.distance2 - too_far_))
      return stop(record, "the iterates diverge: the squared distance is over 1e100000");

    const auto obstacle = judge_.obstacle(iterate);
    if (obstacle && obstacle->is_certain) {
      result_.verdict = Verdict::undefined;
      return stop(record, obstacle->reason());
    }
    if (obstacle || !has_next(iterate)) {
      if (raises_precision(domain)) return std::nullopt;
      return stop(record, obstacle ? obstacle->reason()
                                   : fmt::format("{} bits do not show that the step has a value", result_.bits));
    }
    judge_.check_step(iterate, record);
    const Truth both = std::min(record.correlated, record.one_step);
    if (!is_decided(both) && !result_.violation && raises_precision(checks)) return std::nullopt;
    return record;
  }

  [[nodiscard]] bool has_next(const Iterate& iterate) const {
    const std::vector<BigInterval>& next = iterate.values[method_.next_state];
    return std::all_of(next.begin(), next.end(), [](const BigInterval& side) { return side.defined(); });
  }

  StepRecord stop(const StepRecord& record, const std::string& reason) {
    result_.stopped = fmt::format("at t = {}, {}", record.step, reason);
    return record;
  }

  // Digits are usually lost at a steady rate, which says how many the whole run needs.
  bool raises_precision(Question question) {
    Doubt& doubt = doubts_[question];
    const double bits = result_.bits, most = std::min<double>(last_bits, 8192 + 64.0 * static_cast<double>(steps_));
    const bool is_stuck = std::exchange(doubt.step, recorded_) == recorded_;
    doubt.is_given_up = doubt.is_given_up || bits >= most || (is_stuck && bits >= bits_of_equality);
    if (doubt.is_given_up) return false;
    const double needed = 64 + 1.1 * (bits - 32) * static_cast<double>(steps_ + 1) / static_cast<double>(recorded_ + 1);
    result_.bits = static_cast<int>(std::min(is_stuck ? 4 * bits : std::clamp(needed, 1.5 * bits, 4 * bits), most));
    return true;
  }

  const Session& session_;
  const Method& method_;
  std::size_t steps_;
  Ledger& ledger_;
  RunResult& result_;
  Judge judge_;
  Stretch stretch_;
  ExactOrbit exact_;
  std::size_t recorded_ = 0;
  std::array<Doubt, 4> doubts_;
  BigInterval too_far_ = pow(BigInterval::exactly(10), 100'000);
};

void check_options(const Source& source, const RunOptions& options) {
  if (options.from.empty() == options.log.empty()) throw UsageError("run needs either --from or --log");
  if (options.eta.empty()) throw UsageError("run needs the step size, --eta");
  if (options.log.empty() && !options.steps) throw UsageError("--from needs a number of --steps");
  if (!options.log.empty() && !options.update.empty()) throw UsageError("--update cannot be used with --log");
  if (options.update.empty() && !(options.remember.empty() && options.memory.empty()))
    throw UsageError("--remember and --memory need --update");
  if (options.table.empty()) return;
  require_writable(options.table, source.path);
  require_writable(options.table, options.log);
}

}  // namespace

RunResult run(const Source& source, const RunOptions& options) {
  const Session session(options);
  check_options(source, options);
  RunResult result;
  std::optional<Ledger> ledger;
  try {
    const Document document = session.read(source);
    const Claim& claim = step_claim(session, document, true);
    const Method method =
        options.log.empty() ? method_of(document, claim, options) : logged_method(document, claim, options);
    result.claim = claim.name;
    result.is_sharp = !claim.correlation;
    result.method = method.description;
    ledger.emplace(result, options.table);
    if (options.log.empty()) {
      Follower(session, method, *options.steps, *ledger, result).run();
    } else {
      check_log(session, document, method, options, *ledger, result);
    }
  } catch (const Interrupted&) {
    result.stopped = session.why_stopped();
  }
  if (ledger) ledger->close();
  result.seconds = session.seconds();
  return result;
}

}  // namespace basin
