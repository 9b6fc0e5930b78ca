// Verdicts on claims, each backed by the proofs or the witness that it needs.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "expr/claim.hpp"
#include "kernel/proof.hpp"

namespace basin {

enum class Verdict { proved, refuted, undefined, vacuous, undecided };

[[nodiscard]] std::string_view name_of(Verdict verdict);

/// The goals that must have no solution for `proved` or `vacuous`: one for each hazard, then the claim's own.
[[nodiscard]] std::vector<Goal> obligations(const Claim& claim, Verdict verdict);
/// A solution refutes the claim: it meets no hazard, satisfies the assumptions, and fails the conclusion.
[[nodiscard]] Goal refutation_goal(const Claim& claim);
/// At a solution, a term of the claim has no value.
[[nodiscard]] Goal undefinedness_goal(const Claim& claim, std::size_t hazard);

/// The default is undecided. The other constructors throw Rejected unless the evidence is for the right goals.
class Decision {
 public:
  Decision() = default;
  /// `proved` or `vacuous`, from a proof of each obligation.
  Decision(const Claim& claim, Verdict verdict, std::vector<Proof> proofs);
  /// `refuted`; or `undefined`, if a hazard is named.
  Decision(const Claim& claim, Witness witness, std::optional<std::size_t> hazard = {});

  [[nodiscard]] Verdict verdict() const { return verdict_; }
  [[nodiscard]] std::span<const Proof> proofs() const { return proofs_; }
  [[nodiscard]] const std::optional<Witness>& witness() const { return witness_; }
  [[nodiscard]] std::optional<std::size_t> hazard() const { return hazard_; }

 private:
  Verdict verdict_ = Verdict::undecided;
  std::vector<Proof> proofs_;
  std::optional<Witness> witness_;
  std::optional<std::size_t> hazard_;
};

}  // namespace basin
