// Finds weights under which chosen products of facts cancel.
#pragma once

#include <optional>
#include <vector>

#include "search/algebra/products.hpp"

namespace basin {

/// With squares of monomials only: a linear program.
[[nodiscard]] std::optional<std::vector<Summand>> find_linear_weights(const Products& products, Budget& budget);

/// With squares of polynomials: a semidefinite program, rounded to rationals. It insists on using the fact
/// `conclusion` strictly, if one is given.
[[nodiscard]] std::optional<std::vector<Summand>> find_square_weights(const Products& products,
                                                                      std::optional<std::size_t> conclusion,
                                                                      Budget& budget);

}  // namespace basin
