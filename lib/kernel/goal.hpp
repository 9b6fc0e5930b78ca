// What a proof establishes: that some conditions have no common solution.
//
// A claim is proved by showing that its regions, its assumptions and the negation of its conclusion cannot all hold.
// A comparison whose term is undefined at a point does not hold there. So a rule may drop conditions freely, but each
// term that it adds must be defined at the points that it has to account for.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expr/formula.hpp"

namespace basin {

/// A term and how it compares with zero.
struct Atom {
  Expr term;
  Relation relation = Relation::nonnegative;

  [[nodiscard]] Formula formula() const { return Formula::every_entry(term, relation); }
};

/// An interval with exact ends; a missing end is infinite.
struct Range {
  std::optional<Rational> lower, upper;

  [[nodiscard]] bool is_bounded() const { return lower && upper; }
};

/// "No point satisfies all the literals." An immutable value, cheap to copy. For one thread at a time.
class Goal {
 public:
  /// The literals are the distinct parts of the conjunction, in order. By convention the negated conclusion is last.
  Goal(Graph& graph, const Formula& conditions);

  [[nodiscard]] Graph& graph() const;
  [[nodiscard]] const Formula& formula() const;
  [[nodiscard]] std::span<const Formula> literals() const;
  /// The free whole variables, ordered by name.
  [[nodiscard]] std::span<const Expr> variables() const;
  /// A variable that the goal does not mention, bound or free. The same goal and stem give the same one.
  [[nodiscard]] Expr fresh_variable(const std::string& stem, const Shape& shape = {}) const;

  /// The goal with one literal replaced; the replacement comes last.
  [[nodiscard]] Goal replacing(std::size_t literal, const Formula& replacement) const;

  /// About how many scalar operations its comparisons take. The scalar view below costs that much to make, so
  /// methods for large arrays work on the literals, and other methods ask this first.
  [[nodiscard]] std::size_t scalar_cost() const;

  /// The scalar view: an atom for each entry of each `every_entry` literal, in order. Other literals are left out.
  [[nodiscard]] std::span<const Atom> atoms() const;
  /// The coordinates that the atoms mention.
  [[nodiscard]] std::span<const Expr> coordinates() const;
  /// For each of them, a range that holds it at every solution; empty (lower > upper) only if there is none.
  /// Derived without hardware rounding, so the same in every run.
  [[nodiscard]] std::span<const Range> ranges() const;

  bool operator==(const Goal& other) const { return formula() == other.formula(); }

 private:
  struct Contents;
  std::shared_ptr<Contents> contents_;
};

}  // namespace basin

template <>
struct std::hash<basin::Goal> {
  std::size_t operator()(const basin::Goal& goal) const { return goal.formula().hash(); }
};
