// Statements about a whole function: on a region, or near a point.
//
// Like a comparison, each has a domain, outside which it neither holds nor fails. Whoever makes one records hazards
// for that domain.
#pragma once

#include "expr/scalar_function.hpp"

namespace basin {

/// Its domain: `region` is convex, and the function is defined on it.
/// For `convex_set`, instead: each conjunct of `region` is defined wherever those before it hold.
class RegionProperty final : public Predicate {
 public:
  enum class Type {
    convex,        ///< f - modulus/2 * sqnorm is convex
    smooth,        ///< f has a gradient, which is Lipschitz with the constant `modulus`
    quasiconvex,   ///< f is never higher between two points than at both
    pseudoconvex,  ///< wherever f(y) < f(x), the one-sided slope at x towards y is negative
    convex_set,    ///< `region` is convex; the function is ignored
  };

  RegionProperty(Type which, const ScalarFunction& of, Formula on, Expr constant)
      : type(which), function{of.parameter, of.body}, region(std::move(on)), modulus(constant) {}

  [[nodiscard]] std::string kind() const override;
  [[nodiscard]] std::vector<Expr> operands() const override;
  [[nodiscard]] std::vector<Expr> bound_variables() const override;
  [[nodiscard]] std::shared_ptr<const Predicate> with_operands(std::span<const Expr> operands) const override;

  [[nodiscard]] Formula region_at(Expr point) const { return region.substitute({{function.parameter, point}}); }

  const Type type;
  const ScalarFunction function;
  const Formula region;  ///< a condition on the function's parameter
  const Expr modulus;    ///< a scalar; 0 where it has no meaning
};

/// Its domain: the function is defined at the point.
class PointProperty final : public Predicate {
 public:
  enum class Type {
    local_min,      ///< f(z) >= f(point) for every z close enough at which f is defined
    strict_saddle,  ///< the gradient is zero and the Hessian has a negative eigenvalue
  };

  PointProperty(Type which, ScalarFunction of, Expr at) : type(which), function(std::move(of)), point(at) {}

  [[nodiscard]] std::string kind() const override;
  [[nodiscard]] std::vector<Expr> operands() const override;
  [[nodiscard]] std::vector<Expr> bound_variables() const override;
  [[nodiscard]] std::shared_ptr<const Predicate> with_operands(std::span<const Expr> operands) const override;

  const Type type;
  const ScalarFunction function;
  const Expr point;
};

/// The condition holds for some values of the variables.
class Somewhere final : public Predicate {
 public:
  Somewhere(std::vector<Expr> bound, Formula formula) : variables(std::move(bound)), condition(std::move(formula)) {}

  [[nodiscard]] std::string kind() const override;
  [[nodiscard]] std::vector<Expr> operands() const override;
  [[nodiscard]] std::vector<Expr> bound_variables() const override;
  [[nodiscard]] std::shared_ptr<const Predicate> with_operands(std::span<const Expr> operands) const override;

  const std::vector<Expr> variables;
  const Formula condition;
};

/// A null modulus stands for 0.
[[nodiscard]] Formula has_property(RegionProperty::Type type, const ScalarFunction& function, const Formula& region,
                                   Expr modulus = {});
[[nodiscard]] Formula has_property(PointProperty::Type type, const ScalarFunction& function, Expr point);

/// The parts of a conjunction; any other formula is its own only conjunct.
[[nodiscard]] std::vector<Formula> conjuncts_of(const Formula& formula);

}  // namespace basin
