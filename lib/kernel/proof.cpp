#include "kernel/proof.hpp"

#include <algorithm>

#include "kernel/exhibit.hpp"
#include "kernel/rule.hpp"
#include "kernel/rules/sets/rules.hpp"

namespace basin {

void require_premises(std::span<const Goal> subgoals, std::span<const Proof> premises) {
  require(std::equal(subgoals.begin(), subgoals.end(), premises.begin(), premises.end(),
                     [](const Goal& subgoal, const Proof& premise) { return subgoal == premise.goal(); }),
          "the premises do not prove the subgoals");
}

Precision precision_of(const Step& step, int min_bits) {
  const std::size_t asked = step.numbers("bits").empty() ? 0 : step.index("bits", Precision::max_bits + 1);
  return {std::max(static_cast<int>(asked), min_bits)};
}

Reduction::Reduction(Goal goal, Step step)
    : goal_(std::move(goal)),
      step_(std::move(step)),
      subgoals_(rule_named(step_.rule())(goal_, step_, precision_of(step_))) {}

Proof Reduction::close(std::vector<Proof> premises) const {
  require_premises(subgoals_, premises);
  return Proof({goal_, step_, std::move(premises), nullptr});
}

Exhibit::Exhibit(Goal goal, Step step, int min_bits) : pending_(std::move(goal), std::move(step)) {
  const Goal solved = set_rules::on_branch(pending_.goal(), pending_.step());
  const Step& proposal = pending_.step();
  const Precision precision = precision_of(proposal, min_bits);
  const std::vector<Expr> coordinates = all_coordinates(solved);
  const auto values = proposal.numbers("values", coordinates.size());
  if (proposal.rule() == "crossing") {
    check_crossing(solved, proposal, std::max(precision.bits, 128));
    const auto radii = proposal.numbers("radii");
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      pending_.point_.emplace(coordinates[i], values[i] - radii[i]);
      pending_.far_corner_.emplace(coordinates[i], values[i] + radii[i]);
    }
    return;
  }
  const bool has_members = proposal.rule() == "member";
  require(has_members || proposal.rule() == "point", "a witness needs a 'point', a 'member' or a 'crossing' step");
  for (std::size_t i = 0; i < coordinates.size(); ++i) pending_.point_.emplace(coordinates[i], values[i]);
  const Goal left =
      has_members ? set_rules::choose_members(solved, proposal, pending_.point_, pending_.far_corner_) : solved;
  const Formula rest = check_point(left, pending_.point(), precision);
  const Goal open(solved.graph(), rest);
  for (const Formula& literal : open.literals()) subgoals_.emplace_back(solved.graph(), !literal);
}

Witness Exhibit::close(std::vector<Proof> premises) const {
  require_premises(subgoals_, premises);
  Witness witness = pending_;
  witness.premises_ = std::move(premises);
  return witness;
}

}  // namespace basin
