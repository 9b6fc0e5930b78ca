// Exact constants that have no closed form, such as a critical point.
#pragma once

#include <string>
#include <vector>

#include "expr/expr.hpp"
#include "number/big_interval.hpp"

namespace basin {

/// One definite array of real numbers. Implementations are trusted, and may cache.
class Implicit {
 public:
  virtual ~Implicit() = default;

  /// Names the definition in messages: "critical_point".
  [[nodiscard]] virtual std::string kind() const = 0;
  /// Constant expressions that, with `kind`, determine the value. Equal ones give the same node.
  [[nodiscard]] virtual std::vector<Expr> parameters() const = 0;

  /// Enclose each entry, in storage order.
  [[nodiscard]] virtual std::vector<Interval> enclose() const = 0;
  /// Narrower as `bits` grows, and established without hardware rounding modes.
  [[nodiscard]] virtual std::vector<BigInterval> enclose(int bits) const = 0;

  /// An expression in `self`, this constant's node, whose entries are all exactly zero. Null if none is known.
  [[nodiscard]] virtual Expr vanishing(Expr /*self*/) const { return {}; }
};

}  // namespace basin
