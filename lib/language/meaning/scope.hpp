// The declarations and assumptions of a file so far, and the claims that they frame.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "language/meaning/value.hpp"

namespace basin {

struct Declaration {
  std::string_view name;
  Value value;
  /// What each use of the name costs.
  Needs needs;
  /// Null for an array that the caller supplied.
  const Statement* statement = nullptr;
};

/// A variable, and what its region needs.
struct Region {
  Variable variable;
  Needs needs;
  /// For some values of the variables that it mentions, which it therefore restricts.
  bool may_be_empty = false;
};

class Scope {
 public:
  void declare(Declaration declaration);
  void add_variable(Region region);
  void assume(Formula formula, Needs needs);

  [[nodiscard]] const std::deque<Declaration>& declarations() const { return declarations_; }
  /// Among the first `visible` declarations. Null if there is none.
  [[nodiscard]] const Declaration* find(std::string_view name, std::size_t visible = SIZE_MAX) const;
  [[nodiscard]] const Variable* find_variable(Expr symbol) const;

  [[nodiscard]] std::vector<Variable> variables() const;
  [[nodiscard]] Formula assumptions() const { return assumptions_before(assumptions_.size()); }

  /// The claim that the condition holds under the regions and assumptions so far.
  [[nodiscard]] Claim claim(Graph& graph, std::string name, const Condition& condition, const Needs& needs) const;

  /// Where `region_of` a point has no value. Only parts of that same condition serve as guards.
  [[nodiscard]] std::vector<Hazard> hazards_of_region(Expr point) const;
  /// Where an assumption has no value once the variable moves alone, and so out of the regions that depend on it.
  [[nodiscard]] std::vector<Hazard> hazards_when_moved(const Variable& variable) const;

 private:
  struct Assumption {
    Formula formula;
    Needs needs;
    std::size_t variables_before = 0;
  };

  [[nodiscard]] Formula assumptions_before(std::size_t count) const;
  [[nodiscard]] Formula guard_of_region(std::size_t variable) const;
  /// The hazards of `needs`, after those of the sets that its variables range over.
  [[nodiscard]] std::vector<Hazard> with_those_of_sets(const Needs& needs) const;

  std::vector<std::size_t> add_involved(std::vector<Expr> pending, std::unordered_set<std::size_t>& involved) const;
  [[nodiscard]] std::vector<std::size_t> relevant_variables(const Needs& needs) const;

  std::deque<Declaration> declarations_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  std::deque<Region> regions_;
  ExprMap<std::size_t> by_symbol_;
  /// For each region, those that mention its variable.
  std::vector<std::vector<std::size_t>> dependents_;
  bool has_restricting_ = false;
  std::vector<Assumption> assumptions_;
};

}  // namespace basin
