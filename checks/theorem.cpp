#include "checks/theorem.hpp"

#include <fmt/core.h>

#include "checks/common/text.hpp"
#include "expr/placing.hpp"
#include "language/domain.hpp"

namespace basin {

const Claim& step_claim(const Session& session, const Document& document, bool or_sharp) {
  const std::vector<const Claim*> selected = session.select(document);
  std::vector<const Claim*> found = selected;
  std::erase_if(found, [](const Claim* claim) { return !claim->correlation; });
  if (found.empty() && or_sharp) {
    found = selected;
    std::erase_if(found, [](const Claim* claim) { return !claim->sharpness; });
  }
  if (found.size() == 1) return *found.front();

  const Place place{document.file_name, 1, 1, 0, {}};
  if (found.empty()) {
    throw InputError(place, fmt::format("there is no `correlated` {}claim to work on", or_sharp ? "or `sharp` " : ""),
                     {"state one as 'claim NAME: correlated(d, z, zs, alpha, beta, eps)'"});
  }
  std::vector<std::string> names;
  for (const Claim* claim : found) names.push_back(claim->name);
  throw InputError(place,
                   fmt::format("there are several `{}` claims: {}", found.front()->correlation ? "correlated" : "sharp",
                               joined(names)),
                   {"choose one with --claim NAME"});
}

Expr read_constant(const Document& document, const std::string& text, const std::string& option) {
  const Expression value = document.expression(text, {}, option);
  if (!value.expr.is_constant()) {
    throw UsageError(
        fmt::format("{} must be a constant, but it depends on {}", option, variables_of(value.expr).front().name()));
  }
  for (const Hazard& hazard : value.hazards) {
    if (decide(hazard.possible) != false)
      throw UsageError(fmt::format("in {}, {} has no value: {}", option, hazard.term, hazard.reason));
  }
  return value.expr;
}

void Relatives::require_certifiable() const {
  if (claim_->assumptions == document_->assumptions) return;
  throw UsageError(fmt::format("a certificate needs the claim {} to stand below every `assume`", claim_->name));
}

StatedClaim Relatives::correlated(const std::string& name, const std::string& alpha, const std::string& beta) const {
  const std::vector<std::string>& own = claim_->correlation->sources;
  return state(name, "correlated", fmt::format("{}, {}, {}, {}, {}, {}", own[0], own[1], own[2], alpha, beta, own[5]));
}

StatedClaim Relatives::contracts(const std::string& name, const std::string& eta, const Rational& rate) const {
  const std::vector<std::string>& own = claim_->correlation->sources;
  return state(name, "contracts",
               fmt::format("{0}, {1}, {2}, {3}, (1 - ({4}))/(2*({3})), {5}", own[0], own[1], own[2], eta,
                           rate.to_string(), own[5]));
}

std::optional<StatedClaim> Relatives::invariant(const std::string& name, const std::string& eta) const {
  const Correlation& correlation = *claim_->correlation;
  if (!placing(correlation.point, correlation.point)) return std::nullopt;
  const std::vector<std::string>& own = correlation.sources;
  StatedClaim stated = state(name, "in_region", fmt::format("{0}, ({0}) - ({1})*({2})", own[1], eta, own[0]));
  if (claim_->assumptions == document_->assumptions) return stated;

  const Expr step = document_->expression(fmt::format("({}) - ({})*({})", own[1], eta, own[0])).expr;
  const Substitution move = *placing(correlation.point, step);
  stated.claim.conclusion = region_of(*claim_, correlation.point).substitute(move);
  for (const Hazard& hazard : claim_->hazards) {
    stated.claim.hazards.push_back(
        {hazard.possible.substitute(move) && claim_->assumptions, Formula::truth(false), hazard.term, hazard.reason});
  }
  return stated;
}

StatedClaim Relatives::state(const std::string& name, const std::string& builtin, const std::string& arguments) const {
  if (document_->arity(builtin))
    throw UsageError(fmt::format("this command needs the built-in `{}`, which the file redefines", builtin));
  const std::string statement = fmt::format("{}({})", builtin, arguments);
  Claim claim = document_->condition(statement, name);
  // Assumptions below the claim are not the claim's.
  if (!(claim.assumptions == claim_->assumptions)) {
    claim.variables = claim_->variables;
    claim.assumptions = claim_->assumptions;
    claim.hazards = claim_->hazards;
  }
  return {std::move(claim), statement};
}

}  // namespace basin
