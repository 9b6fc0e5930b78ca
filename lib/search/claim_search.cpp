#include "search/claim_search.hpp"

#include <algorithm>

namespace basin {
namespace {

void collect_rules(std::span<const Proof> proofs, std::vector<std::string>& rules) {
  for (const Proof& proof : proofs) {
    if (std::find(rules.begin(), rules.end(), proof.step().rule()) == rules.end()) rules.push_back(proof.step().rule());
    collect_rules(proof.premises(), rules);
  }
}

/// Regions that depend on no other variable were checked to have a point when they were read.
bool plainly_has_points(const Claim& claim) {
  const auto is_plain = [](const Variable& variable) {
    return variable.region == Variable::Region::set || variable.constraint.variables().size() <= 1;
  };
  return claim.assumptions.is_true() && std::all_of(claim.variables.begin(), claim.variables.end(), is_plain);
}

}  // namespace

ClaimSearch::ClaimSearch(const Claim& claim, SolverOptions options) : claim_(&claim), solver_(std::move(options)) {}

bool ClaimSearch::advance() {
  if (decision_.verdict() != Verdict::undecided) return false;
  if (goals_.empty()) {
    goals_ = obligations(*claim_, Verdict::proved);
    hazard_proofs_.resize(claim_->hazards.size());
  }
  bool unfinished = attempt_hazards();
  if (decision_.verdict() == Verdict::undecided) unfinished = attempt_conclusion() || unfinished;
  ++effort_.level;
  return unfinished && decision_.verdict() == Verdict::undecided && effort_.level <= 40;
}

const Decision& ClaimSearch::finish(int max_level) {
  while (effort_.level <= max_level && advance()) {
  }
  return decision_;
}

const Hazard* ClaimSearch::open_hazard() const {
  const auto open =
      std::find_if(hazard_proofs_.begin(), hazard_proofs_.end(), [](const auto& proof) { return !proof; });
  return open == hazard_proofs_.end() ? nullptr : &claim_->hazards[open - hazard_proofs_.begin()];
}

bool ClaimSearch::attempt_hazards() {
  bool unfinished = false;
  for (std::size_t i = 0; i < hazard_proofs_.size(); ++i) {
    Outcome outcome = solver_.attempt(goals_[i], effort_);
    hazard_proofs_[i] = outcome.proof;
    if (outcome.witness) {
      const Goal certain = undefinedness_goal(*claim_, i);
      if (!(certain == goals_[i])) outcome = solver_.confirm(certain, outcome.witness->point(), effort_);
      if (!outcome.witness) outcome = solver_.attempt(certain, effort_);
    }
    if (outcome.witness) {
      decision_ = Decision(*claim_, *outcome.witness, i);
      return false;
    }
    unfinished = unfinished || outcome.unfinished;
  }
  return unfinished;
}

bool ClaimSearch::attempt_conclusion() {
  const Goal& violation = goals_.back();
  for (const Point& point : std::exchange(suggestions_, {})) {
    if (const Outcome outcome = solver_.confirm_near(violation, point, effort_); outcome.witness)
      refute_at(*outcome.witness);
    if (decision_.verdict() != Verdict::undecided) return false;
  }
  const Outcome outcome = solver_.attempt(violation, effort_);
  // `undefined` says more than `refuted`, so open hazards get a few more levels first.
  if (outcome.witness && open_hazard() != nullptr && effort_.level < 3) return true;
  if (outcome.witness) return refute_at(*outcome.witness);
  if (!outcome.proof || open_hazard() != nullptr) return outcome.unfinished;
  settle(Verdict::proved, *outcome.proof);
  if (!plainly_has_points(*claim_)) attempt_vacuity();
  return false;
}

/// The claim is true either way, so this gets only a little more effort than its proof took.
void ClaimSearch::attempt_vacuity() {
  const Goal premises = obligations(*claim_, Verdict::vacuous).back();
  std::vector<Formula> comparisons;  // a set always has a member
  for (const Formula& literal : premises.literals()) {
    if (!literal.is_predicate()) comparisons.push_back(literal);
  }
  const int max_level = effort_.level + 3;
  const Goal plain(*claim_->graph, Formula::all(std::move(comparisons)));
  const bool middle_serves = solver_.confirm_near(plain, {}, effort_).decided();
  if (middle_serves || !solver_.decide(plain, max_level).proof) return;
  if (const auto proof = solver_.decide(premises, max_level + 2).proof) settle(Verdict::vacuous, *proof);
}

bool ClaimSearch::refute_at(const Witness& violation) {
  const Goal goal = refutation_goal(*claim_);
  Outcome outcome = goal == violation.goal() ? Outcome(violation) : solver_.carry_over(violation, goal, effort_);
  if (!outcome.witness) outcome = solver_.confirm_near(goal, violation.point(), effort_);
  if (!outcome.witness) outcome = solver_.attempt(goal, effort_);
  if (outcome.witness) decision_ = Decision(*claim_, *outcome.witness);
  return outcome.unfinished;
}

void ClaimSearch::settle(Verdict verdict, const Proof& last) {
  std::vector<Proof> proofs;
  for (const auto& proof : hazard_proofs_) proofs.push_back(*proof);
  proofs.push_back(last);
  decision_ = Decision(*claim_, verdict, std::move(proofs));
}

std::vector<std::string> rules_used(const Decision& decision) {
  std::vector<std::string> rules;
  if (!decision.proofs().empty()) collect_rules(decision.proofs().last(1), rules);
  return rules;
}

}  // namespace basin
