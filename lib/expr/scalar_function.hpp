// A real function of one array, as a value that predicates and implicit constants can hold.
#pragma once

#include "expr/formula.hpp"

namespace basin {

struct ScalarFunction {
  Expr parameter;  ///< a whole variable, which must occur nowhere else as a free variable
  Expr body;       ///< a scalar; its other variables are held fixed
  /// Holds wherever the function, as the user wrote it, has no value. Simplification may have hidden that in `body`.
  Formula undefined = Formula::truth(false);

  [[nodiscard]] Expr operator()(Expr argument) const { return substitute(body, {{parameter, argument}}); }
};

}  // namespace basin
