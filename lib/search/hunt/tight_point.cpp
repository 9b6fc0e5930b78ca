#include "search/hunt/tight_point.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "kernel/regions.hpp"
#include "kernel/truth.hpp"

namespace basin {
namespace {

constexpr std::size_t max_names = 3;

double in_double(Expr constant) {
  return constant.op() == Op::constant ? constant.value().to_double() : Evaluator<double>()(constant).front();
}

enum class Form { fraction, decimal, root, angle };

/// The square root of a simple fraction, or a simple multiple of pi. Null if there is none of that form.
Expr irrational_near(Graph& graph, double value, double tolerance, Form form) {
  if ((form != Form::root && form != Form::angle) || !(std::abs(value) < 1e6)) return {};
  const Rational middle = Rational::from_double(form == Form::root ? value * value : value / std::numbers::pi);
  const Rational reach = Rational::from_double(tolerance * (form == Form::root ? std::abs(value) : 1));
  const Rational simple = simplest_between(middle - reach, middle + reach);
  if (simple.denominator() > (form == Form::root ? 50 : 6) || (form == Form::root && simple.sign() <= 0)) return {};
  return form == Form::angle ? simple * graph.pi() : Rational(value < 0 ? -1 : 1) * sqrt(graph.constant(simple));
}

}  // namespace

TightPointFinder::TightPointFinder(const Goal& goal, Climber& climber)
    : goal_(goal), climber_(&climber), names_(climber.domain().size()) {
  const auto remember = [&](const Offset& offset) {
    for (std::size_t i = 0; i < offset.variable.size(); ++i) {
      std::vector<Expr>& names = names_[climber.domain().place_of(entries(offset.variable)[i])];
      const Expr value = entries(offset.centre)[i];
      if (names.size() < max_names && std::find(names.begin(), names.end(), value) == names.end())
        names.push_back(value);
    }
  };
  for (const Ball& ball : balls_of(goal)) {
    if (!ball.is_sphere) std::for_each(ball.offsets.begin(), ball.offsets.end(), remember);
  }
  for (const Expr node : postorder(climber.target())) {
    has_angles_ = has_angles_ || (node.op() >= Op::sin && node.op() <= Op::tan);
    if ((node.op() != Op::add && node.op() != Op::subtract) || node.is_constant()) continue;
    if (!node.operand(0).is_constant() && !node.operand(1).is_constant()) continue;
    if (const auto offset = as_offset(node)) remember(*offset);
  }
}

std::vector<TightPoint> TightPointFinder::named() const {
  const Domain& domain = climber_->domain();
  const Point otherwise = domain.round(domain.middle(), 0.5, Domain::Style::fraction);
  std::vector<TightPoint> points;
  for (std::size_t choice = 0; choice <= max_names; ++choice) {
    TightPoint point{{domain.coordinates().begin(), domain.coordinates().end()}, {}};
    for (std::size_t i = 0; i < domain.size(); ++i) {
      const bool has_name = choice < max_names && !names_[i].empty();
      point.values.push_back(has_name ? names_[i][std::min(choice, names_[i].size() - 1)]
                                      : goal_.graph().constant(otherwise.at(point.coordinates[i])));
    }
    if (points.empty() || points.back().values != point.values) points.push_back(std::move(point));
  }
  return points;
}

std::vector<TightPoint> TightPointFinder::near(const std::vector<double>& point, double typical_height) const {
  const Domain& domain = climber_->domain();
  Graph& graph = goal_.graph();
  std::vector<TightPoint> points;
  for (const double tolerance : {3e-2, 3e-3, 1e-4, 1e-6, 1e-8}) {
    for (const Form form : {Form::fraction, Form::decimal, Form::root, Form::angle}) {
      if (form == Form::angle && !has_angles_) continue;
      const Point rounded =
          domain.round(point, tolerance, form == Form::decimal ? Domain::Style::decimal : Domain::Style::fraction);
      TightPoint simple{{domain.coordinates().begin(), domain.coordinates().end()}, {}};
      for (std::size_t i = 0; i < domain.size(); ++i) {
        Expr value = irrational_near(graph, point[i], tolerance, form);
        if (!value) value = graph.constant(rounded.at(simple.coordinates[i]));
        for (const Expr name : names_[i]) {
          if (form != Form::decimal && std::abs(in_double(name) - point[i]) <= tolerance * domain.extent(i))
            value = name;
        }
        simple.values.push_back(value);
      }
      const auto is_same = [&](const TightPoint& other) { return other.values == simple.values; };
      if (std::any_of(points.begin(), points.end(), is_same)) continue;
      if (std::abs(climber_->measure(in_doubles(simple)).height) <= 1e-11 * (1 + typical_height))
        points.push_back(std::move(simple));
    }
  }
  return points;
}

TightPointFinder::Finding TightPointFinder::inspect(const TightPoint& point) const {
  if (std::abs(climber_->measure(in_doubles(point)).height) > 1e-3) return Finding::nothing;
  Evaluator<BigInterval> evaluate({384});
  auto value = point.values.begin();
  std::vector<std::vector<BigInterval>> enclosures;
  for (const Expr variable : goal_.variables()) {
    enclosures.emplace_back();
    for (std::size_t i = 0; i < variable.size(); ++i) enclosures.back().push_back(evaluate(*value++).front());
  }
  for (std::size_t i = 0; i < enclosures.size(); ++i) evaluate.bind(goal_.variables()[i], enclosures[i]);
  for (const Formula& literal : goal_.literals().first(goal_.literals().size() - 1)) {
    if (literal.kind() != Formula::Kind::every_entry || literal.relation() == Relation::nonzero) continue;
    // The point may lie on a boundary that the goal leaves out.
    for (const BigInterval& entry : evaluate(literal.term())) {
      if (truth_of(entry, literal.relation() == Relation::zero ? Relation::zero : Relation::nonnegative) == Truth::no)
        return Finding::nothing;
    }
  }
  const BigInterval height = evaluate(climber_->target()).front();
  if (certainly_positive(height)) return Finding::solution;
  return contains(height, 0) ? Finding::tight : Finding::nothing;
}

std::vector<double> TightPointFinder::in_doubles(const TightPoint& point) {
  std::vector<double> values;
  for (const Expr value : point.values) values.push_back(in_double(value));
  return values;
}

Point TightPointFinder::in_rationals(const TightPoint& point, int bits) {
  Evaluator<BigInterval> evaluate({bits});
  Point exact;
  for (std::size_t i = 0; i < point.values.size(); ++i) {
    const Expr value = point.values[i];
    const BigInterval bounds = evaluate(value).front();
    exact[point.coordinates[i]] = value.op() == Op::constant ? value.value()
                                  : bounds.is_finite()
                                      ? shortest_decimal_between(*bounds.exact_lower(), *bounds.exact_upper())
                                      : 0;
  }
  return exact;
}

}  // namespace basin
