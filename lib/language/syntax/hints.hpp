// What to write in place of notation from papers, LaTeX and MATLAB.
#pragma once

#include "language/source.hpp"

namespace basin {

/// Throws InputError if the text from `at` on begins with notation that is known and not read.
void refuse_foreign_notation(const SourceText& source, std::size_t at);

}  // namespace basin
