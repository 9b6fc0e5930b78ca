// Chooses the steps that may prove a property on a region, and refutes it from the solutions of their subgoals.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "expr/derivative.hpp"
#include "expr/singularities.hpp"
#include "kernel/rules/functions/composition.hpp"
#include "kernel/rules/functions/rules.hpp"
#include "search/tactics/functions/segments.hpp"
#include "search/tactics/functions/tactics.hpp"

namespace basin::function_search {
namespace {

using Type = RegionProperty::Type;
using Vector = std::vector<Rational>;

/// The definition is tight wherever its two points meet, so it serves mostly to find counterexamples.
constexpr Plan by_definition{.informs = true, .last_level = 4};
constexpr std::size_t max_inner_functions = 3, max_cost_for_pivots = 20'000;

bool is_quadratic(Expr term, Expr parameter) { return is_affine(gradient(term, parameter), parameter); }

/// A function of one variable, in doubles.
class Profile {
 public:
  Profile(const ScalarFunction& function, const Range& range) : function_(function) {
    constexpr int samples = 512;
    const double lower = range.lower ? range.lower->to_double() : -HUGE_VAL;
    const double upper = range.upper ? range.upper->to_double() : HUGE_VAL;
    const double origin = std::clamp(0.0, lower, std::max(lower, upper));
    for (int i = 0; i <= samples; ++i) {
      const double share = static_cast<double>(i) / samples;
      const double x = range.is_bounded() ? lower + share * (upper - lower) : origin + std::sinh(20 * share - 10);
      if (x >= lower && x <= upper && std::isfinite((*this)(x))) samples_.emplace_back((*this)(x), x);
    }
  }

  double operator()(double x) {
    evaluate_.bind(function_.parameter, {x});
    return evaluate_(function_.body).front();
  }

  /// Where the function is least, and the spacing of the samples there. Nothing if that is at an end.
  std::optional<std::pair<double, double>> bottom() {
    const auto least = std::min_element(samples_.begin(), samples_.end());
    if (least == samples_.begin() || least + 1 == samples_.end()) return std::nullopt;
    double left = least[-1].second, right = least[1].second;
    const double spacing = right - left;
    for (int count = 0; count < 100; ++count) {
      const double third = (right - left) / 3;
      (*this)(left + third) < (*this)(right - third) ? right -= third : left += third;
    }
    return std::pair(left, spacing);
  }

 private:
  ScalarFunction function_;
  Evaluator<double> evaluate_;
  std::vector<std::pair<double, double>> samples_;  // value, then place
};

class RegionInquiry final : public Inquiry {
 public:
  explicit RegionInquiry(const Goal& doubt)
      : Inquiry(doubt),
        property_(focus.property<RegionProperty>(Formula::Kind::fails)),
        parameter_(property_.function.parameter),
        probe_(focus, parameter_),
        x_(focus.fresh("x", parameter_.shape())),
        y_(focus.fresh("y", parameter_.shape())) {}

 private:
  void propose(Solver& solver, Effort /*effort*/, bool first) override {
    if (!first) return;
    if (property_.type == Type::convex) propose_convexity(solver);
    if (property_.type == Type::smooth) propose_curvature(Step("curvature"));
    if (property_.type == Type::quasiconvex || property_.type == Type::pseudoconvex) propose_quasiconvexity(solver);
    if (property_.type == Type::convex_set) propose_convex_set(solver);
    if (!add(Step("midpoints"), by_definition)) add_hint(function_rules::violation(property_, x_, y_), by_definition);
  }

  void propose_convexity(Solver& solver) {
    std::vector<Expr> addends;
    for (const auto& [factor, rest] : addends_of(property_.function.body)) addends.push_back(factor * rest);
    const std::vector<bool> convex = function_rules::convex_by_composition(focus, property_, addends, {});
    const bool needs_curvature = property_.modulus.op() != Op::constant || property_.modulus.value().sign() > 0 ||
                                 std::count(convex.begin(), convex.end(), false) > 0;
    Vector hard, singular;
    for (std::size_t i = 0; i < addends.size(); ++i) {
      if (!convex[i] || (needs_curvature && is_quadratic(addends[i], parameter_))) continue;
      hard.emplace_back(i);
      if (!singularities_of({parameter_, addends[i]}).empty()) singular.emplace_back(i);
    }
    if (!hard.empty()) add(Step("convex_addends").set("addends", hard));
    if (!singular.empty() && singular != hard) add(Step("convex_addends").set("addends", singular));
    if (!hard.empty() && !needs_curvature) return;
    for (std::size_t i = 0; i < addends.size(); ++i) {
      if (!convex[i] && add(Step("dual_norm").set("addend", i))) break;
    }
    propose_curvature(on_dense_region(solver, Step("curvature")));
  }

  /// Pivots leave only the point to split, but need the Hessian to stay clear of the bound.
  void propose_curvature(const Step& step) {
    const std::vector<Expr> nodes = postorder(property_.function.body);
    const auto is_softmax = [](Expr node) { return node.op() == Op::log && node.operand().op() == Op::sum; };
    if (std::any_of(nodes.begin(), nodes.end(), is_softmax)) add(Step(step).set("softmax", 1));
    add(step, {.informs = true});
    if (scalar_cost({&property_.function.body, 1}) * parameter_.size() <= max_cost_for_pivots)
      add(Step(step).set("pivots", 1));
  }

  void propose_quasiconvexity(Solver& solver) {
    add(Step("convexity_suffices"));
    propose_outer_functions();
    for (const int direction : {1, -1}) {
      const Step step = Step("quasiconvex_parts").set("direction", direction);
      for (const int level : {1, -1}) add(Step(step).set("level", level));
    }
    if (parameter_.size() == 1) propose_valleys(solver);
    if (parameter_.size() == 1 && property_.type == Type::pseudoconvex && !focus.has_parameters()) propose_angles();
    add(Step("level_curvature"), {.informs = true});
  }

  /// Looks among the last nodes for those through which alone the function depends on its parameter.
  void propose_outer_functions() {
    const Expr body = property_.function.body, value = focus.fresh("s");
    const std::vector<Expr> nodes = dependent_nodes(body, parameter_);
    std::vector<std::size_t> inner;
    for (std::size_t i = nodes.size() - std::min<std::size_t>(nodes.size(), 100); i + 1 < nodes.size(); ++i) {
      // What the function is a mere multiple of would lead back to the function.
      if (!nodes[i].shape().is_scalar() || nodes[i] == parameter_ || nodes[i] == split_factor(body).rest) continue;
      if (!mentions(function_rules::in_terms_of(body, nodes[i], value), parameter_)) inner.push_back(i);
    }
    // The outermost leads to the rest by itself, one at a time.
    if (inner.size() > max_inner_functions) inner.erase(inner.begin() + max_inner_functions - 1, inner.end() - 1);
    for (const std::size_t i : inner) {
      for (const int direction : {1, -1}) add(Step("monotone_outer").set("inner", i).set("direction", direction));
    }
  }

  void propose_valleys(Solver& solver) {
    const Step valley = property_.type == Type::quasiconvex ? on_dense_region(solver, Step("valley")) : Step("valley");
    for (const int direction : {1, -1}) add(Step(valley).set("direction", direction));
    const auto add_floor = [&](const Rational& left, const Rational& right) {
      add(Step(valley).set("floor", Vector{left, right}));
    };
    if (focus.has_parameters()) return add_floor(0, 0);
    const Goal region(focus.graph(), property_.region_at(probe_.point));
    const auto bottom = Profile(property_.function, region.ranges().empty() ? Range() : region.ranges()[0]).bottom();
    if (!bottom) return;
    const Rational place = Rational::from_double(bottom->first), spacing = Rational::from_double(bottom->second);
    for (const Rational& error : {spacing, spacing / 10'000}) {
      const Rational guess = simplest_between(place - error, place + error);
      add_floor(guess, guess);
      add_floor(simplest_between(place - 4 * error, place - 2 * error),
                simplest_between(place + 2 * error, place + 4 * error));
    }
  }

  /// A slope that touches zero without crossing it, as that of x + sin(x) does, may do so at no rational point.
  void propose_angles() {
    const Expr slope = gradient(property_.function.body, parameter_);
    const std::vector<Expr> nodes = postorder(slope);
    if (std::none_of(nodes.begin(), nodes.end(),
                     [](Expr node) { return node.op() == Op::sin || node.op() == Op::cos; }))
      return;
    Evaluator<double> evaluate;
    for (int twelfths = -48; twelfths <= 48; ++twelfths) {
      evaluate.bind(parameter_, {twelfths * std::numbers::pi / 12});
      if (!(std::abs(evaluate(slope).front()) < 1e-12)) continue;
      for (const int side : {-1, 1}) {
        add(Step("segment").set("pi", 1).set("from", Rational(twelfths, 12)).set("to", Rational(twelfths + side, 12)),
            {.proves = false});
      }
    }
  }

  void propose_convex_set(Solver& solver) {
    add(Step("convex_conditions"));
    if (finding || focus.has_parameters()) return;
    // A point well inside is likely to see the whole boundary. The origin often is one.
    add(Step("convex_conditions").set("centre", Vector(parameter_.size())));
    if (const Vector inner = inner_point(solver); !inner.empty()) add(Step("convex_conditions").set("centre", inner));
  }

  /// A point at which every inequality of the region is strict; empty if none is found.
  Vector inner_point(Solver& solver) {
    if (inner_) return *inner_;
    Formula strict = focus.context();
    for (const Formula& condition : conjuncts_of(property_.region_at(probe_.point))) {
      strict = strict && (is_inequality(condition) ? is_positive(condition.term()) : condition);
    }
    const Outcome outcome = strict.is_true() ? Outcome() : solver.decide(Goal(focus.graph(), strict), 1);
    return *(inner_ = outcome.witness ? values_in(outcome.witness->point(), probe_.point) : Vector());
  }

  static bool is_inequality(const Formula& condition) {
    return condition.kind() == Formula::Kind::every_entry && condition.relation() == Relation::nonnegative;
  }

  /// Leaves out the region's boundary, where roots and kinks often are.
  Step on_dense_region(Solver& solver, Step step) {
    if (irregularities_of(property_.function).empty() || inner_point(solver).empty()) return step;
    if (property_.region.variables().size() > 1) return step;
    const std::vector<Formula> conditions = conjuncts_of(property_.region);
    Vector strict;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      if (!is_inequality(conditions[i])) continue;
      const std::vector<Expr> negated{-conditions[i].term()};
      if (function_rules::convex_by_composition(focus, property_, negated, {64}).front()) strict.emplace_back(i);
    }
    return step.set("strict", strict).set("inner", inner_point(solver));
  }

  void learn(Solver& solver, const Witness& solution, Effort effort) override {
    const auto variables = solution.goal().variables();
    const auto has = [&](Expr variable) { return std::count(variables.begin(), variables.end(), variable) > 0; };
    const Point& point = solution.point();
    Point parameters = parameters_in(point);
    SegmentSearch search(solver, instance_at(parameters), effort);
    std::optional<Step> step;
    if (has(x_) || has(y_)) {
      step = search.check(values_in(point, x_), values_in(point, y_));
    } else {
      Vector direction = has(probe_.direction) ? values_in(point, probe_.direction) : Vector();
      // Almost any direction crosses a kink.
      while (direction.size() < parameter_.size()) direction.push_back(Rational(10 + direction.size() * 7 % 11) / 10);
      step = search.near(values_in(point, probe_.point), direction, inner_point(solver));
    }
    if (step) finding = Finding{*step, false, std::move(parameters)};
  }

  const RegionProperty& property_;
  Expr parameter_;
  function_rules::Probe probe_;
  Expr x_, y_;
  std::optional<Vector> inner_;
};

}  // namespace
}  // namespace basin::function_search

basin::Outcome basin::settle_region_property(Solver& solver, const Goal& goal, Effort effort) {
  return function_search::settle<RegionProperty, function_search::RegionInquiry>(solver, goal, effort);
}
