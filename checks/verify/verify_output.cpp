#include <fmt/core.h>

#include <algorithm>

#include "checks/common/text.hpp"
#include "checks/verify/verify.hpp"

namespace basin {
namespace {

Json section_json(const Established& section) {
  Json json = Json::object().set("name", section.name).set("verdict", name_of(section.verdict));
  if (section.is_as_stated()) return json;
  Json overrides = Json::object();
  for (const auto& [name, value] : section.overrides) overrides.set(name, value);
  return json.set("set", overrides).set("statement", section.statement.empty() ? Json() : Json(section.statement));
}

std::string section_remarks(const Established& section) {
  std::string text = section.statement.empty() ? "" : "   " + section.statement;
  for (const auto& [name, value] : section.overrides) text += fmt::format("   with {} = {}", name, value);
  return text;
}

}  // namespace

Json to_json(const VerifyResult& result) {
  Json claims = Json::list(), variants = Json::list();
  for (const Established& section : result.established)
    (section.is_as_stated() ? claims : variants).push(section_json(section));
  return Json::object()
      .set("accepted", result.accepted)
      .set("reason", result.accepted ? Json() : Json(result.reason))
      .set("command", result.command)
      .set("claims", claims)
      .set("variants", variants)
      .set("missing", result.missing)
      .set("seconds", result.seconds);
}

std::string to_text(const VerifyResult& result) {
  std::size_t width = 0;
  for (const Established& section : result.established) width = std::max(width, section.name.size());
  std::string text;
  for (const Established& section : result.established)
    text += fmt::format("{:{}}   {}{}\n", section.name, width, show(section.verdict), section_remarks(section));
  const auto is_as_stated = [](const Established& section) { return section.is_as_stated(); };
  if (result.accepted && std::none_of(result.established.begin(), result.established.end(), is_as_stated))
    text += "none of these verdicts is about a claim as the file states it\n";
  if (result.accepted) return text + fmt::format("certificate accepted in {:.3f} s\n", result.seconds);
  if (result.stopped) return text + fmt::format("certificate not checked to its end: {}\n", result.reason);
  text += fmt::format("certificate rejected: {}\n", result.reason);
  return result.missing.empty() ? text : text + "  to check only some claims, name each with --claim\n";
}

Status status_of(const VerifyResult& result) {
  return result.accepted ? Status::success : result.stopped ? Status::undecided : Status::failure;
}

}  // namespace basin
