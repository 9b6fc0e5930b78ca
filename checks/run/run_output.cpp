#include <fmt/core.h>

#include <cmath>

#include "checks/common/text.hpp"
#include "checks/run/run.hpp"

namespace basin {
namespace {

std::optional<std::size_t> first_violation(const RunResult& result) {
  return result.violation ? std::optional(result.violation->step) : std::nullopt;
}

Verdict verdict_of(const RunResult::Check& check) {
  return check.failed ? Verdict::refuted : check.undecided ? Verdict::undecided : Verdict::proved;
}

Json to_json(const RunResult::Check& check) {
  return Json::object()
      .set("verdict", name_of(verdict_of(check)))
      .set("first_failure", check.failed)
      .set("first_undecided", check.undecided);
}

Json to_json(const std::optional<Departure>& departure) {
  if (!departure) return {};
  Json json = Json::object().set("step", departure->step).set("relative", departure->relative);
  return json.set("scale", departure->scale).set("cosine", departure->cosine);
}

std::vector<std::pair<const char*, Interval>> supported_constants(const LogFindings& log) {
  std::vector<std::pair<const char*, Interval>> constants;
  for (const auto& [name, value] : {std::pair("alpha", log.alpha), std::pair("beta", log.beta),
                                    std::pair("eps", log.eps), std::pair("gamma", log.gamma)}) {
    if (value) constants.emplace_back(name, *value);
  }
  return constants;
}

void add_findings(Json& json, const RunResult& result) {
  const LogFindings& log = *result.log;
  Json supported = Json::object().set("steps", log.steps_above_rounding);
  for (const auto& [name, value] : supported_constants(log)) supported.set(name, Json::enclosure(value));
  json.set("precision", log.precision).set("first_real_violation", log.first_real_violation);
  json.set("within_rounding", result.violation && !log.first_real_violation).set("supported", std::move(supported));
  json.set("compared", log.compared).set("departures", log.departures);
  json.set("first_departure", to_json(log.first_departure)).set("worst_departure", to_json(log.worst_departure));
}

std::string show(const BigInterval& value) {
  const auto [lower, upper] = to_strings(value, 8);
  return lower == upper ? lower : fmt::format("[{}, {}]", lower, upper);
}

std::string line(std::string_view label, const std::string& text) { return fmt::format("  {:16}{}\n", label, text); }

std::string line(std::string_view label, const RunResult::Check& check) {
  std::string text = check.failed ? fmt::format("first fails at t = {}", *check.failed) : "";
  if (check.undecided && (!check.failed || *check.undecided < *check.failed))
    text += fmt::format("{}too close to decide at t = {}", text.empty() ? "" : "; ", *check.undecided);
  return line(label, text.empty() ? "holds throughout" : text);
}

std::string comparison_text(const LogFindings& log) {
  if (log.compared == 0) return "not compared: the file's direction has no value there";
  if (!log.first_departure) return fmt::format("agrees with the file's at all {} steps compared", log.compared);
  const Departure& first = *log.first_departure;
  return fmt::format("differs from the file's at {} of {} steps; at t = {} {}", log.departures, log.compared,
                     first.step,
                     std::abs(first.cosine) > 0.999
                         ? fmt::format("the logged step is {:.4g} times the file's", first.scale)
                         : fmt::format("by {:.3g} of its length, with cosine {:.3g}", first.relative, first.cosine));
}

std::string findings_text(const RunResult& result) {
  const LogFindings& log = *result.log;
  std::string text;
  if (result.violation) {
    text += line("rounding", log.first_real_violation
                                 ? fmt::format("the violation at t = {} is real: beyond the log's rounding ({})",
                                               *log.first_real_violation, log.precision)
                                 : fmt::format("every violation is within the log's own rounding ({})", log.precision));
  }
  std::vector<std::string> constants;
  for (const auto& [name, value] : supported_constants(log)) {
    const auto [lower, upper] = to_strings(value, 4);
    constants.push_back(std::string_view(name) == "eps" ? "eps >= " + upper : fmt::format("{} <= {}", name, lower));
  }
  if (!constants.empty()) {
    text += line("supports", fmt::format("{}, one at a time, on the {} steps well above rounding",
                                         joined(constants, " or "), log.steps_above_rounding));
  }
  return text + line("direction", comparison_text(log));
}

}  // namespace

Json to_json(const RunResult& result) {
  Json json = Json::object().set("claim", result.claim).set("steps", result.steps);
  json.set("verdict", name_of(result.verdict)).set("first_violation", first_violation(result));
  json.set("left_region", result.in_region.failed);
  json.set("distance2", result.distance2 ? Json::enclosure(*result.distance2) : Json());
  Json checks = Json::object().set(result.is_sharp ? "sharp" : "correlated", to_json(result.correlated));
  checks.set("one_step", to_json(result.one_step)).set("in_region", to_json(result.in_region));
  if (!result.is_sharp) checks.set("iterated", to_json(result.iterated));
  json.set("checks", std::move(checks)).set("method", result.method);
  if (result.log) add_findings(json, result);
  if (!result.log) json.set("bits", result.bits);
  if (!result.stopped.empty()) json.set("stopped", result.stopped);
  return json.set("seconds", result.seconds);
}

std::string to_text(const RunResult& result) {
  if (!result.distance2) return fmt::format("UNDECIDED: {} before the first step\n", result.stopped);
  std::string text = fmt::format("{}   {:9} {:.3f} s   {} steps: {}\n", result.claim, show(result.verdict),
                                 result.seconds, result.steps, result.method);
  text += line(result.is_sharp ? "sharpness" : "correlation", result.correlated);
  if (result.violation && result.violation->correlated == Truth::no)
    text += line("", "its slack there is " + show(result.violation->slack));
  text += line("one-step bound", result.one_step);
  if (!result.is_sharp) text += line("iterated bound", result.iterated);
  text += line("in the region", result.in_region);
  text += line("sqnorm(z - zs)",
               fmt::format("{} at t = {}{}", show(*result.distance2), result.steps,
                           is_accurate(*result.distance2) ? "" : "; the precision has reached its limit"));
  if (result.log) text += findings_text(result);
  return result.stopped.empty() ? text : text + line("stopped", result.stopped);
}

Status status_of(const RunResult& result) { return status_of(result.verdict); }

}  // namespace basin
