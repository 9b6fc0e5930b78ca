// Some claims that are decided together: those of a file, at one value of a constant.
#pragma once

#include "checks/prove/prove.hpp"
#include "checks/prove/theorem.hpp"

namespace basin {

class CertificateWriter;

struct Instance {
  /// Owns the claims' graph.
  std::shared_ptr<const Document> document;
  std::vector<StatedClaim> claims;
  /// What the document was read with, beyond the user's options.
  Overrides overrides = {};
};

/// A point of one of an instance's claims, in the order of `all_coordinates`.
struct Hint {
  std::size_t claim = 0;
  std::vector<double> point;
};

/// Its solutions satisfy the premises of the claim and fail `conclusion`.
[[nodiscard]] Goal violation_goal(const Claim& claim, const Formula& conclusion);

class Trial {
 public:
  Trial(Instance instance, bool keep_cells);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  void suggest(const Hint& hint);
  /// Works until the levels up to this one are done, or the verdict is known. May throw Interrupted.
  Verdict advance_to(int level);

  /// `proved` if all claims are; otherwise that of the first one to fail.
  [[nodiscard]] Verdict verdict() const;
  /// Undecided, and more effort might change that.
  [[nodiscard]] bool is_open() const;
  /// Whether a claim is left to the methods on whole arrays.
  [[nodiscard]] bool is_large() const;
  /// The last level that was worked at.
  [[nodiscard]] int level() const;
  /// The witness, if there is one.
  [[nodiscard]] std::optional<Hint> hint() const;
  /// Of the claim that gives the verdict. `stopped` is as for `result_of`.
  [[nodiscard]] ClaimResult result(const std::string& stopped = {}) const;
  /// Adds the decisions that give the verdict.
  void write(CertificateWriter& writer) const;

 private:
  [[nodiscard]] std::size_t deciding_claim() const;

  Instance instance_;
  std::vector<std::shared_ptr<ClaimSearch>> searches_;
  std::vector<bool> goes_on_;
  double seconds_ = 0;
  mutable std::optional<ClaimResult> result_;
};

}  // namespace basin
