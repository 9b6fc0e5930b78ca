// Decides one claim: first that every term has a value, then the claim itself.
#pragma once

#include <string>
#include <vector>

#include "kernel/decision.hpp"
#include "search/solver.hpp"

namespace basin {

/// Works one level of effort at a time, so that the claims of a file can take turns. The claim must outlive it.
class ClaimSearch {
 public:
  explicit ClaimSearch(const Claim& claim, SolverOptions options = {});

  /// Works at the next level. False once the claim is decided, or no method has anything left to try.
  /// After Interrupted, `decision` and the rest still tell what is known, and the search can go on.
  bool advance();
  /// Advances until that returns false, or `max_level` is done.
  const Decision& finish(int max_level = 40);

  /// A point to try first, such as the counterexample to a similar claim.
  void suggest(Point point) { suggestions_.push_back(std::move(point)); }

  [[nodiscard]] const Decision& decision() const { return decision_; }
  [[nodiscard]] int level() const { return effort_.level; }
  [[nodiscard]] const Progress& progress() const { return solver_.progress(); }
  /// While undecided: the first hazard that is not ruled out.
  [[nodiscard]] const Hazard* open_hazard() const;

 private:
  // Each of the first three tells whether more effort might help.
  bool attempt_hazards();
  bool attempt_conclusion();
  bool refute_at(const Witness& violation);
  void attempt_vacuity();
  void settle(Verdict verdict, const Proof& last);

  const Claim* claim_;
  Solver solver_;
  Effort effort_;
  Decision decision_;
  std::vector<Goal> goals_;
  std::vector<std::optional<Proof>> hazard_proofs_;
  std::vector<Point> suggestions_;
};

/// The names of the rules that a decision rests on, each once, outermost first.
[[nodiscard]] std::vector<std::string> rules_used(const Decision& decision);

}  // namespace basin
