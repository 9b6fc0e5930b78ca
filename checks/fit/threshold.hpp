// Brackets the value at which a family of claims turns false, with a proof at one end and a witness at the other.
//
// Floats say where to try; each end is the kernel's verdict on ordinary claims. So a bracket is true whether or not the
// family is monotone: it says that the claims hold at one value and fail at the other.
#pragma once

#include "checks/fit/estimate.hpp"

namespace basin {

struct ThresholdProblem {
  ClaimFamily family;
  /// The ends of the search, in either order: where the claims should hold, and where they may fail.
  Rational safe, risky;
  Tolerance tolerance;
  /// Where the floats start, if not at `risky`.
  std::optional<Rational> start = {};
  /// The value may change the regions, and may make claims true only in the middle. Otherwise a verdict of `undefined`
  /// or `vacuous` holds for every value, and ends the search.
  bool is_arbitrary = false;
  bool keep_cells = false;
  /// Called when an end has moved.
  std::function<void()> on_change = {};
};

struct Bracket {
  std::optional<Rational> proved, failed;
  /// At `failed`: refuted, undefined or vacuous, and why.
  std::optional<ClaimResult> failure;
  /// Its ends are within the tolerance, or the answer lies at or beyond an end of the search.
  bool is_closed = false;
  /// The values between the ends at which claims were left undecided.
  std::vector<Rational> undecided;
  /// How many values were handed to the prover.
  std::size_t trials = 0;

  /// `failed`, if a claim is refuted there.
  [[nodiscard]] std::optional<Rational> refuted() const {
    return failure && failure->verdict == Verdict::refuted ? failed : std::nullopt;
  }
};

/// Works one level of effort at a time, so that several can take turns.
class ThresholdSearch {
 public:
  explicit ThresholdSearch(ThresholdProblem problem);

  /// False once the bracket is closed, or no method has anything left to try. May throw Interrupted.
  bool advance();

  [[nodiscard]] Bracket bracket() const;
  /// Adds the decisions at both ends.
  void write(CertificateWriter& writer) const;

 private:
  /// A value that was tried. In here all values are times `sign_`, so that the safe end is the lower.
  struct Attempt {
    Rational value;
    std::shared_ptr<Trial> trial;
    int level = 0;
    bool is_exhausted = false;
  };

  [[nodiscard]] const Rational& low() const { return proved_ ? proved_->value : safe_; }
  [[nodiscard]] const Rational& high() const { return failed_ ? failed_->value : risky_; }
  [[nodiscard]] bool is_closed() const;
  [[nodiscard]] bool is_untried(const Rational& value) const;

  Verdict attempt(const Rational& value, int level);
  void settle(Attempt attempt, Verdict verdict);
  void refresh_estimate();
  [[nodiscard]] std::optional<Rational> refutation_guess(const Rational& above) const;
  [[nodiscard]] Rational target() const;
  [[nodiscard]] Rational next_guess();
  bool pursue();
  bool raise_fallback();
  void try_round_threshold();
  void scan();

  ThresholdProblem problem_;
  int sign_;
  Rational safe_, risky_;
  std::optional<Attempt> proved_, failed_;
  std::map<Rational, Attempt> open_;
  /// Why the file could not be read at the failed value, if that is how it failed.
  std::string unreadable_;

  std::optional<Estimate> estimate_;
  /// How often the floats were wrong, and how many bisections are due before they are asked again.
  int misses_ = 0, bisections_due_ = 0;
  /// Large claims start lower: their methods succeed early or not at all, and each further level takes seconds.
  int first_level_ = 3;
  int level_ = first_level_, level_of_proofs_ = 0;
  std::size_t trials_ = 0;
  bool has_scanned_ = false, is_finished_ = false;
};

/// Advances each in turn until none goes on.
void take_turns(std::vector<std::function<bool()>> tasks);

}  // namespace basin
