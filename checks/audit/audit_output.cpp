#include <fmt/core.h>

#include "checks/audit/audit.hpp"
#include "checks/common/text.hpp"

namespace basin {
namespace {

bool is_moot(const AuditResult& result) {
  return result.claim.verdict == Verdict::undefined || result.claim.verdict == Verdict::vacuous;
}

Json count_of(const std::optional<Rational>& steps) { return steps ? Json(steps->to_integer()) : Json(); }

void add_step(Json& json, const StepAudit& step) {
  json.set("covered", step.is_covered).set("guaranteed", step.is_guaranteed).set("rate", Json::enclosure(step.rate));
  json.set("invariant", name_of(step.invariant.verdict)).set("stable", name_of(step.stable.verdict));
  json.set("theorem_rate", Json::enclosure(step.theorem_rate));
  json.set("theorem_steps", count_of(step.theorem_steps)).set("true_steps", count_of(step.true_steps));
  Json hypotheses = Json::list();
  for (const Hypothesis& hypothesis : step.hypotheses)
    hypotheses.push(Json::object().set("statement", hypothesis.statement).set("verdict", name_of(hypothesis.verdict)));
  json.set("hypotheses", std::move(hypotheses));
  json.set("unsafe_start", step.stable.evidence ? to_json(step.stable) : Json());
  json.set("escaping_start", step.invariant.evidence ? to_json(step.invariant) : Json());
}

/// One number if it is known exactly.
std::string value_text(const Range& range) {
  return range.is_bounded() && range.lower == range.upper ? show(*range.lower) : show(range, 6);
}

std::string line(std::string_view label, const std::string& text) { return fmt::format("  {:34}{}\n", label, text); }

std::string start_text(const char* what, const ClaimResult& result) {
  if (!result.evidence) return {};
  Evidence start = *result.evidence;
  start.sides.clear();
  return fmt::format("  {}\n  {}", what, to_text(start));
}

std::string step_text(const AuditResult& result, const StepAudit& step) {
  const char* covered = step.invariant.verdict == Verdict::proved
                            ? "the theorem applies only to single steps, since zs moves"
                            : "the theorem applies only while the iterates stay in the region";
  std::string text = fmt::format("eta = {}: {}\n", value_text(step.eta),
                                 step.is_guaranteed                        ? "the theorem applies"
                                 : step.is_covered                         ? covered
                                 : step.stable.verdict == Verdict::proved  ? "stable, but the theorem does not apply"
                                 : step.stable.verdict == Verdict::refuted ? "UNSAFE"
                                                                           : "the theorem does not apply");
  for (const Hypothesis& hypothesis : step.hypotheses) text += line(hypothesis.statement, show(hypothesis.verdict));
  if (step.is_covered) text += line("the theorem's rate", value_text(step.theorem_rate));
  if (step.is_covered && result.floor) text += line("its floor, eps/alpha", value_text(*result.floor));
  text += line("the true worst rate", value_text(step.rate));
  std::vector<std::string> counts;
  if (step.theorem_steps) counts.push_back(show(*step.theorem_steps) + " by the theorem");
  if (step.true_steps) counts.push_back(show(*step.true_steps) + " by the true rate");
  if (!counts.empty()) text += line(fmt::format("steps to shrink by {}", show(result.accuracy)), joined(counts));
  return text + start_text("a step moves away from the optimum", step.stable) +
         start_text("a step leaves the region", step.invariant);
}

}  // namespace

Json to_json(const AuditResult& result) {
  Json json = Json::object().set("verdict", name_of(result.claim.verdict)).set("theorem_eta", result.theorem_eta);
  json.set("stable_eta", is_moot(result) ? Json() : Json::enclosure(result.stable_eta));
  json.set("floor", result.floor ? Json::enclosure(*result.floor) : Json());
  if (result.step) add_step(json, *result.step);
  if (result.step && is_moot(result)) json.set("rate", Json());
  Json curve = Json::list();
  for (const RatePoint& point : result.curve)
    curve.push(Json::object().set("eta", point.eta).set("rate", Json::enclosure(point.rate)));
  if (!result.curve.empty()) json.set("curve", std::move(curve));
  json.set("claim", to_json(result.claim)).set("complete", result.is_complete);
  if (!result.stopped.empty()) json.set("stopped", result.stopped);
  return json.set("seconds", result.seconds);
}

std::string to_text(const AuditResult& result) {
  if (result.claim.name.empty()) return fmt::format("UNDECIDED: {} while the file was read\n", result.stopped);
  std::string text = to_text(result.claim);
  if (is_moot(result)) return text;
  text += line("the theorem covers", result.theorem_eta ? "eta <= " + show(*result.theorem_eta) : "no step");
  std::string stable = value_text(result.stable_eta);
  if (result.theorem_eta && result.stable_eta.upper)
    stable += fmt::format(", at least {} times that",
                          to_decimal(*result.stable_eta.lower / *result.theorem_eta, 3, Round::down));
  text += line("the largest stable step", stable);
  if (result.step) text += step_text(result, *result.step);
  if (!result.curve.empty()) text += "the true worst rate\n";
  for (const RatePoint& point : result.curve) text += line("eta = " + show(point.eta), value_text(point.rate));
  return result.is_complete ? text : text + unfinished_text(result.stopped);
}

Status status_of(const AuditResult& result) {
  Status status = worse(status_of(result.claim.verdict), result.is_complete ? Status::success : Status::undecided);
  if (!result.step) return status;
  for (const Hypothesis& hypothesis : result.step->hypotheses) status = worse(status, status_of(hypothesis.verdict));
  return status;
}

}  // namespace basin
