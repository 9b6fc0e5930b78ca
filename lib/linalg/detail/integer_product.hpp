// A matrix of doubles times a multiprecision vector, summed exactly in integers.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linalg/matrix.hpp"
#include "number/big_interval.hpp"

namespace basin::detail {

/// Encloses A x, about as tightly as interval arithmetic at `bits` does. Nothing if an entry of x is unbounded or
/// undefined, or if the entries differ too much in size to share a grid. A row that is not finite is undefined.
[[nodiscard]] std::optional<std::vector<BigInterval>> integer_product(MatrixView<double> a,
                                                                      std::span<const BigInterval> x, int bits);

}  // namespace basin::detail
