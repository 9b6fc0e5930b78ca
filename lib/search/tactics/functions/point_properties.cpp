// Chooses the steps for a local minimum or a strict saddle.
#include <algorithm>
#include <cmath>

#include "expr/second_order.hpp"
#include "expr/singularities.hpp"
#include "linalg/dense.hpp"
#include "search/tactics/functions/local_steps.hpp"
#include "search/tactics/functions/tactics.hpp"

namespace basin::function_search {
namespace {

using Type = PointProperty::Type;
using Vector = std::vector<Rational>;

constexpr Plan denial{.proves = false};
constexpr std::size_t max_axes = 12;

Step with_small_radius(const char* rule) { return Step(rule).set("radius", ldexp(1, -60)); }

/// The shortest rounding of the eigenvector that keeps a good part of its negative curvature.
Vector rounded_eigenvector(const Matrix<double>& hessian, const SymmetricEigen& eigen) {
  const auto exact = eigen.vectors.row(0);
  double largest = 0;
  for (const double entry : exact) largest = std::abs(entry) > std::abs(largest) ? entry : largest;
  std::vector<double> rounded(exact.size());
  for (double scale = 1; scale < 1e16; scale *= 10) {
    for (std::size_t i = 0; i < exact.size(); ++i) rounded[i] = std::round(exact[i] / largest * scale);
    const double curvature = clarke::inner_product(rounded, multiply(hessian, rounded));
    if (curvature < eigen.values[0] / 4 * clarke::inner_product(rounded, rounded)) break;
  }
  Vector direction;
  for (const double entry : rounded) direction.push_back(Rational::from_double(entry));
  return direction;
}

class PointInquiry final : public Inquiry {
 public:
  explicit PointInquiry(const Goal& doubt)
      : Inquiry(doubt),
        property_(focus.property<PointProperty>(Formula::Kind::fails)),
        is_minimum_(property_.type == Type::local_min),
        offer_([this](const Step& step, const Plan& plan) { return add(step, plan) && finding; }) {}

 private:
  void propose(Solver& solver, Effort effort, bool first) override {
    if (focus.has_parameters()) return propose_with_parameters(solver, effort, first);
    try {
      if (first) propose_first();
      for (int count = first ? 2 : 1; count > 0 && !finding && wants_more(); --count) floor_->deepen(offer_);
    } catch (const Rejected&) {
      floor_.reset();
    } catch (const TooLarge&) {
      floor_.reset();
    }
  }

  [[nodiscard]] bool wants_more() const override { return (floor_ && floor_->can_deepen()) || !instances_.empty(); }

  void propose_first() {
    const SecondOrder derivatives(property_.function);
    if (propose_second_order(derivatives)) return;
    if (!is_minimum_) add(with_small_radius("second_derivatives"), denial);
    if (is_minimum_) propose_neighbourhoods();
    if (scalar_cost({&property_.function.body, 1}) > 10 * max_scalar_cost) return;
    if (is_minimum_ && !irregularities_of(property_.function).empty()) {
      const auto model = clarke::local_model(property_.function, property_.point);
      if (model && !model->kinks.empty()) offer_at_kinks(offer_, property_, *model);
      if (!model || !model->kinks.empty()) return offer_axes();
    }
    floor_.emplace(property_);
    if (!floor_->negative_direction().empty()) use_negative_direction(floor_->negative_direction());
    if (!is_minimum_) floor_.reset();
  }

  /// Whether the first two derivatives are clear enough that nothing else is worth trying.
  bool propose_second_order(const SecondOrder& derivatives) {
    const ScalarFunction& f = property_.function;
    Evaluator<BigInterval> precise({256});
    precise.bind(f.parameter, Evaluator<BigInterval>({256})(property_.point));
    const bool is_regular = holds_nowhere(Formula::any(irregularities_of(f)) || f.undefined, precise);
    if (is_regular && propose_slope(precise(derivatives.gradient))) return true;

    const std::vector<double> place = Evaluator<double>()(property_.point);
    SecondOrderEvaluator<double> at(derivatives);
    at.move_to(place);
    const Matrix<double> hessian = at.hessian();
    const SymmetricEigen eigen = symmetric_eigen(hessian);
    const double least = eigen.values.front(), noise = 1e-10 * std::max({-least, eigen.values.back(), 1e-3});
    if (is_regular && least < -noise) return use_negative_direction(rounded_eigenvector(hessian, eigen));
    if (!(least > -noise)) return false;
    Step definite = with_small_radius("definite_hessian");
    const Plan plan{.proves = is_minimum_};
    if (least > noise && add(definite, plan)) return true;
    if (!is_regular) return false;
    if (add(Step(definite).set("radius", ldexp(1, -200)).set("bits", 320), plan)) return true;
    const Vector symmetries = guess_symmetries(f, place);
    return !symmetries.empty() && add(definite.set("symmetries", symmetries), plan);
  }

  bool propose_slope(const std::vector<BigInterval>& gradient) {
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      if (contains(gradient[i], 0)) continue;
      Vector direction(gradient.size());
      direction[i] = certainly_positive(gradient[i]) ? -1 : 1;
      return add(with_small_radius("downhill").set("direction", direction), denial);
    }
    return false;
  }

  bool use_negative_direction(const Vector& direction) {
    const Step step = with_small_radius(is_minimum_ ? "downhill" : "second_derivatives").set("direction", direction);
    return add(step, {.proves = !is_minimum_});
  }

  void propose_neighbourhoods() {
    int delay = 0;
    for (const int exponent : {-4, -1, -10, -24}) {
      add(Step("neighbourhood").set("radius", ldexp(1, exponent)), {.informs = true, .delay = delay++});
    }
  }

  void offer_axes() {
    const std::size_t size = property_.point.size();
    for (std::size_t i = 0; i < 2 * std::min(size, max_axes) && !finding; ++i) {
      Vector axis(size);
      axis[i / 2] = i % 2 == 0 ? 1 : -1;
      offer_ray(offer_, axis);
    }
  }

  /// The search for a counterexample goes on at each value of the free variables that looks promising.
  void propose_with_parameters(Solver& solver, Effort effort, bool first) {
    if (first) {
      if (is_minimum_) add(with_small_radius("second_derivatives"), {.informs = true});
      if (is_minimum_) propose_neighbourhoods();
      const Outcome sample = solver.decide(Goal(focus.graph(), focus.context()), 1);
      instances_.push_back(parameters_in(sample.witness ? sample.witness->point() : Point()));
    }
    for (const Point& parameters : std::exchange(instances_, {})) examine_instance(solver, parameters, effort);
  }

  void examine_instance(Solver& solver, const Point& parameters, Effort effort) {
    const auto inquiry = inquiry_for<PointInquiry>(solver, Goal(focus.graph(), !instance_at(parameters)));
    const std::optional<Finding> found = inquiry->advance(solver, effort);
    if (!found && inquiry->unfinished()) instances_.push_back(parameters);
    if (!found || finding) return;
    if (!found->holds) finding = Finding{found->step, false, parameters};
    if (found->holds && !is_minimum_ && !std::exchange(has_direction_, true)) add(found->step, {.informs = true});
  }

  void learn(Solver& solver, const Witness& solution, Effort effort) override {
    if (focus.has_parameters()) return examine_instance(solver, parameters_in(solution.point()), effort);
    const Expr variable = solution.goal().variables().front();
    Vector direction = values_in(solution.point(), variable);
    const bool is_point = variable == focus.fresh("z", property_.point.shape());
    if (is_point) direction = clarke::plus(direction, clarke::approximate(clarke::vector_of(property_.point)), -1);
    Rational largest;
    for (const Rational& entry : direction) largest = max(largest, abs(entry));
    if (largest.is_zero()) return;
    for (const Rational& tolerance : {Rational(1, 4), Rational(1, 200), Rational()}) {
      const Vector rounded =
          shortened(clarke::plus(Vector(direction.size()), direction, is_point ? 1 / largest : 1), tolerance);
      if (is_point ? offer_ray(offer_, rounded) : floor_ && floor_->offer_descent(offer_, rounded)) return;
    }
  }

  const PointProperty& property_;
  bool is_minimum_, has_direction_ = false;
  Offer offer_;
  std::optional<ValleyFloor> floor_;
  std::vector<Point> instances_;
};

}  // namespace

bool offer_curve(const Offer& offer, const std::vector<std::vector<Rational>>& moves) {
  PolynomialMap map;
  for (std::size_t k = 0; k < moves.size(); ++k) {
    if (!clarke::vanishes(clarke::vector_of(moves[k]))) map[Monomial::of(0, k + 1)] = moves[k];
  }
  Step step("descent_curve");
  function_rules::set_map(step, map, 1);
  for (const std::size_t order :
       {std::size_t{2}, std::size_t{6}, std::min(8 * moves.size() + 6, Monomial::max_degree)}) {
    if (!map.empty() && offer(step.set("order", order), denial)) return true;
  }
  return false;
}

bool offer_ray(const Offer& offer, const std::vector<Rational>& direction) {
  return offer_curve(offer, {direction}) || offer_curve(offer, {Vector(direction.size()), direction});
}

}  // namespace basin::function_search

basin::Outcome basin::settle_point_property(Solver& solver, const Goal& goal, Effort effort) {
  return function_search::settle<PointProperty, function_search::PointInquiry>(solver, goal, effort);
}
