#include "checks/bound/bound.hpp"

#include <fmt/core.h>

#include "checks/common/text.hpp"

namespace basin {
namespace {

/// Few, but enough that rounding outward keeps the range within the tolerance, or a wider one nearly as it is.
int digits_for(const Range& range, const Rational& tolerance) {
  int digits = 8;
  if (!range.is_bounded()) return digits;
  const Rational width = *range.upper - *range.lower;
  const Rational allowed =
      width < tolerance ? tolerance : width + (width == tolerance ? width / 1'000'000'000'000'000 : width / 100);
  for (;; digits += 1 + digits / 32) {
    const auto [lower, upper] = to_strings(range, digits);
    const std::optional<Rational> low = Rational::parse(lower), high = Rational::parse(upper);
    if (!low || !high || *high - *low <= allowed) return digits;
  }
}

Extremum extremum_of(const Bracket& bracket, bool is_least, const Rational& tolerance) {
  Extremum extremum{
      {bracket.proved, bracket.refuted()}, {}, bracket.is_closed && bracket.proved && bracket.failed, false};
  extremum.runs_off = bracket.is_closed && !extremum.is_closed;
  if (!is_least) std::swap(extremum.value.lower, extremum.value.upper);
  if (bracket.refuted()) extremum.attained = bracket.failure->evidence;
  extremum.digits = digits_for(extremum.value, tolerance);
  return extremum;
}

class Bounds {
 public:
  Bounds(const Study& study, const Source& /*source*/, const BoundOptions& options)
      : expression_(options.expression),
        tolerance_(options.tolerance),
        least_(study.search(problem_of(study, options, true))),
        greatest_(study.search(problem_of(study, options, false))) {}

  void run() {
    take_turns({[&] { return !result({}).fault && least_.advance(); },
                [&] { return !result({}).fault && greatest_.advance(); }});
  }

  void write(CertificateWriter& writer) const {
    least_.write(writer);
    greatest_.write(writer);
  }

  [[nodiscard]] BoundResult result(const std::string& /*stopped*/) const {
    const Bracket least = least_.bracket(), greatest = greatest_.bracket();
    BoundResult result{
        expression_, extremum_of(least, true, tolerance_), extremum_of(greatest, false, tolerance_), {}, {}, 0};
    for (const Bracket* bracket : {&least, &greatest}) {
      if (bracket->failure && !bracket->refuted()) result.fault = bracket->failure;
    }
    return result;
  }

  [[nodiscard]] std::string progress() const {
    const BoundResult known = result({});
    return fmt::format("min in {}, max in {}", show(known.min.value), show(known.max.value));
  }

 private:
  static ThresholdProblem problem_of(const Study& study, const BoundOptions& options, bool is_least) {
    if (options.tolerance.sign() <= 0) throw UsageError("--tol must be positive");
    static_cast<void>(study.document->expression(options.expression, {}, "EXPR"));
    if (options.expression.find('#') != std::string::npos) throw UsageError("EXPR cannot have a comment");
    const auto family = [document = study.document, &options, is_least](const Rational& level) {
      const std::string statement =
          fmt::format("({}) {} {}", options.expression, is_least ? ">=" : "<=", level.to_string());
      return Instance{document, {{document->condition(statement, is_least ? "min" : "max"), statement}}};
    };
    const Rational end = (is_least ? 1 : -1) * pow(Rational(10), 30);
    return {family, -end, end, {0, options.tolerance}, 0};
  }

  std::string expression_;
  Rational tolerance_;
  ThresholdSearch least_, greatest_;
};

Json place_of(const Extremum& extremum) {
  if (!extremum.attained) return {};
  Json json = Json::object();
  add_evidence(json, *extremum.attained);
  return extremum.attained->is_box ? json["witness_box"] : json["witness"];
}

std::string to_text(const char* label, const Extremum& extremum) {
  std::string text = fmt::format("  {} in {}{}\n", label, show(extremum.value, extremum.digits),
                                 extremum.runs_off ? ": the search ends there, and there may be no bound" : "");
  if (!extremum.attained) return text;
  Evidence place = *extremum.attained;
  place.sides.clear();
  return place.variables.empty() ? text : text + "  " + to_text(place);
}

}  // namespace

BoundResult bound(const Source& source, const BoundOptions& options) {
  return conduct<Bounds>(source, options, "bound");
}

Json to_json(const BoundResult& result) {
  const auto enclosure = [&](const Extremum& extremum) {
    return result.fault ? Json() : Json::enclosure(extremum.value, extremum.digits);
  };
  Json json = Json::object().set("min", enclosure(result.min)).set("max", enclosure(result.max));
  json.set("argmin", place_of(result.min)).set("argmax", place_of(result.max));
  json.set("complete", status_of(result) == Status::success);
  if (result.fault) json.set("verdict", name_of(result.fault->verdict)).set("fault", to_json(*result.fault));
  if (!result.stopped.empty()) json.set("stopped", result.stopped);
  return json.set("seconds", result.seconds);
}

std::string to_text(const BoundResult& result) {
  if (result.fault) {
    ClaimResult fault = *result.fault;
    fault.name = result.expression;
    return to_text(fault);
  }
  const auto is_open = [](const Extremum& extremum) { return !extremum.is_closed && !extremum.runs_off; };
  return fmt::format("{}   {:.3f} s\n", result.expression, result.seconds) + to_text("min", result.min) +
         to_text("max", result.max) +
         (is_open(result.min) || is_open(result.max) ? unfinished_text(result.stopped) : "");
}

Status status_of(const BoundResult& result) {
  return result.fault                                   ? Status::failure
         : result.min.is_closed && result.max.is_closed ? Status::success
                                                        : Status::undecided;
}

}  // namespace basin
