#include "expr/critical_point.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>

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

/// A fraction within the radius of the middle, so short that about that `chance` of numbers are as close to one.
std::optional<Rational> short_fraction(double near, double within, const Rational& chance = Rational(1, 1'000'000)) {
  const Rational middle = Rational::from_double(near), radius = Rational::from_double(within);
  const Rational fraction = simplest_between(middle - radius, middle + radius);
  if (fraction.is_zero() || square(fraction.denominator()) * radius < chance) return fraction;
  return std::nullopt;
}

/// Null unless each entry is close to a short fraction or a short decimal.
Expr rational_guess(Expr parameter, const Isolation& box) {
  std::vector<Rational> values;
  for (std::size_t i = 0; i < box.centre.size(); ++i) {
    const Rational middle = Rational::from_double(box.centre[i]), radius = Rational::from_double(box.radii[i]);
    const Rational decimal = shortest_decimal_between(middle - 100 * radius, middle + 100 * radius);
    const std::optional<Rational> fraction = short_fraction(box.centre[i], box.radii[i], Rational(1, 1'000));
    if (!fraction && abs(decimal - middle) > radius) return {};
    values.push_back(fraction.value_or(decimal));
  }
  Graph& graph = parameter.graph();
  return parameter.shape().is_scalar() ? graph.constant(values.front()) : graph.data(Block(values), parameter.shape());
}

/// A short fraction that an entry seems to be, or its square root, or its product with pi.
Expr closed_form(Graph& graph, const Isolation& box, std::size_t i) {
  const double value = box.centre[i], radius = box.radii[i];
  if (std::abs(value) > 1e100) return {};
  if (const auto number = short_fraction(value, radius)) return graph.constant(*number);
  if (const auto number = short_fraction(value / std::numbers::pi, radius)) return *number * graph.pi();
  const auto number = short_fraction(value * value, 2 * std::abs(value) * radius);
  return number ? Rational(value < 0 ? -1 : 1) * sqrt(graph.constant(*number)) : Expr();
}

/// The box has one zero only, so a zero found in it is that one.
bool is_the_zero(Expr point, const SecondOrder& derivatives, const Isolation& box) {
  const std::vector<BigInterval> values = Evaluator<BigInterval>()(point);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const BigInterval distance = abs(values[i] - BigInterval::exactly(box.centre[i]));
    if (!certainly_positive(BigInterval::exactly(box.radii[i]) - distance)) return false;
  }
  const Expr gradient = substitute(derivatives.gradient, {{derivatives.function.parameter, point}});
  if (const auto exact = exact_values(gradient)) {
    return std::all_of(exact->begin(), exact->end(), [](const Rational& value) { return value.is_zero(); });
  }
  return scalar_cost({&derivatives.gradient, 1}) <= max_symbolic_cost &&
         std::all_of(entries(gradient).begin(), entries(gradient).end(),
                     [](Expr term) { return is_identically_zero(term); });
}

/// A symmetry often gives some entries a closed form, or makes them equal up to sign. The rest are then a critical
/// point in fewer unknowns. Null if the zero shows no such pattern.
Expr patterned_guess(const ScalarFunction& function, const Isolation& box) {
  Graph& graph = function.parameter.graph();
  const std::size_t size = box.centre.size();
  if (size > max_patterned_entries || scalar_cost({&function.body, 1}) > max_symbolic_cost) return {};
  std::vector<Expr> parts;
  std::vector<double> guess;
  std::vector<std::size_t> sources;
  for (std::size_t i = 0; i < size; ++i) {
    const auto is_twin = [&](double other) { return std::abs(other - std::abs(box.centre[i])) <= box.radii[i]; };
    sources.push_back(static_cast<std::size_t>(std::find_if(guess.begin(), guess.end(), is_twin) - guess.begin()));
    if (!parts.emplace_back(closed_form(graph, box, i)) && sources[i] == guess.size())
      guess.push_back(std::abs(box.centre[i]));
  }
  const auto filled = [&](Expr unknowns) {
    std::vector<Expr> all = parts;
    for (std::size_t i = 0; i < size; ++i) {
      if (!all[i]) all[i] = Rational(box.centre[i] < 0 ? -1 : 1) * entry(unknowns, sources[i]);
    }
    return function.parameter.shape().is_scalar() ? all.front() : stack(std::move(all), function.parameter.shape());
  };
  if (guess.empty()) return filled({});
  if (guess.size() == size) return {};
  const Expr unknowns = graph.variable("pattern#", {guess.size()});
  try {
    return filled(critical_point({unknowns, function(filled(unknowns))}, graph.data(Block(guess), unknowns.shape())));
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
  const Expr rational = rational_guess(derivatives.function.parameter, zero->isolation);
  if (rational && is_the_zero(rational, derivatives, zero->isolation)) return rational;
  const Expr simpler = patterned_guess(derivatives.function, zero->isolation);
  if (simpler && is_the_zero(simpler, derivatives, zero->isolation)) return simpler;
  return guess.graph().implicit(std::make_shared<CriticalPoint>(std::move(derivatives), guess, std::move(*zero)),
                                guess.shape());
}

}  // namespace basin
