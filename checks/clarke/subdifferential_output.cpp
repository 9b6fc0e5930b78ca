#include <fmt/core.h>

#include <algorithm>

#include "checks/clarke/subdifferential.hpp"
#include "checks/common/text.hpp"

namespace basin {
namespace {

using Rounding = SubdifferentialResult::Rounding;

constexpr std::size_t max_lines = 24;

Json json_of(const Range& x) { return x.lower && x.lower == x.upper ? Json(*x.lower) : Json::enclosure(x); }

template <class Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::list();
  for (const Item& item : items) list.push(json_of(item));
  return list;
}

Json json_of(const SetDescription& set) {
  Json json = Json::object();
  if (set.vertices) json.set("vertices", json_of(*set.vertices));
  if (!set.hulls.empty()) return json;
  Json segments = Json::list(), balls = Json::list();
  for (const SetDescription::Ball& ball : set.balls) {
    if (ball.generators.size() == 1) {
      segments.push(json_of(ball.generators.front()));
    } else {
      balls.push(Json::object().set("generators", json_of(ball.generators)).set("p", ball.p));
    }
  }
  return json.set("centre", json_of(set.centre)).set("segments", segments).set("balls", balls);
}

const char* name_of(Rounding rounding) { return rounding == Rounding::double_precision ? "double" : "single"; }

// A number whose leading digits are certain is shown by them.
std::string text_of(const Range& x) {
  if (!x.is_bounded()) return show(x);
  if (x.lower == x.upper) return show(*x.lower);
  for (int digits = 8; digits >= 4; --digits) {
    if (to_decimal(*x.lower, digits) == to_decimal(*x.upper, digits)) return to_decimal(*x.lower, digits) + "...";
  }
  return show(x, 4);
}

std::string text_of(const EnclosedVector& v) {
  std::vector<std::string> entries;
  for (const Range& x : v) entries.push_back(text_of(x));
  return show(v.size() == 1 ? Shape() : Shape{v.size()}, entries);
}

std::string listed(const std::vector<std::string>& lines) {
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), max_lines); ++i) text += "  " + lines[i] + "\n";
  if (lines.size() > max_lines) text += fmt::format("  and {} more, which --json lists\n", lines.size() - max_lines);
  return text;
}

std::string text_of(const SetDescription& set) {
  std::vector<std::string> lines;
  if (set.vertices && (set.vertices->size() <= max_lines || !set.hulls.empty())) {
    for (const EnclosedVector& vertex : *set.vertices) lines.push_back(text_of(vertex));
    if (lines.size() == 1) return fmt::format("the single point {}\n", lines[0]);
    if (set.centre.size() == 1) return fmt::format("the interval [{}]\n", joined(lines));
    return fmt::format("the hull of {} vertices\n", lines.size()) + listed(lines);
  }
  for (const SetDescription::Ball& ball : set.balls) {
    std::vector<std::string> generators;
    for (const EnclosedVector& generator : ball.generators) generators.push_back(text_of(generator));
    const std::string kind = ball.p == 2 ? "Euclidean" : "l_" + show(ball.p / (ball.p - 1));
    lines.push_back(generators.size() == 1
                        ? "+ [-1, 1] * " + generators[0]
                        : fmt::format("+ the {} unit ball on the axes {}", kind, joined(generators)));
  }
  if (!set.hulls.empty())
    lines.insert(lines.begin(), fmt::format("+ {} hull(s), too large or too round to list", set.hulls.size()));
  return text_of(set.centre) + "\n" + listed(lines);
}

std::string text_of_candidate(const Proximity& candidate, Rounding rounding) {
  if (candidate.is_member == true) return "candidate: a subgradient\n";
  const std::string verdict = rounding != Rounding::none
                                  ? fmt::format("a subgradient up to {}-precision rounding", name_of(rounding))
                              : candidate.is_member ? "NOT a subgradient"
                                                    : "undecided";
  return fmt::format("candidate: {}\n  at the distance {} from the nearest one, {}\n", verdict,
                     text_of(candidate.distance), text_of(candidate.nearest));
}

}  // namespace

Json to_json(const SubdifferentialResult& result) {
  Json json = Json::object();
  if (result.verdict != Verdict::proved) {
    return json.set("verdict", name_of(result.verdict)).set("reason", result.reason).set("seconds", result.seconds);
  }
  if (result.inner) {
    json.set("inner", json_of(*result.inner)).set("outer", json_of(result.outer));
  } else {
    json = json_of(result.outer);
  }
  json.set("coordinates", result.coordinates).set("exact", !result.inner).set("stationary", result.origin.is_member);
  json.set("shortest", json_of(result.origin.nearest)).set("shortest_length", json_of(result.origin.distance));
  json.set("seconds", result.seconds);
  if (!result.candidate) return json;
  return json.set("candidate",
                  Json::object()
                      .set("subgradient", result.candidate->is_member)
                      .set("rounding", result.rounding == Rounding::none ? Json() : name_of(result.rounding))
                      .set("distance", json_of(result.candidate->distance))
                      .set("nearest", json_of(result.candidate->nearest)));
}

std::string to_text(const SubdifferentialResult& result) {
  if (result.verdict != Verdict::proved) return fmt::format("{}\n  {}\n", show(result.verdict), result.reason);
  const std::size_t size = result.coordinates.size();
  std::string text =
      fmt::format("subdifferential in {}: ", show(size == 1 ? Shape() : Shape{size}, result.coordinates));
  text += result.inner ? "between two sets\ninner: " + text_of(*result.inner) + "outer: " + text_of(result.outer)
                       : text_of(result.outer);
  const Proximity& origin = result.origin;
  text += fmt::format("stationary: {}\n", !origin.is_member ? "undecided" : *origin.is_member ? "yes" : "no");
  text += fmt::format("shortest: {}, of length {}\n", text_of(origin.nearest), text_of(origin.distance));
  return result.candidate ? text + text_of_candidate(*result.candidate, result.rounding) : text;
}

Status status_of(const SubdifferentialResult& result) {
  if (result.verdict != Verdict::proved) return status_of(result.verdict);
  if (result.candidate && result.rounding == Rounding::none && result.candidate->is_member != true) {
    return result.candidate->is_member ? Status::failure : Status::undecided;
  }
  return result.origin.is_member ? Status::success : Status::undecided;
}

}  // namespace basin
