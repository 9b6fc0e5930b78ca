#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "checks/common/text.hpp"
#include "checks/landscape/landscape.hpp"

namespace basin {
namespace {

using Kind = CriticalPlace::Kind;

constexpr std::array kinds = {Kind::minimum, Kind::saddle, Kind::maximum, Kind::degenerate};
constexpr std::size_t max_shown_of_kind = 12;
constexpr int shown_digits = 7;

std::size_t count_of(const Landscape& landscape, Kind kind) {
  return static_cast<std::size_t>(std::count_if(landscape.points.begin(), landscape.points.end(),
                                                [&](const CriticalPlace& point) { return point.kind == kind; }));
}

/// One number if the enclosure fixes the digits shown.
std::string approximately(const Interval& x) {
  if (!x.is_finite() || x.radius() > 1e-8 * std::max(x.magnitude(), 1e-3)) {
    const auto [lower, upper] = to_strings(x, shown_digits);
    return fmt::format("{} to {}", lower, upper);
  }
  return contains(x, 0) ? "0" : to_decimal(Rational::from_double(x.midpoint()), shown_digits);
}

std::string remarks_on(const Shape& shape, const CriticalPlace& point) {
  std::vector<std::string> remarks, exact;
  for (const Rational& value : point.exact) exact.push_back(show(value));
  if (point.kind == Kind::saddle) remarks.push_back(fmt::format("index {}", *point.index));
  if (!point.exists)
    remarks.emplace_back(point.index ? "may lie just outside the region" : "may hold any number of critical points");
  if (point.exists && !point.isolated) remarks.emplace_back("may hold many critical points");
  if (point.kind == Kind::degenerate && point.local_minimum) {
    const char* verdict = *point.local_minimum          ? "a local minimum"
                          : point.strict_saddle == true ? "a strict saddle"
                                                        : "not a local minimum";
    remarks.push_back(point.isolated ? verdict
                                     : fmt::format("{} is {}", exact.empty() ? "one" : show(shape, exact), verdict));
  }
  return remarks.empty() ? "" : fmt::format("   ({})", joined(remarks, "; "));
}

std::string line_for(const Shape& shape, const CriticalPlace& point) {
  std::vector<std::string> entries;
  for (const Interval& side : point.box) entries.push_back(approximately(side));
  return fmt::format("  {:<11} value {:<12} at {}{}\n", name_of(point.kind), approximately(point.value),
                     show(shape, entries), remarks_on(shape, point));
}

std::string summary_of(const Landscape& landscape) {
  constexpr std::array plurals = {"minima", "saddles", "maxima", "degenerate"};
  std::vector<std::string> counts;
  for (const Kind kind : kinds) {
    const std::size_t count = count_of(landscape, kind);
    if (count > 0)
      counts.push_back(
          fmt::format("{} {}", count, count == 1 ? name_of(kind) : plurals.at(static_cast<std::size_t>(kind))));
  }
  return counts.empty() ? "no critical point" : joined(counts);
}

Json json_of(const Shape& shape, const CriticalPlace& point) {
  std::vector<Json> box;
  for (const Interval& side : point.box) box.push_back(Json::enclosure(side));
  return Json::object()
      .set("box", Json::nested(shape, std::move(box)))
      .set("value", Json::enclosure(point.value))
      .set("kind", name_of(point.kind))
      .set("index", point.index)
      .set("exists", point.exists)
      .set("isolated", point.isolated)
      .set("exact", point.exact.empty() ? Json() : Json::nested(shape, {point.exact.begin(), point.exact.end()}))
      .set("local_minimum", point.local_minimum)
      .set("strict_saddle", point.strict_saddle);
}

}  // namespace

std::string_view name_of(Kind kind) {
  constexpr std::array names = {"minimum", "saddle", "maximum", "degenerate"};
  return names.at(static_cast<std::size_t>(kind));
}

Json to_json(const Landscape& landscape) {
  Json points = Json::list();
  for (const CriticalPlace& point : landscape.points) points.push(json_of(landscape.shape, point));
  return Json::object()
      .set("function", landscape.function)
      .set("complete", landscape.complete)
      .set("reason", landscape.complete ? Json() : Json(landscape.reason))
      .set("all_minima_global", landscape.all_minima_global)
      .set("all_saddles_strict", landscape.all_saddles_strict)
      .set("points", std::move(points))
      .set("boxes", landscape.boxes)
      .set("seconds", landscape.seconds);
}

std::string to_text(const Landscape& landscape) {
  std::string text =
      fmt::format("{}   {}   {:.3f} s   {}\n", landscape.function, landscape.complete ? "COMPLETE" : "INCOMPLETE",
                  landscape.seconds, summary_of(landscape));
  for (const Kind kind : kinds) {
    std::size_t shown = 0;
    for (const CriticalPlace& point : landscape.points) {
      if (point.kind == kind && shown++ < max_shown_of_kind) text += line_for(landscape.shape, point);
    }
    if (shown > max_shown_of_kind)
      text += fmt::format("  {:<11} and {} more: --json lists them all\n", "", shown - max_shown_of_kind);
  }
  if (!landscape.complete) text += fmt::format("Census:  {}.\n", landscape.reason);
  if (!landscape.about_minima.empty()) text += fmt::format("Minima:  {}.\n", landscape.about_minima);
  if (landscape.all_saddles_strict) {
    text += *landscape.all_saddles_strict
                ? "Saddles: every other critical point has a direction of negative curvature.\n"
                : "Saddles: one is not strict.\n";
  }
  return text;
}

Status status_of(const Landscape& landscape) { return landscape.complete ? Status::success : Status::undecided; }

}  // namespace basin
