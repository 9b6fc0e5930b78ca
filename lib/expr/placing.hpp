// Moves a point that is made of variables, and finds the conditions on it.
#pragma once

#include <optional>

#include "expr/claim.hpp"

namespace basin {

/// The substitution that turns `point` into `value`, which has its shape.
/// Nothing unless the point is a whole variable, or a list of distinct ones such as [x, y].
[[nodiscard]] std::optional<Substitution> placing(Expr point, Expr value);

/// Whether the formula has a free variable, and each is one of the point's.
[[nodiscard]] bool is_about(const Formula& formula, Expr point);

/// The conjuncts that are about the point.
[[nodiscard]] Formula parts_about(const Formula& formula, Expr point);

/// The regions of the point's variables, and the assumptions that are about them alone.
[[nodiscard]] Formula region_of(const Claim& claim, Expr point);

}  // namespace basin
