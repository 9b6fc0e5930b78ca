// The Clarke subdifferential at a constant point.
#pragma once

#include "clarke/local_model.hpp"
#include "clarke/set_bounds.hpp"

namespace basin::clarke {

/// Exact for regular functions, for independent kinks, and when every piece is listed and either reached or ruled out.
/// Throws TooLarge unless the function is shown to be Lipschitz near the point.
[[nodiscard]] SetBounds subdifferential(const ScalarFunction& function, Expr point,
                                        std::size_t max_pieces = few_pieces);
[[nodiscard]] SetBounds subdifferential(LocalModel model, std::size_t max_pieces = few_pieces);

}  // namespace basin::clarke
