// What an attempt on a goal came to.
#pragma once

#include <optional>
#include <string>

#include "kernel/proof.hpp"

namespace basin {

/// With neither a proof nor a witness, the goal is still open.
struct Outcome {
  std::optional<Proof> proof;
  std::optional<Witness> witness;
  /// More effort might help.
  bool unfinished = false;
  /// Set by an unfinished method that expects to succeed: the later ones then work this many levels lower.
  int lead = 0;

  Outcome() = default;
  Outcome(Proof found) : proof(std::move(found)) {}
  Outcome(Witness found) : witness(std::move(found)) {}

  /// The method does not apply or has done all that it can, so it is not tried on this goal again.
  [[nodiscard]] static Outcome exhausted() { return {}; }
  [[nodiscard]] static Outcome needs_effort(bool might_help = true) {
    Outcome outcome;
    outcome.unfinished = might_help;
    return outcome;
  }

  [[nodiscard]] bool decided() const { return proof || witness; }
};

/// How much work an attempt may do. Work is counted, never timed, so results do not depend on the machine or on the
/// number of threads. The solver tries every method at level 0, then every unfinished one at level 1, and so on.
struct Effort {
  int level = 0;

  /// In simple scalar operations, about a nanosecond each: 1 ms at level 0, and four times more at each level.
  [[nodiscard]] double operations() const { return 1e6 * static_cast<double>(1LL << (2 * std::min(level, 20))); }
};

}  // namespace basin
