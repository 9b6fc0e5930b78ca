// Writes a claim as an SMT-LIB 2 problem, for a second opinion.
#pragma once

#include <string>

#include "expr/claim.hpp"

namespace basin {

/// A script that is unsat exactly when the claim is proved or vacuous: a solution is a counterexample, or a point where
/// a term may have no value. Transcendental functions take dReal's names.
/// Throws InputError for what SMT-LIB cannot say, such as a set or a critical point.
[[nodiscard]] std::string to_smtlib(const Claim& claim);

}  // namespace basin
