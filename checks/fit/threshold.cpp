#include "checks/fit/threshold.hpp"

#include <algorithm>

namespace basin {
namespace {

constexpr int last_level = 40, max_misses = 4, scan_points = 16;

}  // namespace

ThresholdSearch::ThresholdSearch(ThresholdProblem problem)
    : problem_(std::move(problem)),
      sign_(problem_.safe <= problem_.risky ? 1 : -1),
      safe_(sign_ * problem_.safe),
      risky_(sign_ * problem_.risky) {}

bool ThresholdSearch::is_closed() const {
  if (failed_ && !problem_.is_arbitrary && failed_->trial->verdict() != Verdict::refuted) return true;
  if (proved_ && failed_) return problem_.tolerance.admits(low(), high());
  return (proved_ || failed_) && low() == high();
}

bool ThresholdSearch::is_untried(const Rational& value) const {
  return (proved_ ? value > low() : value >= low()) && (failed_ ? value < high() : value <= high()) &&
         !open_.contains(value);
}

Verdict ThresholdSearch::attempt(const Rational& value, int level) {
  Attempt tried = open_.contains(value) ? open_.at(value) : Attempt{value, nullptr};
  if (!tried.trial) {
    try {
      tried.trial = std::make_shared<Trial>(problem_.family(sign_ * value), problem_.keep_cells);
    } catch (const InputError& error) {
      if (!problem_.is_arbitrary) throw;
      unreadable_ = error.message;
      settle(std::move(tried), Verdict::undefined);
      return Verdict::undefined;
    }
    if (trials_++ == 0 && tried.trial->is_large()) level = level_ = first_level_ = 1;
    const bool is_guided = estimate_ && estimate_->worst;
    if (is_guided && value > estimate_->value) tried.trial->suggest(*estimate_->worst);
    if (const auto hint = !is_guided && failed_ && failed_->trial ? failed_->trial->hint() : std::nullopt)
      tried.trial->suggest(*hint);
  }
  const Verdict verdict = tried.trial->advance_to(level);
  if (verdict != Verdict::undecided) {
    settle(std::move(tried), verdict);
    return verdict;
  }
  tried.level = level;
  tried.is_exhausted = !tried.trial->is_open();
  // Only the one that would close the bracket, or one that is given rising effort, is taken up again.
  const bool comes_again = level > first_level_ || problem_.tolerance.admits(value, high());
  if (tried.is_exhausted || !comes_again) tried.trial.reset();
  open_.insert_or_assign(value, std::move(tried));
  return verdict;
}

void ThresholdSearch::settle(Attempt attempt, Verdict verdict) {
  const Rational value = attempt.value;
  const int level = attempt.trial ? attempt.trial->level() : 0;
  const bool holds = verdict == Verdict::proved;
  (holds ? proved_ : failed_) = std::move(attempt);
  if (holds) level_of_proofs_ = std::max(level_of_proofs_, level);
  // What was left open with less effort than this took says nothing any more.
  std::erase_if(open_, [&](const auto& open) {
    return (holds ? open.first <= value : open.first >= value) ||
           (!open.second.is_exhausted && open.second.level < level);
  });
  const Rational margin = problem_.tolerance.at(value) / 64;
  if (estimate_ &&
      (holds ? value > estimate_->value + margin : value < estimate_->value - margin || !estimate_->worst)) {
    estimate_.reset();
    bisections_due_ = misses_++;
  }
  if (problem_.on_change) problem_.on_change();
}

void ThresholdSearch::refresh_estimate() {
  if (estimate_ || misses_ >= max_misses || (bisections_due_ > 0 && bisections_due_-- > 0)) return;
  const Rational start = problem_.start && is_untried(sign_ * *problem_.start) ? sign_ * *problem_.start : high();
  estimate_ =
      estimate_threshold([&](const Rational& value) { return problem_.family(sign_ * value); }, low(), high(), start,
                         problem_.tolerance, failed_ && failed_->trial ? failed_->trial->hint() : std::nullopt);
  if (!estimate_ && (failed_ || !problem_.is_arbitrary)) misses_ += 2;
  if (estimate_ && failed_ && !estimate_->worst) {
    estimate_.reset();
    misses_ += 2;
  }
}

// Witnesses are cheap and proofs are not, so the witness gets a tenth of the tolerance and the proof the rest.
std::optional<Rational> ThresholdSearch::refutation_guess(const Rational& above) const {
  if (!estimate_) return std::nullopt;
  const Rational& guess = estimate_->value;
  const Rational width = problem_.tolerance.at(guess);
  if (failed_ && high() - guess <= width / 4) return std::nullopt;
  const Rational value =
      guess == safe_ && !proved_ ? safe_ : min(risky_, shortest_decimal_between(guess + width / 32, guess + width / 6));
  return value >= above && is_untried(value) ? std::optional(value) : std::nullopt;
}

/// The value whose proof would close the bracket.
Rational ThresholdSearch::target() const {
  if (!failed_) return risky_;
  const Rational width = problem_.tolerance.at(high());
  return max(low(), shortest_decimal_between(high() - width * Rational(99, 100), high() - width * Rational(4, 5)));
}

Rational ThresholdSearch::next_guess() {
  refresh_estimate();
  if (const auto guess = refutation_guess(low())) return *guess;
  const Rational width = problem_.tolerance.at(high());
  const bool is_near = high() - (estimate_ ? max(estimate_->value, low()) : low()) <= (estimate_ ? width : 2 * width);
  if (!failed_ && problem_.start && is_untried(sign_ * *problem_.start) && !estimate_) return sign_ * *problem_.start;
  return !failed_ || is_near ? target() : split(low(), high());
}

/// One attempt toward closing the bracket. False if all are done at this level.
bool ThresholdSearch::pursue() {
  if (open_.empty()) {
    attempt(next_guess(), level_);
    return true;
  }
  const Rational top = open_.rbegin()->first, width = problem_.tolerance.at(high());
  std::optional<Rational> above = refutation_guess(top);
  const Rational floor = estimate_ ? max(top, estimate_->value) : top;
  if (!above && !failed_ && is_untried(risky_)) above = risky_;
  if (!above && failed_ && high() - floor > width / 4 && !(high() - top <= width && estimate_))
    above = split(floor, high());
  if (above) {
    attempt(*above, first_level_);
    return true;
  }
  const Rational wanted = target();
  const auto known = open_.find(wanted);
  if (known != open_.end() && (known->second.is_exhausted || known->second.level >= level_)) return false;
  attempt(wanted, level_);
  return true;
}

/// While the target resists, proves what it can further off, in case time runs out. False if there is nothing to try.
bool ThresholdSearch::raise_fallback() {
  if (!proved_) {
    for (Rational gap = max(8 * problem_.tolerance.at(high()), max(abs(high()), 1) / 8); !proved_ && !is_closed();
         gap *= 8) {
      const Rational value = max(safe_, shortest_decimal_between(high() - 2 * gap, high() - gap));
      const bool is_spent = open_.contains(value) && open_.at(value).is_exhausted;
      if (!is_spent &&
          attempt(value, value == safe_ ? level_ : std::max(first_level_, level_ - 1)) != Verdict::undecided)
        return true;
      if (value == safe_) return false;
    }
  }
  // One try with rising effort, for methods that gain from it; then a few with the effort that has sufficed.
  for (int tries = level_ > first_level_ ? 3 : 0; tries > 0; --tries) {
    const auto spent = std::ranges::find_if(open_, [](const auto& open) { return open.second.is_exhausted; });
    const Rational ceiling = spent == open_.end() ? target() : min(spent->first, target());
    if (ceiling - low() <= problem_.tolerance.at(high())) break;
    const Rational middle = split(low(), ceiling);
    if (attempt(middle, level_ - 1) != Verdict::undecided || !open_.at(middle).is_exhausted) break;
  }
  for (int probes = level_of_proofs_ < first_level_ ? 6 : 3; probes > 0; --probes) {
    if (open_.empty() || is_closed()) return true;
    const Rational bottom = open_.begin()->first;
    if (bottom - low() <= problem_.tolerance.at(bottom)) return false;
    attempt(split(low(), bottom), std::min(level_, std::max(level_of_proofs_, first_level_ - 1)));
  }
  return true;
}

/// A threshold such as 4 or 2/9 is worth a short try of its own.
void ThresholdSearch::try_round_threshold() {
  if (!estimate_ || !proved_ || !failed_) return;
  const Rational blur =
      min(problem_.tolerance.at(estimate_->value) / 16, max(abs(estimate_->value), Rational(1, 100)) / 10'000'000);
  const Rational round = simplest_between(estimate_->value - blur, estimate_->value + blur);
  if (round.denominator() <= 200 && is_untried(round)) attempt(round, 1);
}

/// The claims fail at the safe end, but might hold further in.
void ThresholdSearch::scan() {
  const std::optional<Attempt> first = std::exchange(failed_, std::nullopt);
  estimate_.reset();
  for (int point = scan_points; point > 0 && !proved_; --point)
    attempt(safe_ + (risky_ - safe_) * Rational(point, scan_points), 1);
  if (proved_) {
    misses_ = 0;
    return;
  }
  open_.clear();
  failed_ = first;
}

bool ThresholdSearch::advance() {
  if (is_finished_) return false;
  bool goes_on = false;
  for (;;) {
    while (!is_closed() && pursue()) {
    }
    if (!is_closed()) goes_on = raise_fallback();
    if (!is_closed() || proved_ || !problem_.is_arbitrary || std::exchange(has_scanned_, true)) break;
    scan();
  }
  if (is_closed()) try_round_threshold();
  goes_on = goes_on || open_.empty() || !open_.contains(target()) ||
            std::any_of(open_.begin(), open_.end(), [](const auto& open) { return open.second.trial != nullptr; });
  is_finished_ = is_closed() || !goes_on || ++level_ > last_level;
  return !is_finished_;
}

Bracket ThresholdSearch::bracket() const {
  Bracket result;
  if (proved_) result.proved = sign_ * proved_->value;
  if (failed_) {
    result.failed = sign_ * failed_->value;
    result.failure = failed_->trial ? failed_->trial->result() : ClaimResult();
    if (!failed_->trial) {
      result.failure->verdict = Verdict::undefined;
      result.failure->reason = unreadable_;
    }
  }
  result.is_closed = is_closed();
  for (const auto& open : open_) result.undecided.push_back(sign_ * open.first);
  std::sort(result.undecided.begin(), result.undecided.end());
  result.trials = trials_;
  return result;
}

void ThresholdSearch::write(CertificateWriter& writer) const {
  if (proved_) proved_->trial->write(writer);
  if (failed_ && failed_->trial) failed_->trial->write(writer);
}

void take_turns(std::vector<std::function<bool()>> tasks) {
  while (!tasks.empty()) {
    for (auto task = tasks.begin(); task != tasks.end();) task = (*task)() ? task + 1 : tasks.erase(task);
  }
}

}  // namespace basin
