#include "kernel/rules/algebra/terms.hpp"

#include <algorithm>

namespace basin {

std::vector<Expr> terms_of(std::span<const Atom> atoms) {
  std::vector<Expr> terms;
  terms.reserve(atoms.size());
  for (const Atom& atom : atoms) terms.push_back(atom.term);
  return terms;
}

bool has_elementary_function(const Goal& goal) {
  const std::vector<Expr> nodes = postorder(terms_of(goal.atoms()));
  return std::any_of(nodes.begin(), nodes.end(), [](Expr node) {
    return is_elementary(node.op()) && node.op() != Op::sqrt && !node.is_constant();
  });
}

bool binds_variables(const Formula& formula) {
  if (formula.is_predicate()) return !formula.predicate().bound_variables().empty();
  return !formula.is_comparison() && std::any_of(formula.parts().begin(), formula.parts().end(), binds_variables);
}

Goal in_place_of(const Goal& goal, std::size_t literal, const Formula& replacement) {
  std::vector<Formula> literals(goal.literals().begin(), goal.literals().end());
  literals[literal] = replacement;
  return {goal.graph(), Formula::all(std::move(literals))};
}

Goal with_terms(const Goal& goal, std::span<const Expr> terms, const Formula& condition) {
  ExprMap<Expr> changes;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (terms[i] != goal.atoms()[i].term) changes.emplace(goal.atoms()[i].term, terms[i]);
  }
  std::vector<Formula> literals{condition};
  for (const Formula& literal : goal.literals()) {
    std::vector<Formula> parts;
    bool changed = false;
    if (literal.kind() == Formula::Kind::every_entry) {
      for (const Expr term : entries(literal.term())) {
        const auto change = changes.find(term);
        changed = changed || change != changes.end();
        parts.push_back(Formula::every_entry(change == changes.end() ? term : change->second, literal.relation()));
      }
    }
    literals.push_back(changed ? Formula::all(std::move(parts)) : literal);
  }
  return {goal.graph(), Formula::all(std::move(literals))};
}

}  // namespace basin
