#include "expr/critical_point.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "expr/build.hpp"
#include "expr/identity.hpp"
#include "expr/krawczyk.hpp"

namespace basin {
namespace {

constexpr std::size_t max_entries = 2'000, max_patterned_entries = 12;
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

/// The zero as short numbers and as signed copies of the entries of `unknowns`, which are about `guess`.
struct Pattern {
  std::vector<std::optional<Rational>> numbers;
  std::vector<std::pair<std::size_t, int>> copies;
  std::vector<double> guess;

  explicit Pattern(const IsolatedZero& zero) {
    for (std::size_t i = 0; i < zero.enclosure.size(); ++i) {
      const double value = zero.isolation.centre[i];
      const auto twin = std::find_if(guess.begin(), guess.end(), [&](double other) {
        return std::abs(std::abs(other) - std::abs(value)) <= zero.isolation.radii[i];
      });
      copies.emplace_back(twin - guess.begin(), twin != guess.end() && *twin * value < 0 ? -1 : 1);
      if (!numbers.emplace_back(short_entry(zero, i)) && twin == guess.end()) guess.push_back(value);
    }
  }

  [[nodiscard]] Expr filled(Expr unknowns, const Shape& shape) const {
    std::vector<Expr> parts;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      parts.push_back(numbers[i] ? unknowns.graph().constant(*numbers[i])
                                 : Rational(copies[i].second) * entry(unknowns, copies[i].first));
    }
    return stack(std::move(parts), shape);
  }
};

bool is_inside(Expr point, const Isolation& box) {
  const std::vector<BigInterval> values = Evaluator<BigInterval>()(point);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const BigInterval distance = abs(values[i] - BigInterval::exactly(box.centre[i]));
    if (!certainly_positive(BigInterval::exactly(box.radii[i]) - distance)) return false;
  }
  return true;
}

/// A symmetry often makes some entries rational, or equal up to sign. Then the rest are a critical point in fewer
/// unknowns, and those relations hold exactly.
Expr patterned_zero(const SecondOrder& derivatives, const IsolatedZero& zero) {
  const Expr parameter = derivatives.function.parameter;
  if (parameter.size() > max_patterned_entries || scalar_cost({&derivatives.gradient, 1}) > max_symbolic_cost)
    return {};
  const Pattern pattern(zero);
  const std::size_t count = pattern.guess.size();
  if (count == 0 || count == parameter.size()) return {};
  const Expr unknowns = parameter.graph().variable("pattern#", {count});
  try {
    const Expr rest = critical_point({unknowns, derivatives.function(pattern.filled(unknowns, parameter.shape()))},
                                     parameter.graph().data(Block(pattern.guess), {count}));
    const Expr point = pattern.filled(rest, parameter.shape());
    const Expr gradient = substitute(derivatives.gradient, {{parameter, point}});
    return is_inside(point, zero.isolation) && vanishes_exactly(gradient) ? point : Expr();
  } catch (const NoCriticalPoint&) {
    return {};
  }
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
  if (const Expr simpler = patterned_zero(derivatives, *zero)) return simpler;
  return guess.graph().implicit(std::make_shared<CriticalPoint>(std::move(derivatives), guess, std::move(*zero)),
                                guess.shape());
}

}  // namespace basin
