// Statements about a function, and its critical points.
#include "language/builtins.hpp"

namespace basin {

std::vector<Builtin> function_builtins() { return {}; }

}  // namespace basin
