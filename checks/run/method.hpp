// One step of a run, and all that is checked there, as expressions in the state and the step number.
#pragma once

#include "checks/run/run.hpp"
#include "language/document.hpp"

namespace basin {

/// What is asked of a step. Each check holds where its number is nonnegative.
struct StepTerms {
  Expr distance2, slack, one_step;
};

struct Method {
  const Claim* claim = nullptr;
  std::string description;
  /// Those that the claim lacks are 0.
  Expr optimum, alpha, beta, eps, gamma;

  /// The two variables. The state is the iterate, followed by any memory.
  Expr state, step;
  /// Null for a log.
  Expr start;
  Expr point, direction, eta, next_point, next_state;
  /// 1 - 2*alpha*eta, and 2*eta*eps.
  Expr rate, allowance;
  StepTerms terms;

  /// The direction is the claim's, and not one that is read off the steps.
  bool follows_claim = false;
  /// Every iterate after the first satisfies `inside`.
  bool is_projected = false;
  /// The regions of the point's variables; the assumptions about them alone; the rest of the claim's premises.
  Formula inside, assumed, other_premises;
  /// Holds wherever a term of `assumed` has no value. Simplification may have hidden that, as in z/z > 0.
  Formula assumed_in_doubt;
  /// Where this holds, the claim's inequality implies the one-step bound.
  Formula implies_one_step;
  std::vector<Hazard> hazards;

  /// The terms for a step along `along` that takes z - zs from `offset` to `next_offset`.
  [[nodiscard]] StepTerms terms_of(Expr offset, Expr along, Expr next_offset) const;
  /// Every expression whose value the checks read.
  [[nodiscard]] std::vector<Expr> outputs() const;
};

// Both throw InputError or UsageError. The document and the claim must outlive the result.

/// The method that the options describe.
[[nodiscard]] Method method_of(const Document& document, const Claim& claim, const RunOptions& options);
/// The state is a row of the log, followed by the next row.
[[nodiscard]] Method logged_method(const Document& document, const Claim& claim, const RunOptions& options);

}  // namespace basin
