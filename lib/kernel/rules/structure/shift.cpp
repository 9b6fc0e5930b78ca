#include "kernel/rules/structure/shift.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "expr/build.hpp"
#include "kernel/rules/algebra/terms.hpp"
#include "linalg/exact.hpp"

namespace basin {
namespace {

constexpr std::size_t max_variables = 40;
constexpr std::size_t max_nodes = 2000;

// A term that cancels in a combination must still be defined, so it is a use of its variables like any other.
void add_inner_terms(Expr combination, std::vector<Expr>& terms) {
  const auto is_addend = [](Expr node) {
    return node.op() != Op::add && node.op() != Op::subtract && split_factor(node).rest == node;
  };
  for (const Expr node : postorder({&combination, 1}, is_addend)) {
    if (is_addend(node)) terms.insert(terms.end(), node.operands().begin(), node.operands().end());
  }
}

// The outermost rational combinations: the goal's own expressions, and the operands of each addend of one. Every use of
// a variable is an addend of one of them. None if there are too many.
std::vector<std::vector<Addend>> combinations_of(const Goal& goal) {
  std::vector<std::vector<Addend>> found;
  std::unordered_set<Expr> seen;
  for (std::vector<Expr> pending = goal.formula().expressions(); !pending.empty();) {
    const Expr next = pending.back();
    pending.pop_back();
    if (next.is_constant() || !seen.insert(next).second) continue;
    if (seen.size() > max_nodes) return {};
    found.push_back(addends_of(next));
    add_inner_terms(next, pending);
  }
  return found;
}

}  // namespace

std::vector<std::size_t> redundant_variables(const Goal& goal) {
  const std::span<const Expr> variables = goal.variables();
  if (variables.size() < 2 || variables.size() > max_variables || binds_variables(goal.formula())) return {};
  const std::vector<std::vector<Addend>> combinations = combinations_of(goal);
  if (combinations.empty()) return {};
  // A row for each combination and shape: the factors of the variables of that shape.
  std::set<std::vector<Rational>> rows;
  for (const std::vector<Addend>& combination : combinations) {
    goal.graph().deadline.check();
    std::vector<Rational> factors(variables.size());
    for (const Addend& addend : combination) {
      const auto found = std::find(variables.begin(), variables.end(), addend.rest);
      if (found != variables.end()) factors[static_cast<std::size_t>(found - variables.begin())] += addend.factor;
    }
    for (std::size_t first = 0; first < variables.size(); ++first) {
      if (factors[first].is_zero()) continue;
      std::vector<Rational> row(variables.size());
      for (std::size_t i = first; i < variables.size(); ++i) {
        if (variables[i].shape() == variables[first].shape()) row[i] = std::exchange(factors[i], 0);
      }
      rows.insert(std::move(row));
    }
  }
  std::vector<Rational> entries;
  for (const std::vector<Rational>& row : rows) entries.insert(entries.end(), row.begin(), row.end());
  const Matrix<Rational> matrix(rows.size(), variables.size(), std::move(entries));
  std::vector<std::size_t> redundant;
  if (rank(matrix) == variables.size()) return redundant;
  for (std::size_t count = 1; count <= variables.size(); ++count) {
    if (rank(matrix.view().block(0, 0, rows.size(), count)) + redundant.size() < count) redundant.push_back(count - 1);
  }
  return redundant;
}

// Sound because the column of a redundant variable is a combination of the other columns of its shape. So its value
// at a solution can be moved onto those variables, and every combination that the goal uses stays as it was.
std::vector<Goal> shift_rule(const Goal& goal, const Step& /*step*/, Precision /*precision*/) {
  Substitution zeros;
  for (const std::size_t index : redundant_variables(goal)) {
    const Expr variable = goal.variables()[index];
    zeros.emplace(variable, goal.graph().constant(0, variable.shape()));
  }
  require(!zeros.empty(), "no variable is redundant");
  return {Goal(goal.graph(), goal.formula().substitute(zeros))};
}

}  // namespace basin
