// fit, audit and run: constants, rates and distances.
#include <algorithm>
#include <cmath>

#include "checks/audit/audit.hpp"
#include "checks/fit/fit.hpp"
#include "checks/fit/frontier.hpp"
#include "checks/report/pictures.hpp"
#include "checks/run/run.hpp"

namespace basin::report {
namespace {

using Kind = Layer::Kind;

double or_none(const std::optional<Rational>& value) { return value ? value->to_double() : NAN; }

double exponent_of(const BigInterval& value) {
  return certainly_positive(value) ? log(value).to_interval().midpoint() / std::log(10.0) : NAN;
}

Layer::Row bar_at(double x, const Range& range) {
  const double low = or_none(range.lower), high = or_none(range.upper);
  return {x, (low + high) / 2, low, high};
}

}  // namespace

Figures figures_of(const FitResult& result) {
  const Bracket& bracket = result.bracket;
  if (!bracket.proved && !bracket.failed) return {};
  Figure figure{"The best " + result.name, "The ends of the bracket, in the range that was searched.", {result.name}};
  figure.frame = Figure::Frame::strip;
  Layer undecided{Kind::diamonds, "undecided", Ink::amber};
  for (const Rational& value : bracket.undecided) undecided.rows.push_back({value.to_double(), 0});
  const std::string failure(bracket.failure ? name_of(bracket.failure->verdict) : "");
  figure.layers = {{Kind::line, "searched", Ink::grey, {{result.low.to_double(), 0}, {result.high.to_double(), 0}}},
                   undecided,
                   {Kind::dots, "proved", Ink::blue, {{or_none(bracket.proved), 0.35}}},
                   {Kind::crosses, failure, Ink::red, {{or_none(bracket.failed), -0.35}}}};
  return {figure};
}

Figures figures_of(const FrontierResult& result) {
  Layer proved{Kind::dots, "proved", Ink::blue}, refuted{Kind::crosses, "refuted", Ink::red};
  for (const FrontierPoint& point : result.points) {
    if (point.alpha.proved) proved.rows.push_back({point.beta.to_double(), point.alpha.proved->to_double()});
    refuted.rows.push_back({point.beta.to_double(), or_none(point.alpha.refuted())});
  }
  if (result.last_beta.proved) proved.rows.push_back({result.last_beta.proved->to_double(), 0});
  refuted.rows.push_back({or_none(result.last_beta.refuted()), 0});
  if (proved.rows.empty()) return {};
  // A smaller alpha or beta only weakens the claim, and the claim is linear in the pair.
  Layer area{Kind::area, "correlated", Ink::blue, proved.rows};
  area.rows.insert(area.rows.end(), {{proved.rows.back()[0], 0}, {0, 0}, {0, proved.rows.front()[1]}});
  Figure figure{
      "The frontier of " + result.claim,
      "The pairs for which the claim holds form a convex set, so the shaded ones follow from the proved ones.",
      {"beta"},
      {"alpha"}};
  figure.layers = {area, refuted, proved};
  if (result.best)
    figure.layers.push_back({Kind::rings,
                             "best guaranteed rate",
                             Ink::black,
                             {{result.best->beta.to_double(), result.best->alpha.to_double()}}});
  return {figure};
}

Figures figures_of(const AuditResult& result, const Source& source, const AuditOptions& options) {
  std::vector<RatePoint> curve = result.curve;
  if (options.curve_points == 0 && result.stable_eta.lower) {
    // A second audit, so that asking for a picture changes neither the answer nor its certificate.
    AuditOptions further = for_drawing(options);
    further.curve_points = 12;
    further.eta.clear();
    further.certificate.clear();
    curve = audit(source, further).curve;
  }
  Layer truth{Kind::bars, "true worst rate", Ink::black}, floors{Kind::triangles, "true rate is at least", Ink::grey};
  for (const auto& [eta, rate] : curve) {
    truth.rows.push_back(bar_at(eta.to_double(), rate));
    if (!rate.upper) floors.rows.push_back({eta.to_double(), or_none(rate.lower)});
  }
  if (curve.empty()) return {};
  const double covered = or_none(result.theorem_eta), end = curve.back().eta.to_double();
  Figure figure{
      "Rate against step",
      "The factor by which one step can multiply sqnorm(z - zs), apart from 2*eta*eps. The theorem's 1 - 2*alpha*eta "
      "is drawn as far as the theorem reaches. Each bar encloses the true worst factor on the region.",
      {"step eta"},
      {"rate"}};
  figure.layers = {{Kind::dashes, "no progress", Ink::grey, {{0, 1}, {end, 1}}, false},
                   {Kind::line,
                    "theorem",
                    Ink::blue,
                    {{std::isnan(covered) ? covered : 0, 1}, {covered, 1 - 2 * or_none(result.alpha.lower) * covered}}},
                   truth,
                   floors,
                   {Kind::diamonds, "proved stable up to", Ink::green, {{or_none(result.stable_eta.lower), 1}}}};
  if (result.step)
    figure.layers.push_back(
        {Kind::rings, "your step", Ink::red, {bar_at(or_none(result.step->eta.lower), result.step->rate)}});
  return {figure};
}

Figures figures_of(const RunResult& result) {
  Layer distance{result.trace.size() < 3 ? Kind::dots : Kind::line, "iterates", Ink::blue};
  Layer bound{Kind::dashes, "the theorem's bound", Ink::black}, outside{Kind::dots, "outside the region", Ink::amber};
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (const StepRecord& record : result.trace) {
    const auto step = static_cast<double>(record.step);
    const double height = exponent_of(record.distance2), limit = record.bound ? exponent_of(*record.bound) : NAN;
    distance.rows.push_back({step, height});
    bound.rows.push_back({step, limit});
    if (record.in_region == Truth::no) outside.rows.push_back({step, height});
    low = std::fmin(low, std::fmin(height, limit));
    high = std::fmax(high, std::fmax(height, limit));
  }
  if (!std::isfinite(high - low)) return {};
  const double padding = (high - low) / 50 + 0.01;
  Figure figure{"Distance against t",
                "The iterates of " + result.method + ". A distance that may be 0 is left out.",
                {"step t"},
                {"sqnorm(z - zs)", std::floor(low - padding), std::ceil(high + padding), true}};
  figure.layers = {outside, distance, bound};
  if (result.violation) {
    figure.layers.push_back(
        {Kind::crosses,
         "first violation",
         Ink::red,
         {{static_cast<double>(result.violation->step), exponent_of(result.violation->distance2)}}});
  }
  return {figure};
}

}  // namespace basin::report
