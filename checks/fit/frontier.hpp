// The pairs (alpha, beta) for which a direction is correlated, and the pair with the best guaranteed rate.
#pragma once

#include "checks/fit/study.hpp"

namespace basin {

struct FrontierOptions : CertifyingOptions {
  /// How many evenly spaced values of beta, from 0.
  std::size_t points = 8;
  /// Relative.
  Rational tolerance{1, 100};
};

struct FrontierPoint {
  Rational beta;
  /// Around the largest alpha.
  Bracket alpha;
};

/// The correlated pairs form a convex set, so the segments between proved pairs are proved too.
struct FrontierResult {
  std::string claim;
  /// By rising beta.
  std::vector<FrontierPoint> points;
  /// Around the largest beta, at alpha = 0.
  Bracket last_beta;

  /// The proved pair with the least rate 1 - 2*alpha*eta, at the longest step that the theorem covers.
  struct Best {
    Rational alpha, beta, eta, rate;
  };
  std::optional<Best> best;
  bool is_complete = false;
  std::string stopped;
  double seconds = 0;
};

/// For the file's `correlated` claim, with its own eps. Throws InputError or UsageError.
[[nodiscard]] FrontierResult frontier(const Source& source, const FrontierOptions& options = {});

[[nodiscard]] Json to_json(const FrontierResult& result);
[[nodiscard]] std::string to_text(const FrontierResult& result);
[[nodiscard]] Status status_of(const FrontierResult& result);

/// The largest beta at which the direction is correlated with alpha = 0, times `factor`.
[[nodiscard]] ThresholdProblem largest_beta(const Study& study, const Relatives& relatives, const std::string& name,
                                            int factor, const Tolerance& tolerance);

}  // namespace basin
