#include "kernel/decision.hpp"

#include <algorithm>

#include "expr/function_predicates.hpp"

namespace basin {
namespace {

// A set may itself be undefined where a hazard is met, and otherwise has a member. So a variable that ranges over one
// counts only if the hazard, or the region of a variable that counts, mentions it.
Formula within_regions(const Claim& claim, const Hazard& hazard, Formula conditions) {
  for (auto variable = claim.variables.rbegin(); variable != claim.variables.rend(); ++variable) {
    if (!hazard.assumes_region_of(*variable)) continue;
    const std::vector<Expr> used =
        variable->region == Variable::Region::set ? conditions.variables() : std::vector{variable->symbol};
    if (std::find(used.begin(), used.end(), variable->symbol) != used.end())
      conditions = variable->constraint && conditions;
  }
  return conditions;
}

std::vector<Expr> variables_of_claim(const Claim& claim) {
  std::vector<Expr> variables = claim.assumptions.variables();
  for (const Expr variable : claim.conclusion.variables()) variables.push_back(variable);
  for (const Variable& variable : claim.variables) variables.push_back(variable.symbol);
  return variables;
}

// A hazard of a whole region, or of a Goldstein ball, has a variable of its own for the place.
std::vector<Expr> places_in(const Formula& hazard, const std::vector<Expr>& of_claim) {
  std::vector<Expr> places = hazard.variables();
  std::erase_if(places, [&](Expr place) { return std::count(of_claim.begin(), of_claim.end(), place) > 0; });
  return places;
}

// A witness must avoid the hazard at every place, and so does not get to choose one.
Formula at_any_place(const Formula& hazard, const std::vector<Expr>& of_claim) {
  std::vector<Expr> places = places_in(hazard, of_claim);
  return places.empty() ? hazard : Formula::holds(std::make_shared<Somewhere>(std::move(places), hazard));
}

// Hazards share the names of their places. A witness that chooses one for its own hazard must not fix those of others.
Formula with_own_places(const Formula& hazard, const std::vector<Expr>& of_claim) {
  Substitution renaming;
  for (const Expr place : places_in(hazard, of_claim))
    renaming[place] = place.graph().variable(place.name() + "#other", place.shape());
  return hazard.substitute(renaming);
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::string_view names[] = {"proved", "refuted", "undefined", "vacuous", "undecided"};
  return names[static_cast<int>(verdict)];
}

// Where no hazard is met every term has its plain meaning, whatever the builders simplified.
std::vector<Goal> obligations(const Claim& claim, Verdict verdict) {
  require(verdict == Verdict::proved || verdict == Verdict::vacuous, "this verdict needs a witness");
  const Formula regions = claim.regions();
  std::vector<Goal> goals;
  for (const Hazard& hazard : claim.hazards)
    goals.emplace_back(*claim.graph, within_regions(claim, hazard, hazard.possible));
  const Formula premises = regions && claim.assumptions;
  goals.emplace_back(*claim.graph, verdict == Verdict::proved ? premises && !claim.conclusion : premises);
  return goals;
}

Goal refutation_goal(const Claim& claim) {
  std::vector<Formula> parts{claim.regions()};
  const std::vector<Expr> variables = variables_of_claim(claim);
  for (const Hazard& hazard : claim.hazards) parts.push_back(!at_any_place(hazard.possible, variables));
  parts.insert(parts.end(), {claim.assumptions, !claim.conclusion});
  return {*claim.graph, Formula::all(std::move(parts))};
}

// If the hazard's own formula rests on a term without a value, then an earlier hazard is met, and the verdict stands.
// But where an earlier one is only possible, that term may have a value other than its formula's, so nothing follows.
Goal undefinedness_goal(const Claim& claim, std::size_t hazard) {
  require(hazard < claim.hazards.size(), "the claim has no such hazard");
  const std::vector<Expr> variables = variables_of_claim(claim);
  std::vector<Formula> parts;
  for (const Hazard& earlier : std::span(claim.hazards).first(hazard)) {
    if (earlier.possible == earlier.certain) continue;
    parts.push_back(!at_any_place(with_own_places(earlier.possible, variables), variables) || earlier.certain);
  }
  parts.push_back(claim.hazards[hazard].certain);
  return {*claim.graph, within_regions(claim, claim.hazards[hazard], Formula::all(std::move(parts)))};
}

Decision::Decision(const Claim& claim, Verdict verdict, std::vector<Proof> proofs)
    : verdict_(verdict), proofs_(std::move(proofs)) {
  require_premises(obligations(claim, verdict), proofs_);
}

Decision::Decision(const Claim& claim, Witness witness, std::optional<std::size_t> hazard)
    : verdict_(hazard ? Verdict::undefined : Verdict::refuted), witness_(std::move(witness)), hazard_(hazard) {
  require(witness_->goal() == (hazard ? undefinedness_goal(claim, *hazard) : refutation_goal(claim)),
          "the witness is for another goal");
}

}  // namespace basin
