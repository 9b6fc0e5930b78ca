// The search for the truth of one predicate, by several steps at once, whichever way a goal needs it.
#pragma once

#include "kernel/rules/functions/focus.hpp"
#include "search/solver.hpp"

namespace basin::function_search {

using function_rules::Focus;

/// A step that settles the predicate. It lacks only the field "literal".
struct Finding {
  Step step;
  bool holds = false;
  /// For a failure: the values of the free variables at which it was found.
  Point parameters{};
};

/// How a step is pursued.
struct Plan {
  bool proves = true;     ///< that the predicate holds; otherwise that it fails
  bool informs = false;   ///< solutions of its subgoals are of use, so it is pursued even once it cannot succeed
  int delay = 0;          ///< it gets this many levels less effort
  int last_level = 1000;  ///< of its own effort
};

/// Kept by the solver for a goal of the form `Focus::doubt()`.
class Inquiry {
 public:
  explicit Inquiry(const Goal& doubt);
  virtual ~Inquiry() = default;

  /// One round of every open step.
  [[nodiscard]] const std::optional<Finding>& advance(Solver& solver, Effort effort);
  [[nodiscard]] bool unfinished() const { return busy_ || !routes_.empty() || wants_more(); }

 protected:
  /// Called before each round, to `add` steps.
  virtual void propose(Solver& solver, Effort effort, bool first) = 0;
  /// Called with each solution of a subgoal that informs.
  virtual void learn(Solver& solver, const Witness& solution, Effort effort) = 0;
  [[nodiscard]] virtual bool wants_more() const { return false; }

  /// False if the kernel rejects the step. One without subgoals is a finding at once.
  bool add(const Step& step, const Plan& plan = {});
  /// A goal whose solutions inform, and whose proof is of no use.
  void add_hint(const Formula& conditions, const Plan& plan);

  /// The values that a solution gives to the predicate's free variables, and the predicate there.
  [[nodiscard]] Point parameters_in(const Point& solution) const;
  [[nodiscard]] Formula instance_at(const Point& parameters) const;

  const Focus focus;
  std::optional<Finding> finding;

 private:
  struct Route {
    std::optional<Step> step;  ///< none once it cannot succeed
    Plan plan;
    std::vector<Goal> open;
  };

  void pursue(Solver& solver, Route& route, Effort effort);

  std::vector<Route> routes_;
  bool started_ = false, busy_ = false;
};

/// Proves the goal or finds a witness, from what is found of the predicate in one of its literals.
[[nodiscard]] Outcome use_finding(Solver& solver, const Goal& goal, std::size_t literal, const Finding& finding,
                                  Effort effort);

/// The solver may forget a goal while its inquiry is at work for another one, so the caller shares it.
template <class ItsInquiry>
[[nodiscard]] std::shared_ptr<ItsInquiry> inquiry_for(Solver& solver, const Goal& doubt) {
  struct Slot {
    explicit Slot(const Goal& goal) : inquiry(std::make_shared<ItsInquiry>(goal)) {}
    std::shared_ptr<ItsInquiry> inquiry;
  };
  return solver.state<Slot>(doubt).inquiry;
}

template <class Property, class ItsInquiry>
[[nodiscard]] Outcome settle(Solver& solver, const Goal& goal, Effort effort) {
  bool unfinished = false;
  for (std::size_t literal = 0; literal < goal.literals().size(); ++literal) {
    if (goal.literals()[literal].predicate_as<Property>() == nullptr) continue;
    const auto inquiry = inquiry_for<ItsInquiry>(solver, Focus(goal, literal).doubt());
    const std::optional<Finding> finding = inquiry->advance(solver, effort);
    Outcome outcome =
        finding ? use_finding(solver, goal, literal, *finding, effort) : Outcome::needs_effort(inquiry->unfinished());
    if (outcome.decided()) return outcome;
    unfinished = unfinished || outcome.unfinished;
  }
  return Outcome::needs_effort(unfinished);
}

/// The values of a variable's entries; 0 where the point has none.
[[nodiscard]] std::vector<Rational> values_in(const Point& point, Expr variable);
/// The shortest decimals within `tolerance` of the values.
[[nodiscard]] std::vector<Rational> shortened(std::span<const Rational> values, const Rational& tolerance);

}  // namespace basin::function_search
