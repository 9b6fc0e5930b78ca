// A witness as people read it: the value of each variable, and of both sides of what fails there.
#pragma once

#include <string>
#include <vector>

#include "checks/common/json.hpp"
#include "checks/landscape/counterexample.hpp"
#include "kernel/decision.hpp"

namespace basin {

/// A variable at a witness. Its entries are in storage order.
struct Assignment {
  std::string name;
  Shape shape;
  /// Exact; or, if there is a far corner, the lower ends of a box that holds a witness.
  std::vector<Rational> values;
  std::vector<Rational> far_corner;
};

/// A comparison of the claim at the witness. An exact value has equal ends.
struct Sides {
  std::string left_text, symbol, right_text;
  Range left, right;
  /// Of arrays, the entry shown: "[2]".
  std::string entry;
};

/// Refers to no graph.
struct Evidence {
  /// The claim's variables, then any that a built-in introduced.
  std::vector<Assignment> variables;
  bool is_box = false;
  /// The first few comparisons that fail there.
  std::vector<Sides> sides;
  /// For the statements about functions that fail there.
  std::vector<Counterexample> counterexamples;
};

/// For a decision that has a witness. Leaves out the sides if they take more than a moment to evaluate.
[[nodiscard]] Evidence evidence_of(const Claim& claim, const Decision& decision);

/// Sets the field "witness" or "witness_box", and "sides".
void add_evidence(Json& object, const Evidence& evidence);
/// "at z = 0:  sqnorm(z1) = 1,  but eps/2 = 1/4", then `remark`. Whole lines, indented.
[[nodiscard]] std::string to_text(const Evidence& evidence, const std::string& remark = {});

}  // namespace basin
