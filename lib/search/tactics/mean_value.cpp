#include "kernel/rules/structure/mean_value.hpp"

#include <algorithm>
#include <array>

#include "search/tactics/structure.hpp"

namespace basin {
namespace {

constexpr std::size_t max_variables = 4;

/// The first step that the kernel takes, if any.
struct MeanValuePlan {
  explicit MeanValuePlan(const Goal& goal) {
    const auto variables = goal.variables();
    for (const int order : {1, 2}) {
      for (std::size_t i = 0; i < variables.size(); ++i) {
        for (std::size_t j = 0; j < variables.size(); ++j) {
          if (i == j || !is_pair(goal, variables[i], variables[j])) continue;
          const Step candidate = Step("mean_value").set("fixed", i).set("moving", j).set("order", order);
          try {
            static_cast<void>(mean_value_rule(goal, candidate, {}));
          } catch (const Rejected&) {
            continue;
          }
          step = candidate;
          fixed = variables[i];
          moving = variables[j];
          return;
        }
      }
    }
  }

  /// The difference of the two occurs in the conclusion. Few other goals get as far as the kernel.
  static bool is_pair(const Goal& goal, Expr a, Expr b) {
    if (a.shape() != b.shape()) return false;
    const std::vector<Expr> nodes = postorder(goal.literals().back().term());
    return std::ranges::any_of(nodes, [&](Expr node) {
      return node.op() == Op::subtract && std::ranges::is_permutation(node.operands(), std::array{a, b});
    });
  }

  std::optional<Step> step;
  Expr fixed, moving;
};

}  // namespace

Outcome try_mean_value(Solver& solver, const Goal& goal, Effort effort) {
  const std::size_t count = goal.variables().size();
  if (count < 2 || count > max_variables || !goal.literals().back().is_comparison()) return Outcome::exhausted();
  const MeanValuePlan plan = solver.state<MeanValuePlan>(goal);
  if (!plan.step) return Outcome::exhausted();
  // Where the form is negative, so is the slack between two points close by.
  return solver.apply(goal, *plan.step, effort, [&](std::size_t, Point point) {
    const Expr direction = mean_value_direction(goal, plan.moving);
    for (std::size_t i = 0; i < plan.moving.size(); ++i) {
      const Rational offset = (direction.is_constant() ? 1 : point[entries(direction)[i]]) / 4096;
      Rational& value = point[entries(plan.moving)[i]];
      point[entries(plan.fixed)[i]] = value - offset;
      value += offset;
    }
    return point;
  });
}

}  // namespace basin
