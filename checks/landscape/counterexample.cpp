#include "checks/landscape/counterexample.hpp"

#include <fmt/core.h>

#include <array>

#include "checks/common/text.hpp"
#include "kernel/rules/functions/local_rules.hpp"

namespace basin {
namespace {

using Vector = std::vector<Rational>;

Json json_of(const Shape& shape, std::span<const Rational> values) {
  return Json::nested(shape, {values.begin(), values.end()});
}

std::string text_of(const Shape& shape, std::span<const Rational> values) {
  std::vector<std::string> entries;
  for (const Rational& value : values) entries.push_back(show(value, 40));
  return show(shape, entries);
}

Counterexample of_segment(const RegionProperty& property, const Step& step) {
  constexpr std::array<std::pair<const char*, const char*>, 5> findings = {{
      {"convex", "the function at their midpoint {} is too high for the chord"},
      {"smooth", "the gradient changes too fast between them"},
      {"quasiconvex", "the function is higher at their midpoint {} than at both"},
      {"pseudoconvex", "the function is lower at the second, but its slope at the first does not lead down to it"},
      {"convex_set", "both are in the set, but their midpoint {} is not"},
  }};
  const auto& [name, finding] = findings.at(static_cast<std::size_t>(property.type));
  const Shape& shape = property.function.parameter.shape();
  const auto from = step.numbers("from"), to = step.numbers("to");
  Vector between;
  for (std::size_t i = 0; i < from.size(); ++i) between.push_back((from[i] + to[i]) / 2);
  const bool in_pi = !step.numbers("pi").empty();
  const auto shown = [&](std::span<const Rational> values) { return text_of(shape, values) + (in_pi ? " * pi" : ""); };
  return {
      Json::object()
          .set("property", name)
          .set("unit", in_pi ? "pi" : "1")
          .set("from", json_of(shape, from))
          .set("to", json_of(shape, to))
          .set("between", json_of(shape, between)),
      fmt::format("take {} and {}: {}", shown(from), shown(to), fmt::format(fmt::runtime(finding), shown(between)))};
}

Counterexample of_curve(const PointProperty& property, const function_rules::PolynomialMap& map) {
  const Shape& shape = property.point.shape();
  const bool is_minimum = property.type == PointProperty::Type::local_min;
  Json curve = Json::list();
  std::string path = "the point";
  for (const auto& [power, move] : map) {
    curve.push(Json::object().set("power", power.degree()).set("move", json_of(shape, move)));
    path += fmt::format(" + {} * {}", power.degree() == 1 ? "t" : fmt::format("t^{}", power.degree()),
                        text_of(shape, move));
  }
  return {Json::object().set("property", is_minimum ? "local_min" : "strict_saddle").set("curve", std::move(curve)),
          is_minimum ? fmt::format("the function is lower at {} for every small t > 0", path)
                     : fmt::format("the gradient is not zero: the function has a slope along {}", path)};
}

void collect(const Proof& proof, std::vector<Counterexample>& found) {
  const Step& step = proof.step();
  const auto literal = [&] { return proof.goal().literals()[step.index("literal", proof.goal().literals().size())]; };
  if (step.rule() == "segment") return found.push_back(of_segment(*literal().predicate_as<RegionProperty>(), step));
  if (step.rule() == "downhill" || step.rule() == "descent_curve") {
    const PointProperty& property = *literal().predicate_as<PointProperty>();
    function_rules::PolynomialMap map = function_rules::map_of(step, 1, property.point.size());
    if (map.empty()) map[Monomial::of(0)].assign(step.numbers("direction").begin(), step.numbers("direction").end());
    return found.push_back(of_curve(property, map));
  }
  if (step.rule() != "cases") return;
  for (const Proof& premise : proof.premises()) collect(premise, found);
}

}  // namespace

std::vector<Counterexample> counterexamples_in(const Witness& witness) {
  std::vector<Counterexample> found;
  for (const Proof& premise : witness.premises()) collect(premise, found);
  return found;
}

}  // namespace basin
