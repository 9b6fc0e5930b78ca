// Built-ins that make data: by seeded draws, or by floating-point work whose result is then taken as exact.
#pragma once

#include "language/builtins/builtins.hpp"

namespace basin {

[[nodiscard]] std::vector<Builtin> random_builtins();
[[nodiscard]] std::vector<Builtin> rounded_builtins();

/// The shape that the arguments from `first` on give, one by one or as a list.
[[nodiscard]] Shape shape_from(const Call& call, std::size_t first);
/// Close to the entries of a constant. Throws InputError unless all are defined and finite.
[[nodiscard]] std::vector<double> approximate_entries(const Operand& constant);
/// The block as a constant. It enters the fingerprint, as loaded data does.
[[nodiscard]] Expr made_data(const Call& call, Block block, const Shape& shape);

}  // namespace basin
