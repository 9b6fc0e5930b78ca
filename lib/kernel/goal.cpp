#include "kernel/goal.hpp"

#include <algorithm>

#include "kernel/ranges.hpp"

namespace basin {

struct Goal::Contents {
  Graph* graph = nullptr;
  Formula formula;
  std::vector<Formula> literals;
  // Each is made on first use.
  std::optional<std::vector<Expr>> variables, coordinates;
  std::optional<std::vector<Atom>> atoms;
  std::optional<std::vector<Range>> ranges;
  std::optional<std::size_t> scalar_cost;
};

Goal::Goal(Graph& graph, const Formula& conditions) : contents_(std::make_shared<Contents>()) {
  contents_->graph = &graph;
  contents_->formula = conditions;
  if (conditions.kind() == Formula::Kind::all) {
    contents_->literals.assign(conditions.parts().begin(), conditions.parts().end());
  } else {
    contents_->literals.push_back(conditions);
  }
}

Graph& Goal::graph() const { return *contents_->graph; }
const Formula& Goal::formula() const { return contents_->formula; }
std::span<const Formula> Goal::literals() const { return contents_->literals; }

std::span<const Expr> Goal::variables() const {
  if (!contents_->variables) contents_->variables = formula().variables();
  return *contents_->variables;
}

Expr Goal::fresh_variable(const std::string& stem, const Shape& shape) const {
  const std::vector<Expr> taken = variables_of(formula().expressions());
  for (int number = 1;; ++number) {
    const std::string name = stem + "#" + std::to_string(number);
    if (std::none_of(taken.begin(), taken.end(), [&](Expr variable) { return variable.name() == name; })) {
      return graph().variable(name, shape);
    }
  }
}

Goal Goal::replacing(std::size_t literal, const Formula& replacement) const {
  std::vector<Formula> parts = contents_->literals;
  parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(literal));
  parts.push_back(replacement);
  return {graph(), Formula::all(std::move(parts))};
}

std::size_t Goal::scalar_cost() const {
  if (!contents_->scalar_cost) {
    std::vector<Expr> terms;
    for (const Formula& literal : literals()) {
      if (literal.is_comparison()) terms.push_back(literal.term());
    }
    contents_->scalar_cost = basin::scalar_cost(terms);
  }
  return *contents_->scalar_cost;
}

std::span<const Atom> Goal::atoms() const {
  if (!contents_->atoms) {
    std::vector<Atom> atoms;
    for (const Formula& literal : literals()) {
      if (literal.kind() != Formula::Kind::every_entry) continue;
      for (const Expr term : entries(literal.term())) atoms.push_back({term, literal.relation()});
    }
    contents_->atoms = std::move(atoms);
  }
  return *contents_->atoms;
}

std::span<const Expr> Goal::coordinates() const {
  if (!contents_->coordinates) {
    std::vector<Expr> terms;
    for (const Atom& atom : atoms()) terms.push_back(atom.term);
    contents_->coordinates = coordinates_of(terms);
  }
  return *contents_->coordinates;
}

std::span<const Range> Goal::ranges() const {
  if (!contents_->ranges) contents_->ranges = derive_ranges(atoms(), coordinates());
  return *contents_->ranges;
}

}  // namespace basin
