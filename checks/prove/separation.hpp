// What shows a membership or an inclusion to be false: a vector, and a direction in which it passes the set.
#pragma once

#include <vector>

#include "checks/landscape/counterexample.hpp"

namespace basin {

/// From the proofs that a witness rests on.
[[nodiscard]] std::vector<Counterexample> separations_in(const Witness& witness);

}  // namespace basin
