#include "checks/fit/frontier.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/common/text.hpp"

namespace basin {
namespace {

constexpr std::size_t max_points = 1000;
constexpr int refinements = 6;

std::optional<FrontierResult::Best> rate_at(const Rational& beta, const std::optional<Rational>& alpha) {
  if (!alpha || alpha->sign() <= 0 || beta.sign() <= 0) return std::nullopt;
  const Rational eta = min(2 * beta, 1 / (2 * *alpha));
  return FrontierResult::Best{*alpha, beta, eta, 1 - 2 * *alpha * eta};
}

class Frontier {
 public:
  Frontier(const Study& study, const Source& /*source*/, const FrontierOptions& options)
      : study_(study),
        claim_(step_claim(study.session, *study.document)),
        relatives_(*study.document, claim_),
        tolerance_(relative_tolerance(options.tolerance)),
        count_(options.points),
        last_beta_(study.search(largest_beta(study, relatives_, "largest_beta", 1, tolerance_))) {
    if (count_ < 2 || count_ > max_points) throw UsageError(fmt::format("--points must be from 2 to {}", max_points));
    if (study.keep_cells) relatives_.require_certifiable();
  }

  void run() {
    while (last_beta_.advance() && !(last_beta_.bracket().proved > Rational())) {
    }
    const Bracket last = last_beta_.bracket();
    if (!(last.proved > Rational())) return;
    // A direction that is 0 allows every beta, and no alpha gains from it.
    end_ = last.failed ? *last.proved : Rational(1);
    const Rational spacing = end_ / count_;
    for (std::size_t i = 0; i < count_; ++i)
      add(i == 0 ? 0 : shortest_decimal_between(spacing * (i - Rational(1, 8)), spacing * (i + Rational(1, 8))));
    for (int round = 0; round < refinements; ++round) refine();
    std::vector<std::function<bool()>> tasks{[&] { return last_beta_.advance(); }};
    for (auto& point : searches_) tasks.emplace_back([&search = point.second] { return search.advance(); });
    take_turns(std::move(tasks));
  }

  void write(CertificateWriter& writer) const {
    last_beta_.write(writer);
    for (const auto& point : searches_) point.second.write(writer);
  }

  [[nodiscard]] FrontierResult result(const std::string& /*stopped*/) const {
    FrontierResult result;
    result.claim = claim_.name;
    result.last_beta = last_beta_.bracket();
    result.is_complete = result.last_beta.is_closed;
    for (const auto& [beta, search] : searches_) {
      const Bracket& alpha = result.points.emplace_back(FrontierPoint{beta, search.bracket()}).alpha;
      result.is_complete = result.is_complete && alpha.is_closed;
      const auto pair = rate_at(beta, alpha.proved);
      if (pair && (!result.best || pair->rate < result.best->rate)) result.best = pair;
    }
    return result;
  }

  [[nodiscard]] std::string progress() const { return fmt::format("{} points of the frontier", searches_.size()); }

 private:
  void add(const Rational& beta) {
    const auto family = [this, beta](const Rational& alpha) {
      return Instance{study_.document, {relatives_.correlated("frontier", alpha.to_string(), beta.to_string())}};
    };
    searches_.emplace(beta, study_.search({family, 0, far_end(), tolerance_})).first->second.advance();
  }

  // The largest alpha is concave in beta, so alpha * beta has one peak: it lies next to the best point so far.
  void refine() {
    const std::optional<FrontierResult::Best> best = result({}).best;
    if (!best || best->rate.is_zero()) return;
    const auto place = searches_.find(best->beta);
    const Rational below = std::prev(place)->first;
    const Rational above = std::next(place) == searches_.end() ? end_ : std::next(place)->first;
    if (above - below <= 2 * tolerance_.at(above)) return;
    add(above - best->beta > best->beta - below ? split(best->beta, above) : split(below, best->beta));
  }

  const Study& study_;
  const Claim& claim_;
  Relatives relatives_;
  Tolerance tolerance_;
  std::size_t count_;
  ThresholdSearch last_beta_;
  Rational end_;
  std::map<Rational, ThresholdSearch> searches_;
};

std::string cell(const std::optional<Rational>& value) { return value ? show(*value) : "-"; }

}  // namespace

ThresholdProblem largest_beta(const Study& study, const Relatives& relatives, const std::string& name, int factor,
                              const Tolerance& tolerance) {
  const auto family = [document = study.document, relatives, name, factor](const Rational& value) {
    return Instance{document, {relatives.correlated(name, "0", (value / factor).to_string())}};
  };
  return {family, 0, far_end(), tolerance};
}

FrontierResult frontier(const Source& source, const FrontierOptions& options) {
  return conduct<Frontier>(source, options, "fit");
}

Json to_json(const FrontierResult& result) {
  const auto ends = [](const Bracket& bracket) {
    return Json::object().set("proved", bracket.proved).set("refuted", bracket.refuted());
  };
  Json points = Json::list(), best;
  for (const FrontierPoint& point : result.points) points.push(ends(point.alpha).set("beta", point.beta));
  if (result.best) {
    best = Json::object().set("alpha", result.best->alpha).set("beta", result.best->beta);
    best.set("eta", result.best->eta).set("rate", result.best->rate);
  }
  Json json = Json::object().set("claim", result.claim).set("frontier", std::move(points));
  json.set("largest_beta", ends(result.last_beta)).set("best", std::move(best)).set("complete", result.is_complete);
  if (!result.stopped.empty()) json.set("stopped", result.stopped);
  return json.set("seconds", result.seconds);
}

std::string to_text(const FrontierResult& result) {
  std::string text = fmt::format("the frontier of {}   {:.3f} s\n", result.claim, result.seconds);
  if (!result.points.empty()) text += fmt::format("  {:12} {:14} {}\n", "beta", "alpha proved", "alpha refuted");
  for (const FrontierPoint& point : result.points)
    text += fmt::format("  {:12} {:14} {}\n", show(point.beta), cell(point.alpha.proved), cell(point.alpha.refuted()));
  const Bracket& last = result.last_beta;
  if (last.failure && !last.proved) text += to_text(*last.failure);
  if (last.proved)
    text +=
        fmt::format("  with alpha = 0: proved at beta = {}, refuted at {}\n", cell(last.proved), cell(last.refuted()));
  if (result.best) {
    text += fmt::format("  best guaranteed rate: {} at alpha = {}, beta = {}, eta = {}\n", show(result.best->rate),
                        show(result.best->alpha), show(result.best->beta), show(result.best->eta));
  } else {
    text += "  no pair of positive constants is proved\n";
  }
  return result.is_complete ? text : text + unfinished_text(result.stopped);
}

Status status_of(const FrontierResult& result) {
  return !result.is_complete ? Status::undecided : result.best ? Status::success : Status::failure;
}

}  // namespace basin
