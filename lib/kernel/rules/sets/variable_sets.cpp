// Replaces conditions on sets by comparisons.
#include <algorithm>

#include "clarke/branches.hpp"
#include "clarke/curvature.hpp"
#include "clarke/members.hpp"
#include "clarke/polytope.hpp"
#include "clarke/set_bounds.hpp"
#include "clarke/support.hpp"
#include "expr/build.hpp"

#include "kernel/rules/sets/fields.hpp"
#include "kernel/rules/sets/rules.hpp"

namespace basin::set_rules {
namespace {

using clarke::GeneralMember;

// Variables that are new to the goal and distinct from each other.
clarke::NewVariable new_variables(const Goal& goal) {
  return [goal, count = std::make_shared<int>()](const Shape& shape) {
    return goal.fresh_variable(std::string("s").append(std::to_string(++*count)), shape);
  };
}

void absorb(GeneralMember& whole, const GeneralMember& part) {
  whole.constraints.insert(whole.constraints.end(), part.constraints.begin(), part.constraints.end());
  whole.singular.insert(whole.singular.end(), part.singular.begin(), part.singular.end());
}

// Each entry of a member is that entry of some value. By Caratheodory's theorem, a member is a convex combination of
// one more value than it has entries.
GeneralMember hull_of_values(const ConvexSet& set, const clarke::NewVariable& make, Hull hull) {
  constexpr std::size_t max_size = 12;
  const std::size_t size = set.shape().size();
  require(size <= max_size, "the set has too many dimensions for copies");
  GeneralMember whole = clarke::general_member(set, make);
  const Expr first = whole.member;
  std::vector<Expr> parts = {hull == Hull::by_entry ? entry(first, 0) : first}, weights;
  while (parts.size() < (hull == Hull::by_entry ? size : size + 1)) {
    const GeneralMember copy = clarke::general_member(set, make);
    absorb(whole, copy);
    if (hull == Hull::by_entry) {
      parts.push_back(entry(copy.member, parts.size()));
      continue;
    }
    const Expr weight = weights.emplace_back(make({}));
    whole.constraints.push_back(is_nonnegative(weight) && is_nonnegative(1 - weight));
    parts.push_back(weight * (copy.member - first));
  }
  whole.constraints.push_back(is_nonnegative(1 - sum(set.graph(), weights)));
  whole.member = hull == Hull::by_entry ? stack(std::move(parts), set.shape()) : sum(set.graph(), parts);
  return whole;
}

Goal with_member(const Goal& goal, std::size_t literal, const GeneralMember& general) {
  const auto& membership = predicate_at<Membership>(goal, literal, Formula::Kind::holds);
  const Formula constraints = Formula::all(general.constraints), rest = without(goal, literal);
  if (binds_variable(membership)) {
    return {goal.graph(), constraints && rest.substitute({{membership.element, general.member}})};
  }
  return {goal.graph(), constraints && rest && is_zero(general.member - membership.element)};
}

// Where the general member does not speak for the set. Only conditions on other variables are kept.
void add_singular_case(const Goal& goal, const GeneralMember& general, std::vector<Goal>& subgoals) {
  const Formula singular = Formula::any(general.singular);
  if (singular.is_false()) return;
  std::vector<Formula> kept(goal.literals().begin(), goal.literals().end());
  std::erase_if(kept, [](const Formula& literal) { return literal.is_predicate(); });
  subgoals.emplace_back(goal.graph(), Formula::all(general.constraints) && Formula::all(std::move(kept)) && singular);
}

// Every direction is a positive multiple of one of these. Faces of the cube keep linear conditions linear.
std::vector<clarke::Extreme> all_directions(const Goal& goal, const Shape& shape) {
  constexpr std::size_t max_size_for_faces = 4;
  if (shape.size() > max_size_for_faces) {
    const Expr direction = goal.fresh_variable("direction", shape);
    return {{direction, is_zero(sqnorm(direction) - 1)}};
  }
  std::vector<clarke::Extreme> faces;
  for (std::size_t face = 0; face < 2 * shape.size(); ++face) {
    std::vector<Expr> parts;
    Formula where;
    for (std::size_t i = 0; i + 1 < shape.size(); ++i) {
      parts.push_back(goal.fresh_variable("direction" + std::to_string(i)));
      where = where && is_nonnegative(parts.back() + 1) && is_nonnegative(1 - parts.back());
    }
    parts.insert(parts.begin() + static_cast<std::ptrdiff_t>(face / 2), goal.graph().constant(face % 2 == 0 ? 1 : -1));
    faces.push_back({stack(std::move(parts), shape), where});
  }
  return faces;
}

}  // namespace

// No member's product with the direction passes the bound. Nor, with "nearby", does it pass that of every value.
std::vector<Goal> member_direction(const Goal& goal, const Step& step, Precision /*precision*/) {
  const auto& membership = predicate_at<Membership>(goal, literal_of(goal, step), Formula::Kind::holds);
  require(membership.element.is_constant() && membership.set.is_constant(), "the literal depends on a variable");
  const clarke::Vector direction = clarke::vector_of(step.numbers("direction", membership.element.size()));
  if (!flag(step, "nearby")) {
    const clarke::Real reach = inner_product(clarke::vector_of(membership.element), direction);
    const clarke::SetBounds bounds = clarke::bounds_of(membership.set);
    require((reach - support(goal.graph(), bounds.outer(), direction)).known_sign() > 0 ||
                (reach - bounds.support_bound(direction).value).known_sign() > 0,
            "the direction does not separate the element from the set");
    return {};
  }
  const GeneralMember general = clarke::general_member(membership.set, new_variables(goal));
  const Expr lead = dot(general.member - membership.element, array_of(goal.graph(), direction, membership.set.shape()));
  std::vector<Goal> subgoals = {{goal.graph(), Formula::all(general.constraints) && is_nonnegative(lead)}};
  add_singular_case(goal, general, subgoals);
  return subgoals;
}

// A member lies in the outer body, and a non-member outside the inner one.
std::vector<Goal> member_inequalities(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::size_t literal = literal_of(goal, step);
  const bool holds = goal.literals()[literal].kind() == Formula::Kind::holds;
  const auto& membership = predicate_at<Membership>(goal, literal, holds ? Formula::Kind::holds : Formula::Kind::fails);
  const clarke::SetBounds bounds = clarke::bounds_of(membership.set, clarke::many_pieces);
  const auto inside = clarke::inequalities_of(holds ? bounds.outer() : bounds.inner(), membership.element);
  require(inside.has_value(), "the set has no short description by inequalities");
  std::vector<Formula> parts(goal.literals().begin(), goal.literals().end());
  parts[literal] = holds ? *inside : !*inside;
  return {Goal(goal.graph(), Formula::all(std::move(parts)))};
}

// A member is a convex combination of the outer body's vertices, so the other conditions hold at one of those.
std::vector<Goal> member_corners(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::size_t literal = literal_of(goal, step);
  const auto& membership = predicate_at<Membership>(goal, literal, Formula::Kind::holds);
  const Formula rest = without(goal, literal);
  require(binds_variable(membership) && clarke::holds_at_an_extreme(rest, membership.element),
          "the other conditions may hold only between the vertices");
  const auto corners = clarke::vertices(goal.graph(), clarke::bounds_of(membership.set, clarke::many_pieces).outer());
  require(corners.has_value(), "the vertices cannot be listed");
  std::vector<Goal> subgoals;
  for (const clarke::Vector& corner : *corners) {
    const Expr member = array_of(goal.graph(), corner, membership.set.shape());
    subgoals.emplace_back(goal.graph(), rest.substitute({{membership.element, member}}));
  }
  return subgoals;
}

// Likewise, a member is a convex combination of the extremes whose conditions hold.
std::vector<Goal> member_branches(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::size_t literal = literal_of(goal, step);
  const auto& membership = predicate_at<Membership>(goal, literal, Formula::Kind::holds);
  const Formula rest = without(goal, literal);
  require(binds_variable(membership) && clarke::holds_at_an_extreme(rest, membership.element),
          "the other conditions may hold only between the gradients");
  const auto extremes = clarke::extremes_of(membership.set, max_branches);
  require(extremes.has_value(), "the branches cannot be listed");
  std::vector<Goal> subgoals;
  for (const clarke::Extreme& extreme : *extremes) {
    subgoals.emplace_back(goal.graph(), extreme.where && rest.substitute({{membership.element, extreme.member}}));
  }
  return subgoals;
}

Goal on_branch(const Goal& goal, const Step& step) {
  if (step.numbers("branch").empty()) return goal;
  const std::size_t literal = literal_of(goal, step);
  const auto& membership = predicate_at<Membership>(goal, literal, Formula::Kind::holds);
  const auto extremes = clarke::extremes_of(membership.set, max_branches);
  require(extremes.has_value(), "the branches cannot be listed");
  const clarke::Extreme& chosen = (*extremes)[step.index("branch", extremes->size())];
  Goal narrowed(goal.graph(), chosen.surely && is_zero(chosen.member - membership.element) && without(goal, literal));
  require(std::equal(goal.variables().begin(), goal.variables().end(), narrowed.variables().begin(),
                     narrowed.variables().end()),
          "the branch does not mention every variable");
  return narrowed;
}

// See GeneralMember. One value serves if the values form a convex set, as they do on a line, or if the other conditions
// hold at one of the values that a member combines. With "apart", either no norm vanishes or one does.
Elimination eliminate_member(const Goal& goal, const Step& step) {
  const std::size_t literal = literal_of(goal, step);
  const auto& membership = predicate_at<Membership>(goal, literal, Formula::Kind::holds);
  const auto hull = static_cast<Hull>(step.index("hull", 3));
  GeneralMember general = hull == Hull::unneeded ? clarke::general_member(membership.set, new_variables(goal))
                                                 : hull_of_values(membership.set, new_variables(goal), hull);
  require(hull != Hull::unneeded || general.is_convex || membership.element.size() == 1 ||
              (binds_variable(membership) && clarke::holds_at_an_extreme(without(goal, literal), membership.element)),
          "a member may lie between the gradients");
  Elimination result;
  std::vector<Goal> singular_cases;
  add_singular_case(goal, general, singular_cases);
  if (flag(step, "apart")) {
    require(hull == Hull::unneeded && !general.norms.empty(), "there are no norms to keep apart");
    GeneralMember smooth = clarke::general_member(membership.set, new_variables(goal), true);
    std::vector<Formula> vanishing;
    for (const Expr array : general.norms) {
      const std::vector<Expr> known = goal.formula().variables(), used = variables_of(array);
      require(std::includes(known.begin(), known.end(), used.begin(), used.end(),
                            [](Expr a, Expr b) { return a.name() < b.name(); }),
              "a norm is taken at a point that the goal does not name");
      smooth.constraints.push_back(is_positive(sqnorm(array)));
      vanishing.push_back(is_zero(array));
    }
    general.constraints.push_back(Formula::any(std::move(vanishing)));
    result = {{with_member(goal, literal, smooth)}, {smooth.member}};
  }
  result.subgoals.push_back(with_member(goal, literal, general));
  result.members.push_back(general.member);
  result.subgoals.insert(result.subgoals.end(), singular_cases.begin(), singular_cases.end());
  return result;
}

std::vector<Goal> member_multipliers(const Goal& goal, const Step& step, Precision /*precision*/) {
  return eliminate_member(goal, step).subgoals;
}

// A point outside a compact convex set passes its support in some direction, and so any lower bound on that.
std::vector<Goal> member_support(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::size_t literal = literal_of(goal, step);
  const auto& membership = predicate_at<Membership>(goal, literal, Formula::Kind::fails);
  std::vector<Formula> cases;
  for (const auto& [direction, where, surely] : all_directions(goal, membership.set.shape())) {
    const clarke::LowerSupport reach = clarke::lower_support(membership.set, direction);
    cases.push_back(where && is_positive(dot(direction, membership.element) - reach.value));
    cases.push_back(reach.singular);
  }
  return {goal.replacing(literal, Formula::any(std::move(cases)))};
}

std::vector<Goal> subset_member(const Goal& goal, const Step& step, Precision /*precision*/) {
  const std::size_t literal = literal_of(goal, step);
  const auto& inclusion = predicate_at<Inclusion>(goal, literal, Formula::Kind::fails);
  const Expr member = goal.fresh_variable("member", inclusion.subset.shape());
  return {goal.replacing(literal, is_member(member, inclusion.subset) && !is_member(member, inclusion.superset))};
}

std::vector<Goal> isolate(const Goal& goal, const Step& step, Precision /*precision*/) {
  const auto& membership = predicate_at<Membership>(goal, literal_of(goal, step), Formula::Kind::holds);
  const std::vector<Expr> variables = membership.set.free_variables();
  const Lists values = lists_of(step, "values");
  require(!values.empty() && values.size() == variables.size(), "each variable needs its values");
  Substitution there;
  std::vector<Expr> squares;
  for (std::size_t k = 0; k < values.size(); ++k) {
    require(values[k].size() == variables[k].size(), "the values do not fill a variable");
    there[variables[k]] = clarke::array_of(goal.graph(), clarke::vector_of(values[k]), variables[k].shape());
    squares.push_back(sqnorm(variables[k] - there[variables[k]]));
  }
  return {Goal(goal.graph(), goal.formula().substitute(there)),
          Goal(goal.graph(), is_positive(sum(goal.graph(), squares)) && goal.formula())};
}

}  // namespace basin::set_rules
