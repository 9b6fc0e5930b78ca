#include "kernel/rules/structure/separable.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"

namespace basin {
namespace {

constexpr int max_distribution_depth = 4;

// Groups the coordinates of a goal, by their indices, and leaves the shared ones out.
class Groups {
 public:
  Groups(const Goal& goal, std::span<const std::size_t> shared) : leaders_(goal.coordinates().size()) {
    std::iota(leaders_.begin(), leaders_.end(), std::size_t{0});
    for (std::size_t i = 0; i < leaders_.size(); ++i) indices_.emplace(goal.coordinates()[i], i);
    for (const std::size_t index : shared) indices_.erase(goal.coordinates()[index]);
  }

  [[nodiscard]] std::vector<std::size_t> own_coordinates(Expr term) const {
    std::vector<std::size_t> own;
    for (const Expr coordinate : coordinates_of(term)) {
      if (const auto found = indices_.find(coordinate); found != indices_.end()) own.push_back(found->second);
    }
    return own;
  }

  std::size_t leader(std::size_t index) {
    while (leaders_[index] != index) index = leaders_[index] = leaders_[leaders_[index]];
    return index;
  }

  void join(std::span<const std::size_t> indices) {
    for (const std::size_t index : indices) leaders_[leader(index)] = leader(indices[0]);
  }

 private:
  ExprMap<std::size_t> indices_;
  std::vector<std::size_t> leaders_;
};

// Appends terms that add up to factor * term. A factor or divisor common to all parts is distributed.
void collect_addends(Expr term, Expr factor, const Groups& groups, int depth, std::vector<Expr>& addends) {
  for (const Addend& addend : addends_of(term)) {
    term.graph().deadline.check();
    const Expr rest = addend.rest, scaled = addend.factor * factor;
    const bool distributes = depth < max_distribution_depth && (rest.op() == Op::multiply || rest.op() == Op::divide);
    const auto is_common = [&](std::size_t operand) { return groups.own_coordinates(rest.operand(operand)).empty(); };
    if (distributes && is_common(1) && !is_common(0)) {
      const Expr outside = rest.op() == Op::divide ? scaled / rest.operand(1) : scaled * rest.operand(1);
      collect_addends(rest.operand(0), outside, groups, depth + 1, addends);
    } else if (distributes && rest.op() == Op::multiply && is_common(0) && !is_common(1)) {
      collect_addends(rest.operand(1), scaled * rest.operand(0), groups, depth + 1, addends);
    } else {
      addends.push_back(scaled * rest);
    }
  }
}

// A part before it is renamed.
struct Draft {
  std::vector<std::size_t> coordinates;
  std::vector<std::vector<Expr>> addends;  ///< of each sum
  std::vector<Formula> constraints;
};

Separation::Part finish(const Goal& goal, Draft draft, std::vector<Expr>& names) {
  Separation::Part part;
  Substitution renaming;
  for (const std::size_t index : draft.coordinates) {
    const std::size_t position = part.names.size();
    if (position == names.size()) names.push_back(goal.fresh_variable("part" + std::to_string(position)));
    const Expr coordinate = goal.coordinates()[index];
    part.coordinates.push_back(coordinate);
    part.names.push_back(names[position]);
    renaming.emplace(coordinate, names[position]);
    const Range& range = goal.ranges()[index];
    if (range.lower) draft.constraints.push_back(is_nonnegative(coordinate - *range.lower));
    if (range.upper) draft.constraints.push_back(is_nonnegative(*range.upper - coordinate));
  }
  for (const std::vector<Expr>& addends : draft.addends) {
    std::vector<Expr> renamed = substitute(addends, renaming);
    std::sort(renamed.begin(), renamed.end(), StructuralOrder());
    part.shares.push_back(sum(goal.graph(), renamed));
  }
  part.constraints = Formula::all(std::move(draft.constraints)).substitute(renaming);
  return part;
}

Expr weighted_sum(std::span<const Rational> multipliers, std::span<const Expr> terms) {
  Expr total = terms[0].graph().constant(0);
  for (std::size_t i = 0; i < terms.size(); ++i) total = total + multipliers[i] * terms[i];
  return total;
}

// Whether the combination of the atoms is positive at a solution, and not only nonnegative.
bool is_strict(const Goal& goal, std::span<const std::size_t> atoms, std::span<const Rational> multipliers) {
  bool strict = false;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const Relation relation = goal.atoms()[atoms[i]].relation;
    require(relation == Relation::zero || (relation != Relation::nonzero && multipliers[i] > 0),
            "a multiplier does not keep the sign of its atom");
    strict = strict || relation == Relation::positive;
  }
  return strict;
}

}  // namespace

Separation::Separation(const Goal& goal, std::span<const std::size_t> atoms, std::span<const std::size_t> shared) {
  Groups groups(goal, shared);
  const std::size_t only_shared = goal.coordinates().size();
  std::vector<std::vector<Expr>> addends(atoms.size());
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    collect_addends(goal.atoms()[atoms[i]].term, goal.graph().constant(1), groups, 0, addends[i]);
    for (const Expr addend : addends[i]) groups.join(groups.own_coordinates(addend));
  }

  std::map<std::size_t, Draft> drafts;  // by leader
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    std::vector<Expr> constant;
    for (const Expr addend : addends[i]) {
      if (addend.is_constant()) {
        constant.push_back(addend);
        continue;
      }
      const std::vector<std::size_t> own = groups.own_coordinates(addend);
      Draft& draft = drafts[own.empty() ? only_shared : groups.leader(own[0])];
      draft.addends.resize(atoms.size());
      draft.addends[i].push_back(addend);
    }
    constants_.push_back(sum(goal.graph(), constant));
  }
  for (std::size_t index = 0; index < only_shared; ++index) {
    if (const auto draft = drafts.find(groups.leader(index)); draft != drafts.end()) {
      draft->second.coordinates.push_back(index);
    }
  }

  std::vector<Formula> on_shared;
  for (std::size_t i = 0; i < goal.atoms().size(); ++i) {
    if (std::find(atoms.begin(), atoms.end(), i) != atoms.end()) continue;
    const Atom& atom = goal.atoms()[i];
    const std::vector<std::size_t> own = groups.own_coordinates(atom.term);
    if (own.empty()) {
      on_shared.push_back(atom.formula());
      continue;
    }
    const auto draft = drafts.find(groups.leader(own[0]));
    const auto is_inside = [&](std::size_t index) { return groups.leader(index) == draft->first; };
    if (draft != drafts.end() && std::all_of(own.begin(), own.end(), is_inside)) {
      draft->second.constraints.push_back(atom.formula());
    }
  }
  std::vector<Expr> names;
  for (auto& [leader, draft] : drafts) {
    goal.graph().deadline.check();
    draft.coordinates.insert(draft.coordinates.end(), shared.begin(), shared.end());
    draft.constraints.insert(draft.constraints.end(), on_shared.begin(), on_shared.end());
    parts_.push_back(finish(goal, std::move(draft), names));
  }
}

// Sound because a solution makes the combination nonnegative, and gives each part a point that meets its constraints.
// If no part exceeds its bound there, the bounds and the constant add up to at least the combination, which the last
// subgoal rules out. A bound that is undefined would make its subgoal hold for nothing, so each is checked.
std::vector<Goal> separation_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::vector<std::size_t> atoms = step.indices("atoms", goal.atoms().size());
  const std::vector<std::size_t> shared = step.indices("shared", goal.coordinates().size());
  require(!atoms.empty() && atoms.size() <= 16, "the number of atoms is not from 1 to 16");
  require(std::adjacent_find(shared.begin(), shared.end(), std::greater_equal<>()) == shared.end(),
          "the shared coordinates do not ascend");
  const std::span<const Rational> multipliers = step.numbers("multipliers", atoms.size());
  const bool strict_sum = is_strict(goal, atoms, multipliers);
  const Separation separation(goal, atoms, shared);
  const std::span<const Rational> bounds = step.numbers("bounds", separation.parts().size());
  const bool strict_parts = step.index("strict", 2) == 1 && !bounds.empty();

  Point anchor;
  if (!step.numbers("anchor").empty()) {
    const std::span<const Rational> values = step.numbers("anchor", goal.coordinates().size());
    for (std::size_t i = 0; i < values.size(); ++i) anchor.emplace(goal.coordinates()[i], values[i]);
  }
  std::vector<Goal> subgoals;
  std::unordered_set<Goal> seen;
  const auto add_subgoal = [&](const Formula& conditions) {
    const Goal subgoal(goal.graph(), conditions);
    if (!conditions.is_false() && seen.insert(subgoal).second) subgoals.push_back(subgoal);
  };
  std::vector<Expr> total{weighted_sum(multipliers, separation.constants())};
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const Separation::Part& part = separation.parts()[i];
    const Expr share = weighted_sum(multipliers, part.shares);
    Expr bound = goal.graph().constant(bounds[i]);
    if (!anchor.empty()) {
      Substitution values;
      for (std::size_t j = 0; j < part.names.size(); ++j) {
        values.emplace(part.names[j], goal.graph().constant(anchor.at(part.coordinates[j])));
      }
      bound = bound + substitute(share, values);
      require(bound.is_constant() && enclose(bound).defined(), "a part is not defined at the anchor");
    }
    add_subgoal(part.constraints && (strict_parts ? is_nonnegative(share - bound) : is_positive(share - bound)));
    total.push_back(bound);
  }
  const Expr slack = sum(goal.graph(), total);
  add_subgoal(strict_sum || strict_parts ? is_positive(slack) : is_nonnegative(slack));
  return subgoals;
}

}  // namespace basin
