#include "expr/critical_point.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "expr/identity.hpp"
#include "expr/krawczyk.hpp"

namespace basin {
namespace {

constexpr std::size_t max_entries = 2'000;
constexpr std::size_t max_symbolic_cost = 20'000;
constexpr int guard_bits = 32;

/// The only zero of the gradient in a fixed box, so every enclosure is of the same point.
class CriticalPoint final : public Implicit {
 public:
  CriticalPoint(SecondOrder derivatives, Expr guess, IsolatedZero zero)
      : derivatives_(std::move(derivatives)), guess_(guess), zero_(std::move(zero)) {}

  [[nodiscard]] std::string kind() const override { return "critical_point"; }
  [[nodiscard]] std::vector<Expr> parameters() const override { return {derivatives_.function.body, guess_}; }
  [[nodiscard]] std::vector<Interval> enclose() const override { return zero_.enclosure; }

  [[nodiscard]] std::vector<BigInterval> enclose(int bits) const override {
    const std::lock_guard lock(mutex_);
    auto known = enclosures_.find(bits);
    if (known == enclosures_.end()) known = enclosures_.emplace(bits, refined(bits)).first;
    return known->second;
  }

  [[nodiscard]] Expr vanishing(Expr self) const override {
    return substitute(derivatives_.gradient, {{derivatives_.function.parameter, self}});
  }

 private:
  std::vector<BigInterval> refined(int bits) const {
    if (!contraction_) contraction_ = Krawczyk<BigInterval>(derivatives_, zero_.isolation, {128}).contraction();
    if (!contraction_) throw std::logic_error("multiprecision does not confirm a critical point");
    Krawczyk<BigInterval> krawczyk(derivatives_, zero_.isolation, {bits + guard_bits});
    std::vector<BigInterval> enclosure = krawczyk.enclose_zero(*contraction_);
    for (BigInterval& entry : enclosure) entry = entry.with_bits(bits);
    return enclosure;
  }

  SecondOrder derivatives_;
  Expr guess_;
  IsolatedZero zero_;
  mutable std::mutex mutex_;
  mutable std::optional<BigInterval> contraction_;
  mutable std::map<int, std::vector<BigInterval>> enclosures_;
};

/// A number inside the isolating box that is far too short to be so close to the zero by chance.
std::optional<Rational> short_entry(const IsolatedZero& zero, std::size_t i) {
  const Rational middle = Rational::from_double(zero.isolation.centre[i]);
  const Rational radius = Rational::from_double(zero.isolation.radii[i]);
  const Rational fraction = simplest_between(middle - radius, middle + radius);
  const Rational decimal = shortest_decimal_between(middle - radius, middle + radius);
  if (fraction.is_zero() || square(fraction.denominator()) * radius < Rational(1, 100)) return fraction;
  const Rational far = 50 * radius;
  if (decimal == shortest_decimal_between(middle - far, middle + far)) return decimal;
  return std::nullopt;
}

bool vanishes_exactly(Expr constant) {
  if (const auto values = exact_values(constant)) {
    return std::all_of(values->begin(), values->end(), [](const Rational& value) { return value.is_zero(); });
  }
  const std::vector<Expr>& terms = entries(constant);
  return std::all_of(terms.begin(), terms.end(), [](Expr term) { return is_identically_zero(term); });
}

/// The box has one zero only, so a zero found in it is that one.
Expr rational_zero(const SecondOrder& derivatives, const IsolatedZero& zero) {
  std::vector<Rational> values;
  for (std::size_t i = 0; i < zero.enclosure.size(); ++i) {
    const std::optional<Rational> value = short_entry(zero, i);
    if (!value) return {};
    values.push_back(*value);
  }
  const Expr parameter = derivatives.function.parameter;
  Graph& graph = parameter.graph();
  const Expr point =
      parameter.shape().is_scalar() ? graph.constant(values.front()) : graph.data(Block(values), parameter.shape());
  const Expr gradient = substitute(derivatives.gradient, {{parameter, point}});
  if (scalar_cost({&derivatives.gradient, 1}) > max_symbolic_cost && !exact_values(gradient)) return {};
  return vanishes_exactly(gradient) ? point : Expr();
}

/// Equal functions give the same node, whatever their parameters are called.
Expr standard_parameter(const ScalarFunction& function) {
  return function.parameter.graph().variable("critical#", function.parameter.shape());
}

ScalarFunction with_standard_parameter(const ScalarFunction& function) {
  for (const Expr variable : variables_of(function.body)) {
    if (variable == function.parameter) continue;
    throw NoCriticalPoint("the function depends on the variable '" + variable.name() +
                          "', so it has no one critical point");
  }
  const Expr parameter = standard_parameter(function);
  const Substitution renaming = {{function.parameter, parameter}};
  ScalarFunction result{parameter, function(parameter), function.undefined.substitute(renaming)};
  for (const Expr variable : result.undefined.variables()) {
    if (variable == parameter) continue;
    throw NoCriticalPoint("where the function is defined depends on the variable '" + variable.name() + "'");
  }
  return result;
}

}  // namespace

bool is_critical_point_of(const ScalarFunction& function, Expr point) {
  return point.op() == Op::implicit && dynamic_cast<const CriticalPoint*>(&point.implicit()) != nullptr &&
         point.implicit().parameters().front() == function(standard_parameter(function));
}

Expr critical_point(const ScalarFunction& function, Expr guess) {
  if (!guess.is_constant()) throw NoCriticalPoint("the guess must not mention a variable");
  if (guess.size() == 0 || guess.size() > max_entries) {
    throw NoCriticalPoint("the guess must have from 1 to " + std::to_string(max_entries) + " entries");
  }
  SecondOrder derivatives(with_standard_parameter(function));
  std::optional<NewtonLimit> limit = follow_newton(derivatives, Evaluator<double>()(guess));
  if (!limit) {
    throw NoCriticalPoint(
        "Newton's method does not settle from this guess, or meets a singular Hessian; "
        "try a closer guess, and fix any symmetry of the function");
  }
  std::optional<IsolatedZero> zero = isolate(derivatives, std::move(*limit));
  if (!zero) {
    throw NoCriticalPoint(
        "Newton's method settles, but no isolated critical point can be proved there: "
        "the Hessian is singular or nearly so, or the function is not twice differentiable");
  }
  if (const Expr exact = rational_zero(derivatives, *zero)) return exact;
  return guess.graph().implicit(std::make_shared<CriticalPoint>(std::move(derivatives), guess, std::move(*zero)),
                                guess.shape());
}

}  // namespace basin
