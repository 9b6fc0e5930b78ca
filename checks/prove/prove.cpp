#include "checks/prove/prove.hpp"

#include <fmt/core.h>

#include <deque>
#include <mutex>
#include <set>

#include "checks/common/certificate_writer.hpp"
#include "checks/common/session.hpp"
#include "search/claim_search.hpp"

namespace basin {
namespace {

Remainder remainder_of(const Claim& claim, const ClaimSearch& search, const std::string& stopped) {
  const Progress& progress = search.progress();
  Remainder remainder{stopped.empty() ? "no method settles it" : stopped, progress.share_proved, progress.rest, {}};
  if (!progress.obstacle.empty()) remainder.reason += "; " + progress.obstacle;

  bool is_unbounded = false;
  for (const Variable& variable : claim.variables) is_unbounded |= variable.region == Variable::Region::everywhere;
  if (const Hazard* hazard = search.open_hazard()) {
    remainder.reason += fmt::format("; {} was not shown to have a value everywhere", hazard->term);
    remainder.advice = fmt::format("a region or an assumption that keeps {} well inside its domain", hazard->term);
  } else if (is_unbounded) {
    remainder.advice = "a bounded region for each variable";
  } else {
    remainder.advice = "a smaller region, or constants with more slack";
  }
  if (!stopped.empty()) remainder.advice = "a longer --timeout, or " + remainder.advice;
  return remainder;
}

/// The reason that stands if the answer is needed in the middle of a step.
constexpr const char* cut_short = "the time limit or an interrupt cut it short";

/// The result so far, which another thread may read.
struct Scoreboard {
  std::mutex mutex;
  ProveResult result;
};

/// The searches for the claims of one document.
class Contest {
 public:
  Contest(const Session& session, Document document, bool keep_cells)
      : session_(&session),
        keep_cells_(keep_cells),
        work_(std::make_shared<Work>(std::move(document))),
        claims_(session.select(work_->document)) {
    for (const Claim* claim : claims_) {
      work_->searches.push_back(search_for(*claim));
      board_->result.claims.push_back(result_of(*claim, work_->searches.back(), cut_short));
    }
    session.offer_partial([board = board_] {
      const std::lock_guard lock(board->mutex);
      return answer_of(board->result);
    });
  }

  ProveResult run() {
    std::set<std::pair<double, std::size_t>> waiting;  // whoever has had the least time goes next
    for (std::size_t index = 0; index < claims_.size(); ++index) waiting.emplace(0, index);
    while (!waiting.empty() && !session_->deadline().expired()) {
      const std::size_t index = waiting.extract(waiting.begin()).value().second;
      const bool is_brief = !waiting.empty() && waiting.begin()->first == 0;
      if (take_turn(index, is_brief)) waiting.emplace(board_->result.claims[index].seconds, index);
    }
    for (const auto& [seconds, index] : waiting) record(index, session_->why_stopped(), 0);

    ProveResult result = board_->result;
    if (!waiting.empty()) result.stopped = session_->why_stopped();
    result.document = {work_, &work_->document};
    for (std::size_t index = 0; index < claims_.size(); ++index)
      result.claims[index].search = {work_, &work_->searches[index]};
    return result;
  }

  void write_certificate(const std::filesystem::path& destination) const {
    CertificateWriter writer(destination, work_->document.fingerprint);
    for (std::size_t index = 0; index < claims_.size(); ++index)
      writer.add(*claims_[index], work_->searches[index].decision());
    writer.finish();
  }

 private:
  struct Work {
    explicit Work(Document read) : document(std::move(read)) {}
    Document document;
    std::deque<ClaimSearch> searches;
  };

  [[nodiscard]] ClaimSearch search_for(const Claim& claim) const {
    return ClaimSearch(claim,
                       {keep_cells_, [this, &claim](const Progress& progress) { show_progress(claim, progress); }});
  }

  /// True if the claim wants another. A brief turn leaves most of the time to claims that have not had one.
  bool take_turn(std::size_t index, bool is_brief) {
    ClaimSearch& search = work_->searches[index];
    const Deadline& deadline = session_->deadline();
    claims_[index]->graph->deadline = is_brief ? deadline.within(deadline.seconds_left() / 5) : deadline;
    show_progress(*claims_[index], search.progress());
    const double start = session_->seconds();
    bool goes_on = false;
    std::string stopped;
    try {
      goes_on = search.advance();
    } catch (const Interrupted&) {
      goes_on = true;
      if (!deadline.expired()) search = search_for(*claims_[index]);
    } catch (const std::length_error& limit) {
      stopped = limit.what();
    } catch (const std::bad_alloc&) {
      stopped = "memory ran out";
    }
    claims_[index]->graph->deadline = deadline;
    record(index, goes_on ? cut_short : stopped, session_->seconds() - start);
    return goes_on;
  }

  void record(std::size_t index, const std::string& stopped, double seconds) {
    ClaimResult result = result_of(*claims_[index], work_->searches[index], stopped);
    const std::lock_guard lock(board_->mutex);
    result.seconds = board_->result.claims[index].seconds + seconds;
    board_->result.claims[index] = std::move(result);
    board_->result.seconds = session_->seconds();
  }

  void show_progress(const Claim& claim, const Progress& progress) const {
    session_->report([&] {
      if (progress.boxes == 0) return claim.name + ": searching";
      return fmt::format("{}: {:.1f}% proved, {} boxes", claim.name, 100 * progress.share_proved, progress.boxes);
    });
  }

  const Session* session_;
  bool keep_cells_;
  std::shared_ptr<Work> work_;
  std::vector<const Claim*> claims_;
  std::shared_ptr<Scoreboard> board_ = std::make_shared<Scoreboard>();
};

}  // namespace

ClaimResult result_of(const Claim& claim, const ClaimSearch& search, const std::string& stopped) {
  const Decision& decision = search.decision();
  ClaimResult result;
  result.name = claim.name;
  result.verdict = decision.verdict();
  if (decision.verdict() == Verdict::undecided) {
    result.remainder = remainder_of(claim, search, stopped);
  } else if (decision.witness()) {
    result.evidence = evidence_of(claim, decision);
  } else {
    result.rules = rules_used(decision);
  }
  if (decision.hazard()) {
    result.term = claim.hazards[*decision.hazard()].term;
    result.reason = claim.hazards[*decision.hazard()].reason;
  }
  return result;
}

ProveResult prove(const Source& source, const ProveOptions& options) {
  const Session session(options);
  const bool certifies = !options.certificate.empty();
  if (certifies) require_writable(options.certificate, source.path);
  ProveResult result;
  try {
    Contest contest(session, session.read(source), certifies || options.keep_cells);
    result = contest.run();
    if (certifies) contest.write_certificate(options.certificate);
  } catch (const Interrupted&) {
    result.stopped = session.why_stopped();
  }
  result.seconds = session.seconds();
  return result;
}

}  // namespace basin
