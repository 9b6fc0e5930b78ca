#include "expr/placing.hpp"

#include <algorithm>
#include <numeric>

#include "expr/build.hpp"
#include "expr/function_predicates.hpp"

namespace basin {

std::optional<Substitution> placing(Expr point, Expr value) {
  if (point.op() == Op::variable) return Substitution{{point, value}};
  if (point.op() != Op::stack) return std::nullopt;
  Substitution parts;
  std::uint32_t start = 0;
  for (const Expr part : point.operands()) {
    std::vector<std::uint32_t> positions(part.size());
    std::iota(positions.begin(), positions.end(), start);
    start += positions.size();
    if (part.op() != Op::variable || !parts.emplace(part, gather(value, std::move(positions), part.shape())).second)
      return std::nullopt;
  }
  return parts;
}

bool is_about(const Formula& formula, Expr point) {
  const std::vector<Expr> variables = formula.variables();
  return !variables.empty() &&
         std::all_of(variables.begin(), variables.end(), [&](Expr variable) { return mentions(point, variable); });
}

Formula parts_about(const Formula& formula, Expr point) {
  std::vector<Formula> parts = conjuncts_of(formula);
  std::erase_if(parts, [&](const Formula& part) { return !is_about(part, point); });
  return Formula::all(std::move(parts));
}

Formula region_of(const Claim& claim, Expr point) {
  std::vector<Formula> parts;
  for (const Variable& variable : claim.variables) {
    if (mentions(point, variable.symbol)) parts.push_back(variable.constraint);
  }
  parts.push_back(parts_about(claim.assumptions, point));
  return Formula::all(std::move(parts));
}

}  // namespace basin
