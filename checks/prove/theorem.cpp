#include "checks/prove/theorem.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checks/common/text.hpp"
#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/function_predicates.hpp"
#include "expr/placing.hpp"
#include "language/domain.hpp"

namespace basin {
namespace {

bool involves(const Formula& formula, Expr point) {
  return std::ranges::any_of(formula.variables(), [&](Expr variable) { return mentions(point, variable); });
}

/// The premises that are not about the point alone. A set is never empty, so one that nothing else reads is left out.
Formula other_premises(const Claim& claim, Expr point, Expr optimum) {
  std::vector<Formula> parts = conjuncts_of(claim.assumptions);
  std::erase_if(parts, [&](const Formula& part) { return is_about(part, point); });
  for (auto variable = claim.variables.rbegin(); variable != claim.variables.rend(); ++variable) {
    const Expr symbol = variable->symbol;
    const bool is_read = mentions(optimum, symbol) || involves(Formula::all(parts) && region_of(claim, point), symbol);
    if (!mentions(point, symbol) && (is_read || variable->region != Variable::Region::set))
      parts.push_back(variable->constraint);
  }
  return Formula::all(std::move(parts));
}

/// A guess at a value that the premises allow: g(z) where they have `symbol - g(z)`, and otherwise 0.
Expr balancing(Expr symbol, const Formula& premises, Expr point) {
  const Expr zero = broadcast_to(symbol.graph().constant(0), symbol.shape());
  for (const Expr node : postorder(premises.expressions())) {
    if (node.shape() != symbol.shape() || !mentions(node, symbol)) continue;
    const Expr rest = substitute(node, {{symbol, zero}});
    if (rest.is_constant() || !is_about(is_zero(rest), point)) continue;
    if (node == rest - symbol) return rest;
    if (node == rest + symbol) return -rest;
  }
  return zero;
}

}  // namespace

StatedClaim as_stated(const Claim& claim) {
  return {claim, "",
          claim.correlation ? claim.correlation->optimum
          : claim.sharpness ? claim.sharpness->optimum
                            : Expr()};
}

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

Range range_of(Expr constant) {
  if (const auto exact = exact_value(constant)) return {exact, exact};
  const BigInterval value = enclose(constant);
  return {value.exact_lower(), value.exact_upper()};
}

// The texts may be a `def`'s own arguments, and assumptions or variables that restrict the region may follow the claim.
Relatives::Relatives(const Document& document, const Claim& claim)
    : document_(&document), claim_(&claim), texts_(claim.correlation->sources) {
  const Correlation& given = *claim.correlation;
  try {
    const Claim again = state("again", "correlated", joined(texts_)).claim;
    const Correlation& read = *again.correlation;
    if (again.assumptions == claim.assumptions && again.regions() == claim.regions() &&
        read.direction == given.direction && read.point == given.point && read.optimum == given.optimum &&
        read.eps == given.eps)
      return;
  } catch (const InputError&) {
  }
  texts_ = {"its_direction", "its_point", "its_optimum", "", "", "its_eps"};
  bindings_ = {
      {texts_[0], given.direction}, {texts_[1], given.point}, {texts_[2], given.optimum}, {texts_[5], given.eps}};
}

void Relatives::require_certifiable() const {
  if (bindings_.empty()) return;
  throw UsageError(fmt::format(
      "a certificate needs the claim {} to call `correlated` itself, below every `assume` and `var`", claim_->name));
}

StatedClaim Relatives::correlated(const std::string& name, const std::string& alpha, const std::string& beta) const {
  return state(name, "correlated",
               fmt::format("{}, {}, {}, {}, {}, {}", texts_[0], texts_[1], texts_[2], alpha, beta, texts_[5]));
}

StatedClaim Relatives::contracts(const std::string& name, const std::string& eta, const Rational& rate) const {
  return state(name, "contracts",
               fmt::format("{0}, {1}, {2}, {3}, (1 - ({4}))/(2*({3})), {5}", texts_[0], texts_[1], texts_[2], eta,
                           rate.to_string(), texts_[5]));
}

std::optional<StatedClaim> Relatives::invariant(const std::string& name, const std::string& eta) const {
  const Correlation& correlation = *claim_->correlation;
  if (!placing(correlation.point, correlation.point)) return std::nullopt;
  StatedClaim stated = state(name, "in_region", fmt::format("{0}, ({0}) - ({1})*({2})", texts_[1], eta, texts_[0]));
  if (bindings_.empty()) return stated;

  const Substitution move = step_of(document_->expression(eta).expr);
  stated.claim.conclusion = region_of(*claim_, correlation.point).substitute(move);
  for (const Hazard& hazard : claim_->assumptions.is_true() ? std::vector<Hazard>() : claim_->hazards) {
    // The conclusion does not test assumptions about other variables, so they guard nothing in it.
    const Formula own = parts_about(hazard.possible, correlation.point);
    const Formula possible = own.is_true() ? hazard.possible : hazard.possible || own;
    stated.claim.hazards.push_back(
        {possible.substitute(move) && claim_->assumptions, Formula::truth(false), hazard.term, hazard.reason});
  }
  return stated;
}

// Any values serve, since each choice is proved. Variables that fix the optimum or the point's region keep theirs.
std::vector<StatedClaim> Relatives::ties_kept(Expr eta) const {
  const Correlation& given = *claim_->correlation;
  const Formula premises = other_premises(*claim_, given.point, given.optimum);
  if (!involves(premises, given.point)) return {};
  const Substitution step = step_of(eta);
  Substitution zeroed = step, balanced = step;
  for (const Variable& variable : claim_->variables) {
    const Expr symbol = variable.symbol;
    if (step.contains(symbol) || mentions(given.optimum, symbol) || involves(region_of(*claim_, given.point), symbol))
      continue;
    zeroed.emplace(symbol, broadcast_to(symbol.graph().constant(0), symbol.shape()));
    balanced.emplace(symbol, substitute(balancing(symbol, premises, given.point), step));
  }
  std::vector<StatedClaim> claims;
  for (const Substitution& move : {balanced, zeroed, step}) claims.push_back(after(move, premises.substitute(move)));
  return claims;
}

StatedClaim Relatives::optimum_kept(Expr eta) const {
  const Correlation& given = *claim_->correlation;
  const Substitution step = step_of(eta);
  const Expr next = substitute(given.point, step);
  return after(step, is_nonnegative(sqnorm(next - given.optimum) - sqnorm(next - substitute(given.optimum, step))));
}

Substitution Relatives::step_of(Expr eta) const {
  const Correlation& given = *claim_->correlation;
  return *placing(given.point, given.point - eta * given.direction);
}

StatedClaim Relatives::after(const Substitution& move, Formula conclusion) const {
  Claim claim = *claim_;
  claim.conclusion = std::move(conclusion);
  claim.comparisons.clear();
  claim.correlation.reset();
  for (const Hazard& hazard : claim_->hazards) {
    claim.hazards.push_back(
        {hazard.possible.substitute(move) && claim_->assumptions, Formula::truth(false), hazard.term, hazard.reason});
  }
  return {std::move(claim), ""};
}

StatedClaim Relatives::state(const std::string& name, const std::string& builtin, const std::string& arguments) const {
  if (document_->arity(builtin))
    throw UsageError(fmt::format("this command needs the built-in `{}`, which the file redefines", builtin));
  const std::string statement = fmt::format("{}({})", builtin, arguments);
  Claim claim = document_->condition(statement, name, bindings_);
  if (!bindings_.empty()) {
    claim.variables = claim_->variables;
    claim.assumptions = claim_->assumptions;
    claim.hazards = claim_->hazards;
  }
  return {std::move(claim), statement, claim_->correlation->optimum};
}

}  // namespace basin
