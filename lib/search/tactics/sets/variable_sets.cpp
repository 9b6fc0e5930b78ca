// Chooses how to replace a condition on a set that has variables.
#include <algorithm>

#include "clarke/branches.hpp"
#include "clarke/polytope.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "kernel/rules/sets/fields.hpp"
#include "kernel/rules/sets/rules.hpp"
#include "search/tactic.hpp"
#include "search/tactics/sets/memory.hpp"
#include "search/tactics/sets/monotone.hpp"
#include "search/tactics/sets/tactics.hpp"
#include "search/tactics/sets/witness.hpp"

namespace basin {
namespace {

using set_rules::Hull;

constexpr int max_isolated_points = 6;

/// Listing branches takes about a millisecond for each, so longer lists wait for more effort.
struct BranchLimit {
  int level;
  std::size_t count;
};
constexpr BranchLimit branch_limits[] = {{0, 16}, {2, 64}, {4, set_rules::max_branches}};

// One way to reduce the goal. Without a reduction, its subgoals only serve to find counterexamples.
struct Way {
  std::optional<Reduction> reduction;
  std::vector<Goal> subgoals;
  /// In the first subgoals, what stands for the element.
  std::vector<Expr> members = {};
  /// It gets so many levels less effort.
  int delay = 0;
  /// Its solutions are solutions of the goal, unless the chain rule gives too much.
  bool is_faithful = true;
  /// Values that the first subgoal takes for granted.
  Point given = {};
  /// For `on_branch`.
  std::optional<std::size_t> branch = {};
  bool is_spent = false;
};

struct Plan {
  explicit Plan(const Goal& /*goal*/) {}

  std::optional<std::vector<Way>> ways;
  /// The one to try next, if the branches were too many so far.
  std::optional<std::size_t> branch_limit;
  bool has_isolated = false;
  int isolated_before = 0;
};

const Membership* held_membership(const Formula& literal) {
  return literal.kind() == Formula::Kind::holds ? literal.predicate_as<Membership>() : nullptr;
}

// Memberships first, since replacing a non-membership splits the goal.
std::optional<std::size_t> literal_to_replace(const Goal& goal) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < goal.literals().size(); ++i) {
    const Formula& literal = goal.literals()[i];
    const bool is_denial = literal.kind() == Formula::Kind::fails && (literal.predicate_as<Membership>() != nullptr ||
                                                                      literal.predicate_as<Inclusion>() != nullptr);
    if ((!is_denial && held_membership(literal) == nullptr) || literal.variables().empty()) continue;
    if (!is_denial) return i;
    found = i;
  }
  return found;
}

// The gradient with no regard for kinks, which costs no more than the function.
Expr plain_member(const ConvexSet& set) {
  if (set.kind() == ConvexSet::Kind::tangent) {
    const Expr inner = plain_member(set.parts().front());
    return inner ? tangent_part(set.point(), inner) : inner;
  }
  if (set.kind() != ConvexSet::Kind::clarke) return {};
  const ScalarFunction function = set.function();
  return ScalarFunction{function.parameter, gradient(function.body, function.parameter)}(set.point());
}

std::optional<std::vector<clarke::Extreme>> few_extremes(const ConvexSet& set, std::size_t max_count) {
  try {
    return clarke::extremes_of(set, max_count);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

class Planner {
 public:
  Planner(Solver& solver, const Goal& goal, std::size_t literal, Plan& plan)
      : solver_(solver), goal_(goal), literal_(literal), branch_limit_(plan.branch_limit), ways_(*plan.ways) {}

  void add_first_ways() {
    const Formula& literal = goal_.literals()[literal_];
    const auto* membership = literal.predicate_as<Membership>();
    if (membership == nullptr) {
      add(Step("subset_member"));
    } else if (literal.kind() == Formula::Kind::fails) {
      if (!membership->set.is_constant() || !add(Step("member_inequalities"))) add(Step("member_support"));
    } else if (membership->set.is_constant()) {
      add_for_constant_set(*membership);
    } else {
      add_for_moving_set(*membership);
    }
  }

  // Unlike multipliers, branches leave out the pieces that are never reached; but there may be many.
  void add_branches(std::size_t limit) {
    const ConvexSet& set = held_membership(goal_.literals()[literal_])->set;
    const auto extremes = few_extremes(set, branch_limits[limit].count);
    branch_limit_.reset();
    if (!extremes) {
      if (limit + 1 < std::size(branch_limits)) branch_limit_ = limit + 1;
    } else if (!add(Step("member_branches"), static_cast<int>(limit))) {
      add_smooth_cases(extremes->size());
    } else if (extremes->size() == 1) {
      ways_.pop_back();
    } else {
      for (const auto& extreme : *extremes) ways_.back().members.push_back(extreme.member);
    }
  }

 private:
  bool add(Step step, int delay = 0) {
    try {
      const Reduction reduction(goal_, step.set("literal", literal_));
      ways_.push_back({reduction, {reduction.subgoals().begin(), reduction.subgoals().end()}, {}, delay});
      if (step.rule() == "member_multipliers") ways_.back().members = set_rules::eliminate_member(goal_, step).members;
      return true;
    } catch (const Rejected&) {
      return false;
    } catch (const TooLarge&) {
      return false;
    }
  }

  void add_multipliers(int delay) {
    const auto step = [](Hull hull) { return Step("member_multipliers").set("hull", static_cast<int>(hull)); };
    if (add(step(Hull::unneeded).set("apart", 1), delay)) {
      add(step(Hull::unneeded), delay);
    } else if (!add(step(Hull::unneeded), delay)) {
      if (add(step(Hull::by_entry), delay)) ways_.back().is_faithful = false;
      add(step(Hull::by_copies), delay + 1);
    }
  }

  void add_for_constant_set(const Membership& membership) {
    constexpr std::size_t max_tests = 500;
    const auto bounds = set_search::known_bounds(solver_, membership.set, clarke::many_pieces);
    const bool is_bounded =
        std::all_of(bounds->open.begin(), bounds->open.end(), [](const auto& e) { return e.outer; });
    const auto corners = is_bounded ? vertices(goal_.graph(), bounds->outer(), max_tests) : std::nullopt;
    if (corners && add(Step("member_corners"))) {
      for (const auto& corner : *corners)
        ways_.back().members.push_back(array_of(goal_.graph(), corner, membership.set.shape()));
      if (bounds->is_exact()) return;
    } else if (membership.element.size() <= 3) {
      add(Step("member_inequalities"));
    }
    add_multipliers(ways_.empty() || !bounds->is_exact() ? 0 : 1);
  }

  void add_for_moving_set(const Membership& membership) {
    int delay = 0;
    if (scalar_cost(membership.set.operands()) > max_scalar_cost / 8 && set_rules::binds_variable(membership)) {
      if (const Expr member = plain_member(membership.set)) {
        const Formula rest = set_rules::without(goal_, literal_).substitute({{membership.element, member}});
        ways_.push_back({std::nullopt, {Goal(goal_.graph(), rest)}, {member}});
        delay = 2;
      }
    }
    for (const Step& step : set_search::monotone_steps(goal_, literal_)) {
      if (add(step)) ways_.back().is_faithful = false;
    }
    if (scalar_cost(membership.set.operands()) <= max_scalar_cost / 100) add_branches(0);
    if (scalar_cost(membership.set.operands()) <= max_scalar_cost) add_multipliers(delay);
  }

  // An equation on a member may have only irrational solutions, which a box can hold where the function is smooth.
  void add_smooth_cases(std::size_t count) {
    constexpr std::size_t max_count = 32;
    for (std::size_t k = 0; count <= max_count && k < count; ++k) {
      try {
        const Goal narrowed = set_rules::on_branch(goal_, Step("point").set("literal", literal_).set("branch", k));
        ways_.push_back({.reduction = {}, .subgoals = {narrowed}, .delay = 2, .branch = k});
      } catch (const Rejected&) {
        continue;  // a constant gradient has rational solutions if any
      }
    }
  }

  Solver& solver_;
  const Goal& goal_;
  std::size_t literal_;
  std::optional<std::size_t>& branch_limit_;
  std::vector<Way>& ways_;
};

class Pursuit {
 public:
  Pursuit(Solver& solver, const Goal& goal, std::size_t literal, Effort effort)
      : solver_(solver), goal_(goal), literal_(literal), effort_(effort), plan_(solver.state<Plan>(goal)) {}

  Outcome run() {
    extend_plan();
    bool unfinished = plan_.branch_limit.has_value();
    for (std::size_t k = 0; k < plan_.ways->size(); ++k) {
      const Way way = (*plan_.ways)[k];
      if (way.is_spent) continue;
      Outcome outcome = effort_.level < way.delay ? Outcome::needs_effort() : follow(way);
      if (outcome.decided()) return outcome;
      (*plan_.ways)[k].is_spent = !outcome.unfinished;
      unfinished = unfinished || outcome.unfinished;
    }
    return Outcome::needs_effort(unfinished);
  }

 private:
  /// Works on a copy, so that an interruption leaves no half plan.
  void extend_plan() {
    const auto is_due = [&](const Plan& plan) {
      return plan.branch_limit && branch_limits[*plan.branch_limit].level <= effort_.level;
    };
    if (plan_.ways && !is_due(plan_)) return;
    Plan plan = plan_;
    if (!plan.ways) plan.ways.emplace();
    Planner planner(solver_, goal_, literal_, plan);
    if (!plan_.ways) planner.add_first_ways();
    while (is_due(plan)) planner.add_branches(*plan.branch_limit);
    plan_ = std::move(plan);
  }

  Outcome follow(const Way& way) {
    std::vector<Proof> premises;
    bool unfinished = false;
    for (std::size_t i = 0; i < way.subgoals.size(); ++i) {
      const Outcome outcome = solver_.attempt(way.subgoals[i], {effort_.level - way.delay});
      unfinished = unfinished || outcome.unfinished;
      if (outcome.proof) premises.push_back(*outcome.proof);
      if (outcome.witness && way.branch) {
        return solver_.exhibit(goal_, Step(outcome.witness->step()).set("literal", literal_).set("branch", *way.branch),
                               effort_);
      }
      if (!outcome.witness || (way.members.empty() && !way.is_faithful)) continue;
      const Point point = lifted(way, i, outcome.witness->point());
      Outcome confirmed = set_search::confirm_members(solver_, goal_, point, effort_);
      if (confirmed.decided()) return confirmed;
      unfinished = unfinished || confirmed.unfinished;
      if (way.is_faithful && i < way.members.size()) isolate(point);
    }
    if (way.reduction && premises.size() == way.subgoals.size()) return way.reduction->close(std::move(premises));
    return Outcome::needs_effort(unfinished);
  }

  [[nodiscard]] Point lifted(const Way& way, std::size_t subgoal, Point point) const {
    if (subgoal == 0) point.insert(way.given.begin(), way.given.end());
    const Membership* membership = held_membership(goal_.literals()[literal_]);
    if (subgoal >= way.members.size() || !set_rules::binds_variable(*membership)) return point;
    const Expr member = way.members[subgoal];
    const clarke::Vector value = clarke::vector_of(substitute(member, assign(variables_of(member), point)));
    for (std::size_t i = 0; i < value.size(); ++i) point[entries(membership->element)[i]] = value[i].approximate();
    return point;
  }

  // The chain rule gave too much at this point, where the set itself can be computed.
  void isolate(const Point& point) {
    const ConvexSet& set = held_membership(goal_.literals()[literal_])->set;
    if (set.is_constant() || plan_.isolated_before >= max_isolated_points || std::exchange(plan_.has_isolated, true))
      return;
    set_rules::Lists values;
    Point given;
    for (const Expr variable : set.free_variables()) {
      values.emplace_back();
      for (const Expr coordinate : entries(variable)) {
        values.back().push_back(given[coordinate] = point.contains(coordinate) ? point.at(coordinate) : 0);
      }
    }
    Step step("isolate");
    set_rules::set_lists(step.set("literal", literal_), "values", values);
    const Reduction reduction(goal_, step);
    solver_.state<Plan>(reduction.subgoals().back()).isolated_before = plan_.isolated_before + 1;
    plan_.ways->push_back({reduction, {reduction.subgoals().begin(), reduction.subgoals().end()}, {}, 0, true, given});
  }

  Solver& solver_;
  const Goal& goal_;
  std::size_t literal_;
  Effort effort_;
  Plan& plan_;
};

}  // namespace

Outcome variable_sets_tactic(Solver& solver, const Goal& goal, Effort effort) {
  const auto literal = literal_to_replace(goal);
  return literal ? Pursuit(solver, goal, *literal, effort).run() : Outcome::exhausted();
}

bool ranges_over_set(const Goal& goal) {
  const auto literal = literal_to_replace(goal);
  const Membership* membership = literal ? held_membership(goal.literals()[*literal]) : nullptr;
  return membership != nullptr && set_rules::binds_variable(*membership);
}

}  // namespace basin
