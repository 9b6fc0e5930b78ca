// The fields and the algebra that the rules for a point share with each other and with the search.
#pragma once

#include "clarke/local_model.hpp"
#include "kernel/rules/functions/focus.hpp"
#include "kernel/rules/functions/power_series.hpp"

namespace basin::function_rules {

/// The field "radius", which must be positive.
[[nodiscard]] const Rational& radius_of(const Step& step);
/// Each entry of z is within that radius of the centre's.
[[nodiscard]] Formula within_radius(Expr z, Expr centre, const Step& step);

/// The fields "exponents" and "moves": for each monomial, an exponent per unknown and a vector of `size` entries.
[[nodiscard]] PolynomialMap map_of(const Step& step, std::size_t unknowns, std::size_t size);
void set_map(Step& step, const PolynomialMap& map, std::size_t unknowns);

/// The arguments of all the kinks of a model, in order, with their slopes.
struct Switch {
  std::size_t kink;
  Expr term;  ///< with the symbols of the kinks at 0
  clarke::Vector gradient;
  clarke::SparseVector in_kinks;
};
[[nodiscard]] std::vector<Switch> switches_of(const clarke::LocalModel& model);

/// F + sum of multiplier * T + penalty * T^2 over the switches, with the symbols of the kinks at 0.
[[nodiscard]] Expr lagrangian(const clarke::LocalModel& model, std::span<const Switch> switches,
                              const clarke::Vector& multipliers, const Rational& penalty);

}  // namespace basin::function_rules
