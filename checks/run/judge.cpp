#include "checks/run/judge.hpp"

#include <fmt/core.h>

#include "expr/build.hpp"
#include "expr/identity.hpp"
#include "language/domain.hpp"
#include "search/claim_search.hpp"

namespace basin {
namespace {

constexpr std::size_t max_identity_cost = 20'000;

/// Comparisons that intervals leave open are evaluated exactly.
Truth truth_at(const Iterate& iterate, const Formula& formula) {
  if (formula.is_predicate()) return Truth::unsure;
  if (formula.is_comparison()) {
    const Truth truth = truth_of(iterate.values[formula.term()], formula);
    if (is_decided(truth)) return truth;
    iterate.narrow(formula.term());
    return truth_of(iterate.values[formula.term()], formula);
  }
  const bool of_all = formula.kind() == Formula::Kind::all;
  Truth result = of_all ? Truth::yes : Truth::no;
  for (const Formula& part : formula.parts()) {
    const Truth truth = truth_at(iterate, part);
    result = of_all ? std::min(result, truth) : std::max(result, truth);
    if (result == (of_all ? Truth::no : Truth::yes)) break;
  }
  return result;
}

Truth sign_test(const Iterate& iterate, Expr slack) {
  const BigInterval& value = iterate.values[slack].front();
  return value.defined() ? truth_of(value, Relation::nonnegative) : Truth::unsure;
}

/// The one-step bound as a claim on the region, for a plain step of constant length.
std::unique_ptr<Claim> one_step_claim(const Method& method) {
  if (!method.follows_claim || method.is_projected || !method.eta.is_constant() || !method.claim->correlation)
    return nullptr;
  auto claim = std::make_unique<Claim>(*method.claim);
  const Correlation given = *std::exchange(claim->correlation, std::nullopt);
  claim->conclusion =
      is_nonnegative((1 - 2 * given.alpha * method.eta) * sqnorm(given.point - given.optimum) +
                     2 * method.eta * given.eps - sqnorm(given.point - method.eta * given.direction - given.optimum));
  return claim;
}

}  // namespace

void Iterate::narrow(Expr output) const {
  ExactEvaluator* evaluator = exactly();
  if (evaluator == nullptr) return;
  const ExactEvaluator::Entries& exact = (*evaluator)(output);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    if (exact[i]) values[output][i] = BigInterval::enclosing(*exact[i], 128);
  }
}

std::string Obstacle::reason() const {
  return fmt::format("{} {}: {}", hazard->term, is_certain ? "has no value" : "is in doubt", hazard->reason);
}

Judge::Judge(const Method& method)
    : method_(&method),
      correlation_{method.terms.slack, method.follows_claim ? std::make_unique<Claim>(*method.claim) : nullptr},
      one_step_{method.terms.one_step, one_step_claim(method)} {}

// The first iterate is known as an expression, so algebra can show that [1, 1]/sqrt(2) lies on the sphere.
Truth Judge::decide(const Iterate& iterate, const Formula& formula) {
  const Truth truth = truth_at(iterate, formula);
  if (is_decided(truth) || iterate.step != 0 || !method_->start) return truth;
  const std::optional<bool> holds = basin::decide(
      formula.substitute({{method_->state, method_->start}, {method_->step, method_->step.graph().constant(0)}}));
  return !holds ? truth : *holds ? Truth::yes : Truth::no;
}

Truth Judge::decide(const Iterate& iterate, Inequality& inequality, const StepRecord& record) {
  const Expr slack = inequality.slack;
  Truth truth = sign_test(iterate, slack);
  if (is_decided(truth)) return truth;
  if (!inequality.is_identity)
    inequality.is_identity =
        scalar_cost({&slack, 1}) <= max_identity_cost && is_identically_zero(term_of(slack), 200'000);
  if (*inequality.is_identity && truth == Truth::open) {
    iterate.values[slack].front() = {};
    return Truth::yes;
  }
  const auto is_proved = [&] {
    return inequality.search && inequality.search->decision().verdict() == Verdict::proved;
  };
  const bool may_use_proof =
      inequality.claim && record.in_region == Truth::yes && decide(iterate, method_->other_premises) == Truth::yes;
  if (may_use_proof && is_proved()) return Truth::yes;
  truth = decide(iterate, is_nonnegative(slack));
  if (is_decided(truth) || !may_use_proof) return truth;
  if (!inequality.search) inequality.search = std::make_shared<ClaimSearch>(*inequality.claim);
  inequality.search->finish(effort);
  return is_proved() ? Truth::yes : truth;
}

StepRecord Judge::locate(const Iterate& iterate) {
  const Expr distance2 = method_->terms.distance2;
  StepRecord record;
  record.step = iterate.step;
  record.is_last = true;
  if (!is_accurate(iterate.values[distance2].front())) iterate.narrow(distance2);
  record.distance2 = iterate.values[distance2].front();
  if (!is_accurate(record.distance2) && iterate.step == 0 && method_->start)
    record.distance2 = enclose(substitute(distance2, {{method_->state, method_->start}}), record.distance2.bits());
  const bool is_inside = method_->is_projected && iterate.step > 0;
  record.in_region =
      std::min(is_inside ? Truth::yes : decide(iterate, method_->inside), decide(iterate, method_->assumed));
  if (record.in_region == Truth::yes && decide(iterate, method_->assumed_in_doubt) != Truth::no)
    record.in_region = Truth::unsure;
  return record;
}

std::optional<Obstacle> Judge::obstacle(const Iterate& iterate) {
  std::optional<Obstacle> first;
  for (const Hazard& hazard : method_->hazards) {
    if (decide(iterate, hazard.possible) == Truth::no) continue;
    if (decide(iterate, hazard.certain) == Truth::yes) return Obstacle{&hazard, true};
    if (!first) first = Obstacle{&hazard, false};
  }
  return first;
}

void Judge::check_step(const Iterate& iterate, StepRecord& record) {
  record.is_last = false;
  record.correlated = decide(iterate, correlation_, record);
  record.one_step = sign_test(iterate, one_step_.slack);
  if (!is_decided(record.one_step)) {
    const bool follows = record.correlated == Truth::yes && decide(iterate, method_->implies_one_step) == Truth::yes;
    record.one_step = follows ? Truth::yes : decide(iterate, one_step_, record);
  }
  record.slack = iterate.values[correlation_.slack].front();
  record.eta = iterate.values[method_->eta].front();
  record.rate = iterate.values[method_->rate].front();
  record.allowance = iterate.values[method_->allowance].front();
}

}  // namespace basin
