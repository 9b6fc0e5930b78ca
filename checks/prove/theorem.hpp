// The claim that the commands about steps start from, and its relatives with other constants.
#pragma once

#include "checks/common/session.hpp"
#include "kernel/goal.hpp"

namespace basin {

/// A claim, with the text that a certificate needs to state it again. The text is empty for one of the file's own.
struct StatedClaim {
  Claim claim;
  std::string statement;
  /// A value of its one variable at which it may hold with equality; null if none is known.
  Expr optimum = {};
};

/// As the file states it.
[[nodiscard]] StatedClaim as_stated(const Claim& claim);

/// The one selected claim that is exactly `correlated(...)`; with `or_sharp`, failing that, `sharp(...)`.
/// Throws InputError if there is none, or several.
[[nodiscard]] const Claim& step_claim(const Session& session, const Document& document, bool or_sharp = false);

/// Reads an option's value. Throws InputError, or UsageError if it mentions a variable or has no value.
[[nodiscard]] Expr read_constant(const Document& document, const std::string& text, const std::string& option);

/// Exact if the constant is rational.
[[nodiscard]] Range range_of(Expr constant);

/// Claims on the region of a `correlated` claim, about its direction. Arguments are text in the claim language.
class Relatives {
 public:
  /// Both must outlive it.
  Relatives(const Document& document, const Claim& claim);

  /// Throws UsageError if a certificate could not state them.
  void require_certifiable() const;

  [[nodiscard]] StatedClaim correlated(const std::string& name, const std::string& alpha,
                                       const std::string& beta) const;
  /// sqnorm(z+ - zs) <= rate * sqnorm(z - zs) + 2*eta*eps, for a positive eta.
  [[nodiscard]] StatedClaim contracts(const std::string& name, const std::string& eta, const Rational& rate) const;
  /// A step stays in the region. Nothing unless the point is made of variables.
  [[nodiscard]] std::optional<StatedClaim> invariant(const std::string& name, const std::string& eta) const;
  /// `invariant` leaves out the premises that tie the point to other variables. Each of these claims says that they
  /// hold after a step, with some choice of those variables. None if there is no such premise. Needs an `invariant`.
  [[nodiscard]] std::vector<StatedClaim> ties_kept(Expr eta) const;
  /// The optimum that belongs to z+ is no farther from it than that of z. Needs an `invariant`.
  [[nodiscard]] StatedClaim optimum_kept(Expr eta) const;

 private:
  [[nodiscard]] Substitution step_of(Expr eta) const;
  /// A claim on the region, whose conclusion has terms of the claim with `move` applied.
  [[nodiscard]] StatedClaim after(const Substitution& move, Formula conclusion) const;
  [[nodiscard]] StatedClaim state(const std::string& name, const std::string& builtin,
                                  const std::string& arguments) const;

  const Document* document_;
  const Claim* claim_;
  /// Of the claim's six arguments.
  std::vector<std::string> texts_;
  /// Empty if the claim's own texts mean the same at the end of the file. Otherwise these give `texts_` their meaning.
  Bindings bindings_;
};

}  // namespace basin
