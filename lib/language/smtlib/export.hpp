// Writes a claim as an SMT-LIB 2 problem, for a second opinion.
#pragma once

#include <string>

#include "expr/claim.hpp"

namespace basin {

/// A script whose solutions are the counterexamples, and the points where a term may have no value. So unsat means
/// proved or vacuous. Transcendental functions take dReal's names.
/// Throws InputError for what SMT-LIB cannot say, such as a set or a critical point.
[[nodiscard]] std::string to_smtlib(const Claim& claim);

}  // namespace basin
