// What shows a statement about a function to be false: two points, a direction or a curve.
#pragma once

#include <string>
#include <vector>

#include "checks/common/json.hpp"
#include "kernel/proof.hpp"

namespace basin {

struct Counterexample {
  Json json;
  std::string text;
};

/// From the proofs that a witness rests on.
[[nodiscard]] std::vector<Counterexample> counterexamples_in(const Witness& witness);

}  // namespace basin
