// Finds weights, separating directions and outlying members.
#include <algorithm>

#include "clarke/nearest.hpp"
#include "clarke/polytope.hpp"
#include "kernel/rules/sets/fields.hpp"
#include "search/tactics/sets/memory.hpp"
#include "search/tactics/sets/tactics.hpp"

namespace basin {
namespace {

using clarke::Body;
using clarke::Vector;
using set_rules::flattened;
using set_search::known_bounds;
using set_search::known_placement;

bool has_goldstein(const ConvexSet& set) {
  return set.kind() == ConvexSet::Kind::goldstein || std::any_of(set.parts().begin(), set.parts().end(), has_goldstein);
}

// A direction that people can read, if one separates too.
std::vector<Rational> shortened(Solver& solver, const Membership& membership, const Vector& direction) {
  Rational largest;
  for (const Rational& x : approximate(direction)) largest = max(largest, abs(x));
  const Body outer = known_bounds(solver, membership.set)->outer();
  for (const double tolerance : {1e-1, 1e-3, 1e-6}) {
    const Vector simple = clarke::simplified(to_doubles(scaled(direction, 1 / largest)), tolerance);
    if (separates(membership.set.graph(), outer, clarke::vector_of(membership.element), simple))
      return approximate(simple);
  }
  return approximate(direction);
}

std::vector<Step> steps_for(Solver& solver, const Membership& membership, bool holds) {
  const clarke::Placement placement = known_placement(solver, membership.element, membership.set);
  if (!holds && placement.weights) {
    Step step("member_weights");
    set_rules::set_weights(step.set("hints", flattened(placement.hints)), {&*placement.weights, 1});
    return {step};
  }
  if (holds && placement.direction)
    return {Step("member_direction").set("direction", shortened(solver, membership, *placement.direction))};
  if (holds && placement.beyond_inner && has_goldstein(membership.set)) {
    return {Step("member_direction").set("direction", approximate(*placement.beyond_inner)).set("nearby", 1)};
  }
  if (holds && placement.beyond_inner && membership.set.kind() == ConvexSet::Kind::clarke) {
    const Vector& direction = *placement.beyond_inner;
    const clarke::Real gap =
        inner_product(clarke::vector_of(membership.element), direction) -
        support(membership.set.graph(), known_bounds(solver, membership.set)->inner(placement.hints), direction);
    Step step("member_nearby");
    step.set("direction", approximate(direction)).set("margin", round_to_bits(gap.approximate() / 2, 4));
    return {Step(step).set("radius", Rational(1, 8)), step.set("radius", Rational(1, 4096))};
  }
  return {};
}

// Compares a body around the subset with one within the superset, as the kernel will.
class InclusionSearch {
 public:
  InclusionSearch(Solver& solver, const Inclusion& inclusion) : solver_(solver), inclusion_(inclusion) {}

  // Steps that show the inclusion.
  std::vector<Step> proofs() {
    std::vector<Step> steps;
    try {
      compare(steps);
    } catch (const TooLarge&) {
      steps.clear();  // the subset has no outer body
    }
    return steps;
  }

  // Steps that exhibit a member of the subset that seems to lie outside the superset.
  std::vector<Step> examples() {
    if (!proofs().empty()) return {};
    const auto small = known_bounds(solver_, inclusion_.subset), large = known_bounds(solver_, inclusion_.superset);
    std::vector<Step> steps;
    if (add_examples(*small, steps)) return steps;
    suspects_.clear();
    const clarke::BasicBody<double> rough = clarke::rough_copy(large->inner());
    for (const auto& member : clarke::outlying_members(graph(), small->inner(), large->inner())) {
      const auto nearest = clarke::roughly_nearest(rough, member.point, graph().deadline).point;
      if (suspects_.size() < max_suspects)
        suspects_.push_back(clarke::exactly(clarke::plus(member.point, nearest, -1)));
    }
    for (std::size_t i = 0; i < 2 * std::min(rough.dimension(), max_suspects); ++i) {
      suspects_.push_back(clarke::scaled(clarke::unit_vector(rough.dimension(), i / 2), i % 2 == 0 ? 1 : -1));
    }
    add_examples(*small, steps);
    return steps;
  }

 private:
  static constexpr std::size_t max_suspects = 6;

  [[nodiscard]] Graph& graph() const { return inclusion_.subset.graph(); }

  void compare(std::vector<Step>& steps) {
    Body small = known_bounds(solver_, inclusion_.subset, clarke::many_pieces)->outer();
    const auto bounds = known_bounds(solver_, inclusion_.superset, clarke::many_pieces);
    std::vector<Vector> hints;
    if (!bounds->is_exact()) {
      for (const Vector& corner : vertices(graph(), small).value_or(std::vector<Vector>())) {
        hints = place(*bounds, corner, std::move(hints)).hints;
      }
    }
    Body large = bounds->inner(hints);
    cancel_for_inclusion(graph(), small, large);
    std::optional<Step> step = by_facets(small, large, 100);
    if (!step && suspects_.empty()) step = by_vertices(small, large);
    if (!step && suspects_.empty()) step = by_facets(small, large, 6000);
    if (step) steps.push_back(step->set("hints", flattened(hints)));
  }

  std::optional<Step> by_facets(const Body& small, const Body& large, std::size_t max_candidates) {
    const auto normals = facet_normals(graph(), large, max_candidates);
    if (!normals) return std::nullopt;
    for (const Vector& normal : *normals) {
      const bool is_within = (support(graph(), large, normal) - support(graph(), small, normal)).known_sign() >= 0;
      if (!is_within && suspects_.size() < max_suspects) suspects_.push_back(clarke::vector_of(approximate(normal)));
    }
    return suspects_.empty() ? std::optional(Step("subset_facets")) : std::nullopt;
  }

  std::optional<Step> by_vertices(const Body& small, const Body& large) {
    const auto corners = vertices(graph(), small);
    if (!corners) return std::nullopt;
    std::vector<clarke::Weights> weights;
    for (const Vector& corner : *corners) {
      clarke::Location location = locate(graph(), large, corner);
      if (location.direction) suspects_.push_back(*location.direction);
      if (!location.weights) return std::nullopt;
      weights.push_back(std::move(*location.weights));
    }
    Step step("subset_vertices");
    set_rules::set_weights(step, weights);
    return step;
  }

  // Whether one of them is certain.
  bool add_examples(const clarke::SetBounds& small, std::vector<Step>& steps) {
    for (const Vector& direction : suspects_) {
      const std::vector<Vector> hints = small.propose(direction);
      const clarke::Member<clarke::Real> member = farthest(small.inner(hints), direction);
      const clarke::Placement placement =
          known_placement(solver_, array_of(graph(), member.point, inclusion_.subset.shape()), inclusion_.superset);
      if (placement.direction) steps.clear();
      if (placement.direction || placement.beyond_inner) {
        steps.push_back(Step("subset_example").set("hints", flattened(hints)).set("selection", member.selection));
      }
      if (placement.direction) return true;
    }
    return false;
  }

  Solver& solver_;
  const Inclusion& inclusion_;
  std::vector<Vector> suspects_;  // directions in which the subset may reach farther
};

std::vector<Step> steps_for(Solver& solver, const Formula& literal) {
  const bool holds = literal.kind() == Formula::Kind::holds;
  if (const auto* membership = literal.predicate_as<Membership>()) return steps_for(solver, *membership, holds);
  if (literal.predicate_as<LocallyLipschitz>() != nullptr) return {Step("lipschitz")};
  const auto* inclusion = literal.predicate_as<Inclusion>();
  if (inclusion == nullptr) return {};
  if (holds) return InclusionSearch(solver, *inclusion).examples();
  std::vector<Step> steps = InclusionSearch(solver, *inclusion).proofs();
  if (steps.empty() && has_goldstein(inclusion->subset)) steps.emplace_back("subset_member");
  return steps;
}

struct Candidates {
  explicit Candidates(const Goal& /*goal*/) {}
  std::optional<std::vector<Step>> steps;
};

}  // namespace

Outcome constant_sets_tactic(Solver& solver, const Goal& goal, Effort effort) {
  const auto is_constant = [](const Formula& literal) { return literal.is_predicate() && literal.variables().empty(); };
  if (std::none_of(goal.literals().begin(), goal.literals().end(), is_constant)) return Outcome::exhausted();
  auto& known = solver.state<Candidates>(goal).steps;
  if (!known) {
    std::vector<Step> steps;
    for (std::size_t i = goal.literals().size(); i-- > 0;) {
      try {
        if (!is_constant(goal.literals()[i])) continue;
        for (Step& step : steps_for(solver, goal.literals()[i])) steps.push_back(step.set("literal", i));
      } catch (const TooLarge&) {
        continue;  // another literal may be easier
      }
    }
    known = std::move(steps);
  }
  bool unfinished = false;
  for (const Step& step : std::vector(*known)) {
    Outcome outcome = solver.apply(goal, step, effort);
    if (outcome.decided()) return outcome;
    unfinished = unfinished || outcome.unfinished;
  }
  return Outcome::needs_effort(unfinished);
}

}  // namespace basin
