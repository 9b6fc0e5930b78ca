// Settles the far end of a half-line, where interval evaluation meets infinity minus infinity.
#include "kernel/rules/ray.hpp"

#include <algorithm>
#include <cmath>

#include "expr/evaluate.hpp"
#include "expr/polynomial.hpp"
#include "kernel/regions.hpp"
#include "kernel/rules/algebra/terms.hpp"
#include "kernel/truth.hpp"
#include "search/tactics/structure.hpp"

namespace basin {
namespace {

constexpr std::size_t max_cost = 400, max_work = 20'000;
constexpr int max_doublings = 24, max_start = 1 << 30;

/// Falls with each slope that is worth taking, so that a chain of them ends: first the number of exponentials, then the
/// degrees of the polynomials that multiply functions.
std::pair<std::size_t, std::size_t> difficulty_of(Expr term, Expr t) {
  Expansion expand(term.graph(), {&t, 1}, max_work);
  std::size_t degrees = 0;
  for (const auto& [monomial, coefficient] : expand(term).terms()) {
    const auto factors = monomial.factors();
    const bool has_function = std::any_of(factors.begin(), factors.end(), [&](std::size_t i) {
      const Expr symbol = expand.symbols()[i];
      return symbol != t && !symbol.is_constant() && symbol.op() != Op::divide;
    });
    if (has_function) degrees += 1 + monomial.exponent(0);
  }
  return {exponentials_of(term).size(), degrees};
}

class RayPlanner {
 public:
  explicit RayPlanner(const Goal& goal) : atom_(goal.atoms().back()), t_(goal.variables().front()) {
    // The stated bounds: derived ones can run far out along a ray that holds no solution.
    const BigInterval range = enclose_variables(goal, Arithmetic<BigInterval>()).at(t_).front();
    const bool is_leftward = range.exact_upper() || (!range.exact_lower() && goal.ranges().front().upper);
    direction_ = is_leftward ? -1 : 1;
    starts_.push_back((is_leftward ? range.exact_upper() : range.exact_lower()).value_or(0));
    if (abs(starts_.front()) > max_start) throw TooLarge("the ray starts too far out");
    for (int k = 0; k < max_doublings; ++k) starts_.push_back(ceil(starts_.front()) + direction_ * (1 << k));
    step_.set("leftward", is_leftward ? 1 : 0);
  }

  std::optional<Step> by_evaluation() {
    const Expr nested = horner_form(atom_.term, t_);
    for (const Rational& start : starts_) {
      const double near = start.to_double(), far = direction_ * std::numeric_limits<double>::infinity();
      if (truth_of(value_on(nested, near, far), atom_.relation) == Truth::no) return step_.set("start", start);
    }
    return std::nullopt;
  }

  std::optional<Step> by_slope() {
    std::optional<Step> best;
    auto least = difficulty_of(atom_.term, t_);
    for (std::size_t which = 0; which <= exponentials_of(atom_.term).size(); ++which) {
      const Expr slope = damped_slope(atom_.term, t_, which);
      const auto difficulty = difficulty_of(slope, t_);
      if (!(difficulty < least)) continue;
      const auto start = std::find_if(starts_.begin(), starts_.end(),
                                      [&](const Rational& at) { return seems_to_fall(slope, at.to_double()); });
      if (start == starts_.end()) continue;
      least = difficulty;
      best = Step(step_).set("start", *start).set("exponential", which);
    }
    return best;
  }

 private:
  Interval value_on(Expr term, double a, double b) {
    evaluate_.bind(t_, {Interval::between(std::min(a, b), std::max(a, b))});
    return evaluate_(term).front();
  }

  bool seems_to_fall(Expr slope, double start) {
    if (truth_of(value_on(atom_.term, start, start), atom_.relation) == Truth::yes) return false;
    for (int k = -4; k <= 2 * max_doublings; ++k) {
      const double at = k == -4 ? start : start + direction_ * std::exp2(k / 2.0);
      const Interval value = value_on(slope, at, at);
      if (!value.defined() || certainly_positive(direction_ > 0 ? value : -value)) return false;
    }
    return true;
  }

  Atom atom_;
  Expr t_;
  int direction_ = 1;
  std::vector<Rational> starts_;
  Step step_{"ray"};
  Evaluator<Interval> evaluate_;
};

struct RayPlan {
  explicit RayPlan(const Goal& goal) {
    RayPlanner planner(goal);
    step = planner.by_evaluation();
    if (!step) step = planner.by_slope();
  }

  std::optional<Step> step;
};

}  // namespace

Outcome try_ray(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.variables().size() != 1 || !goal.variables().front().shape().is_scalar() || goal.scalar_cost() > max_cost)
    return Outcome::exhausted();
  if (goal.ranges().empty() || goal.ranges().front().is_bounded() || !has_elementary_function(goal))
    return Outcome::exhausted();
  const std::optional<Step> step = solver.state<RayPlan>(goal).step;
  return step ? solver.apply(goal, *step, effort) : Outcome::exhausted();
}

}  // namespace basin
