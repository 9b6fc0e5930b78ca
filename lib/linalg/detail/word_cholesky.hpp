// A test of definiteness for multiprecision intervals that runs on machine integers.
#pragma once

#include "linalg/matrix.hpp"
#include "number/big_interval.hpp"

namespace basin::detail {

/// True only if x' M x > 0 for every member M and x != 0. The matrix must be square, defined and finite.
/// It resolves about 50 bits, whatever the precision of the entries.
[[nodiscard]] bool is_definite_in_words(MatrixView<BigInterval> a);

}  // namespace basin::detail
