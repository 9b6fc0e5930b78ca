#include <fmt/core.h>

#include "checks/common/text.hpp"
#include "checks/prove/evidence.hpp"

namespace basin {
namespace {

constexpr int least_side_digits = 8, most_side_digits = 600;

bool is_exact(const Range& value) { return value.is_bounded() && *value.lower == *value.upper; }

/// Enough digits to tell the two sides apart.
int digits_for(const Sides& sides) {
  if (!sides.left.is_bounded() || !sides.right.is_bounded()) return least_side_digits;
  const Rational gap = max(*sides.left.lower - *sides.right.upper, *sides.right.lower - *sides.left.upper);
  int digits = 2;
  for (Rational unit = abs(*sides.left.lower); gap.sign() > 0 && unit > gap && digits < most_side_digits; unit /= 10)
    ++digits;
  return std::max(digits, least_side_digits);
}

std::string side_text(const std::string& source, const Range& value, int digits) {
  if (is_exact(value)) {
    const std::string number = show(*value.lower, digits);
    return Rational::parse(source) ? source : fmt::format("{} = {}", source, number);
  }
  const auto [lower, upper] = to_strings(value, digits);
  const bool is_narrow = value.is_bounded() && to_decimal(*value.lower, digits) == to_decimal(*value.upper, digits);
  if (!is_narrow) return fmt::format("{} in [{}, {}]", source, lower, upper);
  return fmt::format("{} ~ {}", source, to_decimal(*value.lower, digits));
}

std::string sides_text(const Sides& sides) {
  const int digits = digits_for(sides);
  const std::string left = side_text(sides.left_text, sides.left, digits);
  const std::string right = side_text(sides.right_text, sides.right, digits);
  const std::string start = sides.entry.empty() ? "" : fmt::format("in entry {},  ", sides.entry);
  if (left != sides.left_text && right != sides.right_text) return fmt::format("{}{},  but {}", start, left, right);
  if (right == sides.right_text) return fmt::format("{}{},  which is not {} {}", start, left, sides.symbol, right);
  return fmt::format("{}{},  so {} {} {} fails", start, right, left, sides.symbol, sides.right_text);
}

std::string assignment_text(const Assignment& variable, bool is_box) {
  std::vector<std::string> entries;
  for (std::size_t i = 0; i < variable.values.size(); ++i) {
    const bool is_range = is_box && variable.values[i] != variable.far_corner[i];
    entries.push_back(is_range ? show(Range{variable.values[i], variable.far_corner[i]}, 12)
                               : show(variable.values[i], 60));
  }
  const bool varies = is_box && variable.values != variable.far_corner;
  return fmt::format("{} {} {}", variable.name, varies ? "in" : "=", show(variable.shape, entries));
}

Json assignment_json(const Assignment& variable, bool is_box) {
  std::vector<Json> entries;
  for (std::size_t i = 0; i < variable.values.size(); ++i) {
    entries.push_back(is_box ? Json::list().push(variable.values[i]).push(variable.far_corner[i])
                             : Json(variable.values[i]));
  }
  return Json::nested(variable.shape, std::move(entries));
}

Json side_json(const std::string& source, const Range& value, int digits) {
  return Json::object()
      .set("text", source)
      .set("exact", is_exact(value) ? Json(*value.lower) : Json())
      .set("enclosure", Json::enclosure(value, std::max(digits, 17)));
}

}  // namespace

void add_evidence(Json& object, const Evidence& evidence) {
  Json point = Json::object(), comparisons = Json::list();
  for (const Assignment& variable : evidence.variables)
    point.set(variable.name, assignment_json(variable, evidence.is_box));
  for (const Sides& sides : evidence.sides) {
    const int digits = digits_for(sides);
    comparisons.push(Json::object()
                         .set("left", side_json(sides.left_text, sides.left, digits))
                         .set("relation", sides.symbol)
                         .set("right", side_json(sides.right_text, sides.right, digits))
                         .set("entry", sides.entry.empty() ? Json() : Json(sides.entry)));
  }
  object.set(evidence.is_box ? "witness_box" : "witness", std::move(point)).set("sides", std::move(comparisons));
  Json counterexamples = Json::list();
  for (const Counterexample& found : evidence.counterexamples) counterexamples.push(found.json);
  if (!evidence.counterexamples.empty()) object.set("counterexamples", std::move(counterexamples));
}

std::string to_text(const Evidence& evidence, const std::string& remark) {
  constexpr std::size_t line_length = 110;
  std::vector<std::string> variables, findings;
  for (const Assignment& variable : evidence.variables) variables.push_back(assignment_text(variable, evidence.is_box));
  for (const Sides& sides : evidence.sides) findings.push_back(sides_text(sides));
  for (const Counterexample& found : evidence.counterexamples) findings.push_back(found.text);
  if (!remark.empty()) findings.push_back(remark);
  if (variables.empty()) return findings.empty() ? "" : "  " + joined(findings, "\n  ") + "\n";

  const std::string place = (evidence.is_box ? "  at some point with " : "  at ") + joined(variables);
  if (findings.empty()) return place + "\n";
  const bool fits = findings.size() == 1 && place.size() + findings.front().size() < line_length;
  return place + (fits ? ":  " : ":\n    ") + joined(findings, "\n    ") + "\n";
}

}  // namespace basin
