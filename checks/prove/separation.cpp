#include "checks/prove/separation.hpp"

#include <fmt/core.h>

#include "checks/common/text.hpp"
#include "expr/evaluate.hpp"
#include "kernel/rules/sets/fields.hpp"

namespace basin {
namespace {

Counterexample of_direction(const Proof& proof, bool is_inclusion) {
  const Formula& literal = proof.goal().literals()[set_rules::literal_of(proof.goal(), proof.step())];
  const Expr element = literal.predicate_as<Membership>()->element;
  const auto direction = proof.step().numbers("direction");
  std::vector<Json> exact_entries;
  std::vector<std::string> entries, steps;
  for (const clarke::Real& x : clarke::vector_of(element)) {
    exact_entries.push_back(x.is_rational() ? Json(x.rational()) : Json::enclosure(enclose(x.term(element.graph()))));
    entries.push_back(show(x.approximate()));
  }
  for (const Rational& x : direction) steps.push_back(show(x));
  return {Json::object()
              .set("property", is_inclusion ? "subset" : "in")
              .set("element", Json::nested(element.shape(), std::move(exact_entries)))
              .set("direction", Json::nested(element.shape(), {direction.begin(), direction.end()})),
          fmt::format("{} {} in the direction {}", show(element.shape(), entries),
                      is_inclusion ? "is in one set, but lies beyond the other" : "lies beyond the set",
                      show(element.shape(), steps))};
}

void collect(const Proof& proof, bool is_inclusion, std::vector<Counterexample>& found) {
  const std::string& rule = proof.step().rule();
  if (rule == "member_direction" || rule == "member_nearby") return found.push_back(of_direction(proof, is_inclusion));
  if (rule != "cases" && rule != "subset_example") return;
  for (const Proof& premise : proof.premises()) collect(premise, rule == "subset_example", found);
}

}  // namespace

std::vector<Counterexample> separations_in(const Witness& witness) {
  std::vector<Counterexample> found;
  for (const Proof& premise : witness.premises()) collect(premise, false, found);
  return found;
}

}  // namespace basin
