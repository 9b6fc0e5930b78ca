// Reads an SMT-LIB 2 script.
#pragma once

#include "language/meaning/elaborator.hpp"

namespace basin::smtlib {

/// The claim that the assertions have no solution. Its variables are added to the elaborator's scope.
[[nodiscard]] Claim read_script(Elaborator& elaborator, const SourceText& source);

}  // namespace basin::smtlib
