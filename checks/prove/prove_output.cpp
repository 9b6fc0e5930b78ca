#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/common/text.hpp"
#include "checks/prove/prove.hpp"
#include "number/interval.hpp"

namespace basin {
namespace {

/// Names the rules that say something about the method; the rest only arrange the logic.
std::string method_of(const std::vector<std::string>& rules) {
  static const std::map<std::string, std::string> phrases = {
      // clang-format off
      {"cases", ""},
      {"clear_denominator", ""},
      {"combination", "an exact combination of the conditions"},
      {"convex_addends", "the rules of composition"},
      {"convex_conditions", "the convexity of each condition"},
      {"convexity_suffices", ""},
      {"core", ""},
      {"cover", "splitting the region"},
      {"curvature", "the second derivative"},
      {"definite_hessian", "a positive definite Hessian"},
      {"descent_curve", "a curve of descent"},
      {"downhill", "a direction of descent"},
      {"dual_norm", "the dual form of a norm"},
      {"eliminate", ""},
      {"evaluate", ""},
      {"gram", "reduction to inner products"},
      {"identity", "an exact identity"},
      {"isolate", ""},
      {"kink", "cases at the kinks"},
      {"kink_multipliers", "multipliers for the kinks"},
      {"leading_form", "the leading terms of the Taylor series"},
      {"level_curvature", "the curvature of the level sets"},
      {"midpoints", "the definition"},
      {"monotone_outer", "a monotone transformation"},
      {"neighbourhood", "a bound on a neighbourhood"},
      {"lipschitz", ""},
      {"member_branches", "cases for the gradients"},
      {"member_corners", "cases for the vertices"},
      {"member_direction", "a separating direction"},
      {"member_inequalities", "the set's inequalities"},
      {"member_multipliers", "the chain rule"},
      {"member_nearby", "a bound on nearby gradients"},
      {"member_pairing", "convexity"},
      {"member_support", "the support function"},
      {"member_weights", "convex weights"},
      {"monotone", "convexity"},
      {"psd_assumed", "the quadratic form"},
      {"psd_definite", "verified definiteness"},
      {"psd_direction", "a direction of negative curvature"},
      {"psd_exact", "exact elimination"},
      {"psd_minors", "principal minors"},
      {"psd_vector", "the quadratic form"},
      {"quasiconvex_parts", "the rules of composition"},
      {"radial", "dividing out a zero"},
      {"ray", "the behaviour at infinity"},
      {"second_derivatives", "the gradient and the Hessian"},
      {"segment", "a counterexample"},
      {"mean_value", "the mean value theorem"},
      {"separate", "bounding each part of a sum"},
      {"shift", ""},
      {"somewhere", ""},
      {"span", "reduction to inner products"},
      {"spectral", "eigenvalue bounds on secant matrices"},
      {"sharp_ball", "an eigenvalue bound on the kinks"},
      {"sharp_cap", "an eigenvalue bound on the kinks"},
      {"sharp_cells", "slopes on cells of the sphere"},
      {"square_sides", ""},
      {"squares", "a sum of squares"},
      {"univariate", "Sturm's theorem"},
      {"valley", "monotonicity"},
      {"subset_example", ""},
      {"subset_facets", "the supports at the facets"},
      {"subset_member", ""},
      {"subset_vertices", "convex weights for each vertex"},
      // clang-format on
  };
  std::vector<std::string> methods;
  for (const std::string& rule : rules) {
    const auto known = phrases.find(rule);
    const std::string phrase = known == phrases.end() ? fmt::format("the rule '{}'", rule) : known->second;
    if (!phrase.empty() && std::count(methods.begin(), methods.end(), phrase) == 0) methods.push_back(phrase);
  }
  if (methods.size() <= 1) return methods.empty() ? "evaluation" : methods.front();
  return joined({methods.data(), methods.size() - 1}) + " and " + methods.back();
}

Interval rest_interval(const std::pair<double, double>& ends) {
  return Interval::unchecked(ends.first, ends.second, true);
}

std::string remainder_text(const Remainder& remainder) {
  constexpr std::size_t max_shown_coordinates = 8;
  std::string text = fmt::format("  why: {}\n", remainder.reason);
  std::vector<std::string> ranges;
  for (const auto& [name, ends] : remainder.rest) {
    const auto [lower, upper] = to_strings(rest_interval(ends), 6);
    ranges.push_back(ranges.size() < max_shown_coordinates ? fmt::format("{} in [{}, {}]", name, lower, upper) : "...");
    if (ranges.size() > max_shown_coordinates) break;
  }
  // Rounded down, and never to 100%.
  const double percent = std::min(std::floor(1e4 * remainder.share_proved) / 100, 99.99);
  text += fmt::format("  proved: {:g}% of the region; the rest {}\n", percent,
                      ranges.empty() ? "is not narrowed down" : "has " + joined(ranges));
  return text + fmt::format("  try: {}\n", remainder.advice);
}

void add_remainder(Json& object, const Remainder& remainder) {
  Json rest = Json::object();
  for (const auto& [name, ends] : remainder.rest) rest.set(name, Json::enclosure(rest_interval(ends)));
  object.set("reason", remainder.reason).set("share_proved", remainder.share_proved);
  object.set("rest", std::move(rest)).set("advice", remainder.advice);
}

}  // namespace

Json to_json(const ClaimResult& result) {
  Json json = Json::object().set("name", result.name).set("verdict", name_of(result.verdict));
  json.set("seconds", result.seconds).set("witness", Json());
  if (result.evidence) add_evidence(json, *result.evidence);
  if (result.verdict == Verdict::undefined) json.set("term", result.term).set("reason", result.reason);
  if (result.verdict == Verdict::undecided) add_remainder(json, result.remainder);
  if (result.verdict == Verdict::proved || result.verdict == Verdict::vacuous)
    json.set("method", method_of(result.rules)).set("rules", result.rules);
  return json;
}

std::string to_text(const ClaimResult& result, std::size_t name_width) {
  const std::string head = fmt::format("{:{}}   {:9} {:.3f} s", result.name, std::max<std::size_t>(name_width, 1),
                                       show(result.verdict), result.seconds);
  switch (result.verdict) {
    case Verdict::proved:
      return fmt::format("{}   by {}\n", head, method_of(result.rules));
    case Verdict::refuted:
      return head + "\n" + to_text(*result.evidence);
    case Verdict::undefined:
      return head + "\n" + to_text(*result.evidence, fmt::format("{} has no value: {}", result.term, result.reason));
    case Verdict::vacuous:
      return head + "\n  no point satisfies the regions and the assumptions\n";
    case Verdict::undecided:
      break;
  }
  return head + "\n" + remainder_text(result.remainder);
}

Json to_json(const ProveResult& result) {
  Json claims = Json::list();
  for (const ClaimResult& claim : result.claims) claims.push(to_json(claim));
  Json json = Json::object().set("claims", std::move(claims)).set("seconds", result.seconds);
  return result.stopped.empty() ? json : json.set("stopped", result.stopped);
}

std::string to_text(const ProveResult& result) {
  if (result.claims.empty()) return fmt::format("UNDECIDED: {} while the file was read\n", result.stopped);
  std::size_t width = 0;
  for (const ClaimResult& claim : result.claims) width = std::max(width, claim.name.size());
  std::string text;
  for (const ClaimResult& claim : result.claims) text += to_text(claim, width);
  return text;
}

Status status_of(const ProveResult& result) {
  Status status = result.claims.empty() ? Status::undecided : Status::success;
  for (const ClaimResult& claim : result.claims) status = worse(status, status_of(claim.verdict));
  return status;
}

}  // namespace basin
