// The multiprecision counterparts of verified.hpp, with the same names and promises, for replay and as a fallback.
// Every bound comes from integers and MPFR, so none depends on a hardware rounding mode.
// Each function works at the greatest precision among its operands.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linalg/matrix.hpp"
#include "linalg/verified.hpp"
#include "number/big_interval.hpp"

namespace basin {

/// In these overloads, a matrix of doubles is taken as exact.
[[nodiscard]] Matrix<BigInterval> enclose_product(MatrixView<BigInterval> a, MatrixView<BigInterval> b);
[[nodiscard]] std::vector<BigInterval> enclose_product(MatrixView<BigInterval> a, std::span<const BigInterval> x);
[[nodiscard]] std::vector<BigInterval> enclose_product(MidRadView a, std::span<const BigInterval> x);

[[nodiscard]] Matrix<BigInterval> enclose_weighted_gram(MatrixView<BigInterval> a,
                                                        std::span<const BigInterval> weights);
[[nodiscard]] Matrix<BigInterval> enclose_weighted_gram(MidRadView a, std::span<const BigInterval> weights);

[[nodiscard]] bool certainly_positive_definite(MatrixView<BigInterval> a);

[[nodiscard]] BigInterval enclose_least_eigenvalue(MatrixView<BigInterval> a);
[[nodiscard]] BigInterval enclose_greatest_eigenvalue(MatrixView<BigInterval> a);
[[nodiscard]] BigInterval enclose_operator_norm(MatrixView<BigInterval> a);

[[nodiscard]] Inertia certain_inertia(MatrixView<BigInterval> a);

[[nodiscard]] std::optional<std::vector<BigInterval>> enclose_solution(MatrixView<BigInterval> a,
                                                                       std::span<const BigInterval> b);

}  // namespace basin
