// For a `correlated` claim: which steps the theorem covers, which are truly safe, and how far apart the two are.
#pragma once

#include "checks/fit/study.hpp"

namespace basin {

struct AuditOptions : CertifyingOptions {
  /// A positive constant in the claim language; empty for none.
  std::string eta;
  /// The factor by which sqnorm(z - zs) is to shrink, above its floor.
  Rational accuracy{1, 1'000'000};
  /// Relative, for the true step and the true rates.
  Rational tolerance{1, 100};
  /// For how many steps, up to a little past the largest stable one, to enclose the true rate as well.
  std::size_t curve_points = 0;
};

struct Hypothesis {
  std::string statement;
  Verdict verdict = Verdict::undecided;
};

/// The least r with sqnorm(z+ - zs) <= r * sqnorm(z - zs) + 2*eta*eps on the region.
struct RatePoint {
  Rational eta;
  Range rate;
};

struct StepAudit {
  Range eta;
  /// Those of the iterated theorem, invariance last.
  std::vector<Hypothesis> hypotheses;
  /// The hypotheses on the claim and its constants are proved; and all the others too.
  bool is_covered = false, is_guaranteed = false;

  /// 1 - 2*alpha*eta, and the true rate as in RatePoint.
  Range theorem_rate, rate;
  /// That reach the accuracy, by each of the two rates. Present only if the iterates are proved to stay in the region.
  std::optional<Rational> theorem_steps, true_steps;

  /// "A step stays in the region", and "no step ends farther from zs than eps allows". A witness is a starting point.
  ClaimResult invariant, stable;
};

struct AuditResult {
  ClaimResult claim;
  Range alpha, beta;
  /// eps/alpha, if eps is a constant and alpha is positive.
  std::optional<Range> floor;
  /// min(2*beta, 1/(2*alpha)), rounded down if it is irrational. Absent unless the claim is proved with such constants.
  std::optional<Rational> theorem_eta;
  /// Holds the largest step with sqnorm(z+ - zs) <= sqnorm(z - zs) + 2*eta*eps on the region.
  Range stable_eta;
  /// A starting point from which the step at the upper end of that range is unsafe.
  std::optional<Evidence> unstable;

  Rational accuracy;
  std::optional<StepAudit> step;
  std::vector<RatePoint> curve;

  /// Every enclosure is within the tolerance, or reaches the end of the search at 1e12.
  bool is_complete = false;
  std::string stopped;
  double seconds = 0;
};

/// Throws InputError or UsageError.
[[nodiscard]] AuditResult audit(const Source& source, const AuditOptions& options = {});

[[nodiscard]] Json to_json(const AuditResult& result);
[[nodiscard]] std::string to_text(const AuditResult& result);
[[nodiscard]] Status status_of(const AuditResult& result);

}  // namespace basin
