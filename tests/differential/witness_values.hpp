// Turns the prover's witness into values for the oracle.
#pragma once

#include "differential/oracle/oracle.hpp"
#include "kernel/proof.hpp"

namespace basin {

/// Adds the points that refute a statement about a function: `from` and `to`, or a tiny `move` downhill.
inline void add_counterexample(std::span<const Proof> proofs, oracle::Values& values) {
  for (const Proof& proof : proofs) {
    const Step& step = proof.step();
    if (step.rule() == "cases") add_counterexample(proof.premises(), values);
    const auto vector = [](std::span<const Rational> numbers, oracle::Number factor) {
      return oracle::build({static_cast<int>(numbers.size())},
                           [&](const oracle::Axes& at) { return factor * oracle::Real(numbers[at[0]]); });
    };
    if (step.rule() == "segment") {
      const oracle::Dual unit = step.numbers("pi").empty() ? oracle::Real(1) : BigInterval::pi(oracle::Real::bits);
      for (const char* end : {"from", "to"}) values[end] = vector(step.numbers(end), unit);
    }
    const auto along = [](const Rational& power) {
      return oracle::Real(ldexp(1, -100 * static_cast<int>(*power.to_integer())));
    };
    if (step.rule() == "downhill") values["move"] = vector(step.numbers("direction"), along(1));
    if (step.rule() != "descent_curve") continue;
    const auto powers = step.numbers("exponents"), moves = step.numbers("moves");
    const std::size_t size = moves.size() / powers.size();
    for (std::size_t i = 0; i < powers.size(); ++i)
      values["move"] = each(values["move"], vector(moves.subspan(i * size, size), along(powers[i])), std::plus());
  }
}

/// A box gives enclosures.
inline oracle::Values values_of(const Witness& witness) {
  oracle::Values values;
  for (const auto& [coordinate, near] : witness.point()) {
    const bool is_entry = coordinate.op() == Op::entry;
    const Expr variable = is_entry ? coordinate.operand() : coordinate;
    const auto extents = variable.shape().extents();
    oracle::Array& array = values[variable.name()];
    array.shape.assign(extents.begin(), extents.end());
    array.entries.resize(variable.size());
    const Rational far = witness.far_corner().empty() ? near : witness.far_corner().at(coordinate);
    array.entries[is_entry ? coordinate.index() : 0] =
        near == far ? oracle::Real(near) : BigInterval::enclosing(min(near, far), max(near, far), oracle::Real::bits);
  }
  add_counterexample(witness.premises(), values);
  return values;
}

}  // namespace basin
