#include "checks/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "checks/common/text.hpp"
#include "checks/fit/frontier.hpp"
#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/placing.hpp"
#include "language/domain.hpp"

namespace basin {
namespace {

constexpr int first_level = 3;
constexpr std::size_t max_curve_points = 1000;

Verdict verdict_on(const Formula& constant) {
  const std::optional<bool> holds = constant.variables().empty() ? decide(constant) : std::nullopt;
  return !holds ? Verdict::undecided : *holds ? Verdict::proved : Verdict::refuted;
}

bool holds(const Formula& constant) { return verdict_on(constant) == Verdict::proved; }

/// Enough steps for rate^steps <= accuracy.
std::optional<Rational> steps_for(const std::optional<Rational>& rate, const Rational& accuracy) {
  if (!rate || *rate >= 1) return std::nullopt;
  if (*rate <= accuracy) return 1;
  const auto steps =
      (log(BigInterval::enclosing(accuracy, 256)) / log(BigInterval::enclosing(*rate, 256))).exact_upper();
  return steps ? std::optional(ceil(*steps)) : std::nullopt;
}

class Audit {
 public:
  Audit(const Study& study, const Source& /*source*/, const AuditOptions& options)
      : study_(study),
        options_(options),
        claim_(step_claim(study.session, *study.document)),
        given_(*claim_.correlation),
        relatives_(*study.document, claim_),
        tolerance_(relative_tolerance(options.tolerance)),
        correlated_({study.document, {as_stated(claim_)}}, study.keep_cells),
        // sqnorm(z+ - zs) <= sqnorm(z - zs) + 2*eta*eps is correlation with alpha = 0 and beta = eta/2, times 2*eta.
        stable_eta_(study.search(largest_beta(study, relatives_, "stable_eta", 2, tolerance_))) {
    if (!given_.alpha.is_constant() || !given_.beta.is_constant())
      throw UsageError("an audit needs the claim's alpha and beta to be constants");
    if (options.accuracy.sign() <= 0 || options.accuracy >= 1) throw UsageError("--accuracy must lie between 0 and 1");
    if (options.curve_points > max_curve_points)
      throw UsageError(fmt::format("--curve is at most {}", max_curve_points));
    if (study.keep_cells) relatives_.require_certifiable();
    if (options.eta.empty()) return;
    eta_ = read_constant(*study.document, options.eta, "--eta");
    if (!eta_.shape().is_scalar() || !holds(is_positive(eta_))) throw UsageError("--eta must be a positive number");
    rate_.emplace(rate_search(options.eta));
    stable_.emplace(Instance{study.document, {relatives_.contracts("stable", options.eta, 1)}}, study.keep_cells);
    auto stays = relatives_.invariant("invariant", options.eta);
    if (!stays) return;
    invariant_.emplace(Instance{study.document, {std::move(*stays)}}, study.keep_cells);
    for (StatedClaim& kept : relatives_.ties_kept(eta_))
      ties_.emplace_back(Instance{study.document, {std::move(kept)}}, false);
    if (std::ranges::any_of(variables_of(given_.optimum), [&](Expr symbol) { return mentions(given_.point, symbol); }))
      optimum_.emplace(Instance{study.document, {relatives_.optimum_kept(eta_)}}, false);
  }

  void run() {
    std::vector<std::function<bool()>> tasks{turns_of(correlated_, [] { return false; }), turns_of(stable_eta_)};
    if (eta_) {
      tasks.push_back(turns_of(*rate_));
      tasks.push_back(turns_of(*stable_, [this] { return follows_stable(); }));
      if (invariant_) tasks.push_back(turns_of(*invariant_, [this] { return follows_invariant(); }));
      for (Trial& tie : ties_) tasks.push_back(turns_of(tie, [this] { return keeps_ties(); }));
      if (optimum_) tasks.push_back(turns_of(*optimum_, [] { return false; }));
    }
    tasks.emplace_back([this] { return advance_curve(); });
    take_turns(std::move(tasks));
  }

  void write(CertificateWriter& writer) const {
    correlated_.write(writer);
    stable_eta_.write(writer);
    if (rate_) rate_->write(writer);
    if (stable_) stable_->write(writer);
    if (invariant_) invariant_->write(writer);
    for (const auto& point : curve_) point.second.write(writer);
  }

  [[nodiscard]] std::string progress() const { return "the largest stable step is in " + show(stable_range()); }

  [[nodiscard]] AuditResult result(const std::string& stopped) const {
    AuditResult result;
    result.claim = correlated_.result(stopped);
    result.alpha = range_of(given_.alpha);
    result.beta = range_of(given_.beta);
    result.accuracy = options_.accuracy;
    if (given_.eps.is_constant() && holds(is_positive(given_.alpha)))
      result.floor = range_of(given_.eps / given_.alpha);
    if (is_correlated() && holds(sensible_constants())) result.theorem_eta = theorem_eta();
    const Bracket stable = stable_eta_.bracket();
    result.stable_eta = stable_range();
    if (stable.refuted()) result.unstable = stable.failure->evidence;
    result.is_complete = is_narrow(stable, result.stable_eta);
    if (eta_) {
      result.step = step_audit(stopped);
      result.is_complete = result.is_complete && is_narrow(rate_->bracket(), result.step->rate);
    }
    for (const auto& [eta, search] : curve_) {
      result.curve.push_back({eta, rate_range(search, claim_.graph->constant(eta))});
      result.is_complete = result.is_complete && is_narrow(search.bracket(), result.curve.back().rate);
    }
    return result;
  }

 private:
  [[nodiscard]] bool is_correlated() const { return correlated_.verdict() == Verdict::proved; }
  /// The region is empty, or a term has no value there; so it is with every other claim.
  [[nodiscard]] bool is_moot() const {
    return correlated_.verdict() == Verdict::undefined || correlated_.verdict() == Verdict::vacuous;
  }
  [[nodiscard]] bool is_narrow(const Bracket& bracket, const Range& range) const {
    return bracket.is_closed || (range.is_bounded() && tolerance_.admits(*range.lower, *range.upper));
  }
  [[nodiscard]] Formula sensible_constants() const {
    const Formula signs = is_nonnegative(given_.alpha) && is_positive(given_.beta);
    return given_.eps.is_constant() ? signs && is_nonnegative(given_.eps) : signs;
  }

  std::function<bool()> turns_of(ThresholdSearch& search) {
    return [this, &search] { return !is_moot() && search.advance(); };
  }

  /// A trial gets one turn even if its verdict follows from the others, since a certificate is better for having it.
  std::function<bool()> turns_of(Trial& trial, const std::function<bool()>& follows) {
    return [this, &trial, follows, level = first_level]() mutable {
      if (is_moot() || (follows() && (level > first_level || !study_.keep_cells))) return false;
      if (trial.advance_to(level++) != Verdict::undecided) study_.on_change();
      return trial.is_open();
    };
  }

  [[nodiscard]] ThresholdSearch rate_search(const std::string& eta) const {
    const auto family = [this, eta](const Rational& rate) {
      return Instance{study_.document, {relatives_.contracts("rate", eta, rate)}};
    };
    return study_.search({family, far_end(), given_.eps.is(0) ? 0 : -far_end(), tolerance_, 0});
  }

  bool advance_curve() {
    const Range stable = stable_range();
    if (is_moot() || options_.curve_points == 0) return false;
    const Rational reach = stable.upper > Rational() ? *stable.upper : range_of(2 * abs(given_.beta)).upper.value_or(1);
    const Rational spacing = (reach.is_zero() ? 1 : reach) * Rational(9, 8) / options_.curve_points;
    for (std::size_t i = curve_.size() + 1; i <= options_.curve_points; ++i) {
      const Rational eta = shortest_decimal_between(spacing * (i - Rational(1, 8)), spacing * (i + Rational(1, 8)));
      curve_.emplace(eta, rate_search(eta.to_string()));
    }
    bool goes_on = false;
    for (auto& point : curve_) goes_on = point.second.advance() || goes_on;
    return goes_on;
  }

  [[nodiscard]] Rational theorem_eta() const {
    const Expr longest = holds(is_zero(given_.alpha)) ? 2 * given_.beta : min(2 * given_.beta, 1 / (2 * given_.alpha));
    const Range range = range_of(longest);
    const Rational lower = range.lower.value_or(0);
    return lower == range.upper ? lower : Rational::parse(to_decimal(lower, 12, Round::down)).value_or(0);
  }

  // By the theorem, every step up to 2*beta is stable. A step of 0 always is.
  [[nodiscard]] Range stable_range() const {
    const Bracket bracket = stable_eta_.bracket();
    Rational lower = bracket.proved.value_or(0);
    if (is_correlated() && holds(is_nonnegative(given_.alpha)))
      lower = max(lower, range_of(2 * given_.beta).lower.value_or(0));
    return {lower, bracket.refuted()};
  }

  // A ratio of squares is not negative, and the theorem bounds it for a step up to 2*beta.
  [[nodiscard]] Range rate_range(const ThresholdSearch& search, Expr eta) const {
    const Bracket bracket = search.bracket();
    Range rate{bracket.refuted(), bracket.proved};
    if (is_correlated() && holds(is_nonnegative(2 * given_.beta - eta))) {
      const std::optional<Rational> promised = range_of(1 - 2 * given_.alpha * eta).upper;
      if (promised && !(rate.upper && *rate.upper <= *promised)) rate.upper = promised;
    }
    if (given_.eps.is(0) && !rate.lower) rate.lower = min(0, rate.upper.value_or(0));
    return rate;
  }

  [[nodiscard]] bool follows_stable() const {
    const std::optional<Rational> rate = rate_range(*rate_, eta_).upper;
    return holds(is_nonnegative(*stable_range().lower - eta_)) || (rate && *rate <= 1);
  }

  // On a ball of radius R around zs, sqnorm(z+ - zs) is at most max(rate, 0) * R^2 + 2*eta*eps.
  [[nodiscard]] bool follows_invariant() const {
    const Variable* point =
        given_.point.op() == Op::variable ? study_.document->find_variable(given_.point.name()) : nullptr;
    if (point == nullptr || point->region != Variable::Region::ball || !(point->centre == given_.optimum) ||
        !given_.optimum.is_constant() || !(region_of(claim_, given_.point) == point->constraint))
      return false;
    std::optional<Rational> rate = rate_range(*rate_, eta_).upper;
    if (follows_stable()) rate = min(rate.value_or(1), 1);
    return rate && holds(is_nonnegative((1 - max(*rate, 0)) * square(point->radius) - 2 * eta_ * given_.eps));
  }

  [[nodiscard]] bool keeps_ties() const {
    return ties_.empty() ||
           std::ranges::any_of(ties_, [](const Trial& tie) { return tie.verdict() == Verdict::proved; });
  }

  static ClaimResult concluded(const std::optional<Trial>& trial, const char* name, bool follows,
                               const std::string& stopped) {
    ClaimResult result = trial ? trial->result(stopped) : ClaimResult();
    result.name = name;
    if (!trial) result.remainder.reason = "the claim's point is not made of variables";
    if (follows && result.verdict == Verdict::undecided) result.verdict = Verdict::proved;
    return result;
  }

  [[nodiscard]] StepAudit step_audit(const std::string& stopped) const {
    StepAudit step;
    step.eta = range_of(eta_);
    step.theorem_rate = range_of(1 - 2 * given_.alpha * eta_);
    step.rate = rate_range(*rate_, eta_);
    step.stable = concluded(stable_, "stable", follows_stable(), stopped);
    step.invariant = concluded(invariant_, "invariant", follows_invariant(), stopped);
    if (step.invariant.verdict == Verdict::proved && !keeps_ties()) step.invariant.verdict = Verdict::undecided;
    step.hypotheses = {{"correlation on the region", correlated_.verdict()},
                       {"alpha >= 0, beta > 0, eps >= 0", verdict_on(sensible_constants())},
                       {"0 < eta <= 2*beta", verdict_on(is_nonnegative(2 * given_.beta - eta_))},
                       {"2*alpha*eta <= 1", verdict_on(is_nonnegative(1 - 2 * given_.alpha * eta_))}};
    step.is_covered = std::all_of(step.hypotheses.begin(), step.hypotheses.end(),
                                  [](const Hypothesis& hypothesis) { return hypothesis.verdict == Verdict::proved; });
    if (optimum_) step.hypotheses.push_back({"the next zs is no farther from z+", optimum_->verdict()});
    step.hypotheses.push_back({"the iterates stay in the region", step.invariant.verdict});
    const bool chains =
        step.invariant.verdict == Verdict::proved && (!optimum_ || optimum_->verdict() == Verdict::proved);
    step.is_guaranteed = step.is_covered && chains;
    if (step.is_guaranteed) step.theorem_steps = steps_for(step.theorem_rate.upper, options_.accuracy);
    if (chains) step.true_steps = steps_for(step.rate.upper, options_.accuracy);
    return step;
  }

  const Study& study_;
  const AuditOptions& options_;
  const Claim& claim_;
  const Correlation& given_;
  Relatives relatives_;
  Tolerance tolerance_;
  Trial correlated_;
  ThresholdSearch stable_eta_;

  Expr eta_;
  std::optional<ThresholdSearch> rate_;
  std::optional<Trial> stable_, invariant_, optimum_;
  std::list<Trial> ties_;
  std::map<Rational, ThresholdSearch> curve_;
};

}  // namespace

AuditResult audit(const Source& source, const AuditOptions& options) {
  return conduct<Audit>(source, options, "audit");
}

}  // namespace basin
