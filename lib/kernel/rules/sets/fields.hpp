// How the steps for sets store their numbers, and what their rules share.
#pragma once

#include "clarke/body.hpp"
#include "clarke/predicates.hpp"
#include "kernel/rule.hpp"

namespace basin::set_rules {

/// The predicate of a literal that must be of this class and kind. Throws Rejected.
template <class Derived>
[[nodiscard]] const Derived& predicate_at(const Goal& goal, std::size_t literal, Formula::Kind kind) {
  const Formula& found = goal.literals()[literal];
  require(found.kind() == kind && found.predicate_as<Derived>() != nullptr, "the literal is of another kind");
  return *found.predicate_as<Derived>();
}

[[nodiscard]] inline std::size_t literal_of(const Goal& goal, const Step& step) {
  return step.index("literal", goal.literals().size());
}

/// Whether the field is 1. It may be 0 or absent.
[[nodiscard]] inline bool flag(const Step& step, std::string_view field) {
  return !step.numbers(field).empty() && step.index(field, 2) == 1;
}

/// The goal's other literals.
[[nodiscard]] Formula without(const Goal& goal, std::size_t literal);
/// Whether the element is a whole variable on which the set does not depend.
[[nodiscard]] bool binds_variable(const Membership& membership);

/// Lists of numbers are stored one after another, with their lengths in the field NAME_lengths.
using Lists = std::vector<std::vector<Rational>>;
void set_lists(Step& step, const std::string& field, const Lists& lists);
[[nodiscard]] Lists lists_of(const Step& step, const std::string& field);

/// Rational vectors, one after another.
[[nodiscard]] std::vector<Rational> flattened(std::span<const clarke::Vector> hints);
[[nodiscard]] std::vector<clarke::Vector> hints_of(std::span<const Rational> numbers, const ConvexSet& set);

void set_weights(Step& step, std::span<const clarke::Weights> weights);
[[nodiscard]] std::vector<clarke::Weights> weights_of(const Step& step, std::size_t count);

}  // namespace basin::set_rules
