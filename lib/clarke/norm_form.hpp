// Recognises the roots that are norms, and so stay Lipschitz where their argument vanishes.
#pragma once

#include <optional>
#include <vector>

#include "expr/expr.hpp"

namespace basin::clarke {

/// The l_p norm of `components`, to the power `degree`. Both p and the degree are at least 1.
struct NormForm {
  std::vector<Expr> components;
  Rational p, degree;
};

/// For a term that is a square root or a real power: of a positive combination of squares or of powers of absolute
/// values, or of a positive semidefinite quadratic.
[[nodiscard]] std::optional<NormForm> norm_form(Expr term);

/// The array `a` of a node that is written sqrt(sum(a^2)); otherwise null.
[[nodiscard]] Expr array_in_norm(Expr node);

}  // namespace basin::clarke
