#include "kernel/rules/algebra/elimination.hpp"

#include <algorithm>
#include <set>

#include "expr/build.hpp"
#include "expr/polynomial.hpp"
#include "kernel/rules/algebra/terms.hpp"

namespace basin {
namespace {

Elimination eliminate_variable(const Goal& goal, const Step& step) {
  require(!binds_variables(goal.formula()), "a predicate has variables of its own");
  const std::size_t which = step.index("literal", goal.literals().size());
  const Formula& equation = goal.literals()[which];
  require(equation.kind() == Formula::Kind::every_entry && equation.relation() == Relation::zero,
          "the literal is not an equation");
  const Expr variable = goal.variables()[step.index("variable", goal.variables().size())];
  const Expr value = solve_for(equation.term(), variable);
  require(static_cast<bool>(value), "the equation cannot be solved for the variable");
  const Substitution values{{variable, value}};
  return {Goal(goal.graph(), goal.replacing(which, Formula()).formula().substitute(values)), values};
}

Elimination eliminate_coordinates(const Goal& goal, const Step& step) {
  const std::vector<std::size_t> equations = step.indices("atoms", goal.atoms().size());
  const std::vector<std::size_t> unknowns = step.indices("coordinates", goal.coordinates().size());
  require(!equations.empty() && equations.size() == unknowns.size(), "each equation needs one coordinate");
  std::vector<Expr> terms = terms_of(goal.atoms());
  for (std::size_t i = 0; i < equations.size(); ++i) {
    goal.graph().deadline.check();
    require(goal.atoms()[equations[i]].relation == Relation::zero, "the atom is not an equation");
    const Expr unknown = goal.coordinates()[unknowns[i]];
    const Expr value = solve_for(terms[equations[i]], unknown);
    require(static_cast<bool>(value), "the equation cannot be solved for the coordinate");
    terms[equations[i]] = goal.graph().constant(0);
    terms.push_back(unknown);  // past the atoms, so that later equations reach its value too
    terms = substitute(terms, {{unknown, value}});
  }
  const std::size_t atom_count = goal.atoms().size();
  Substitution values;
  for (std::size_t i = 0; i < unknowns.size(); ++i) values[goal.coordinates()[unknowns[i]]] = terms[atom_count + i];
  return {with_terms(goal, std::span(terms).first(atom_count), Formula()), std::move(values)};
}

std::vector<std::size_t> reciprocal_symbols(const Goal& goal, Expansion& expansion) {
  std::set<std::size_t> found;
  for (const Atom& atom : goal.atoms()) {
    for (const Polynomial::Term& term : expansion(atom.term).terms()) {
      for (const std::size_t number : term.monomial.factors()) {
        const Expr symbol = expansion.symbols()[number];
        if (symbol.op() == Op::divide && symbol.operand().is(1)) found.insert(number);
      }
    }
  }
  return {found.begin(), found.end()};
}

// The coefficient of each power of the symbol, from the 0th up.
std::vector<Polynomial> coefficients_of(const Polynomial& polynomial, std::size_t symbol) {
  std::vector<std::vector<Polynomial::Term>> groups(1);
  for (const Polynomial::Term& term : polynomial.terms()) {
    const std::size_t exponent = term.monomial.exponent(symbol);
    groups.resize(std::max(groups.size(), exponent + 1));
    groups[exponent].push_back({*term.monomial.divided_by(Monomial::of(symbol, exponent)), term.coefficient});
  }
  std::vector<Polynomial> coefficients;
  for (auto& group : groups) coefficients.emplace_back(std::move(group));
  return coefficients;
}

}  // namespace

Expr solve_for(Expr equation, Expr unknown) {
  if (equation.shape() != unknown.shape()) return {};
  Rational factor;
  std::vector<Expr> others{equation.graph().constant(0, unknown.shape())};
  for (const Addend& addend : addends_of(equation)) {
    if (addend.rest == unknown) {
      factor += addend.factor;
    } else if (mentions(addend.rest, unknown)) {
      return {};
    } else {
      others.push_back(addend.factor * addend.rest);
    }
  }
  return factor.is_zero() ? Expr() : (Rational(-1) / factor) * sum(equation.graph(), others);
}

Elimination eliminate(const Goal& goal, const Step& step) {
  return step.numbers("literal").empty() ? eliminate_coordinates(goal, step) : eliminate_variable(goal, step);
}

// Sound because at a solution each unknown equals its value, which is defined there: the same point solves the subgoal.
std::vector<Goal> elimination_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  return {eliminate(goal, step).goal};
}

std::vector<Expr> denominators_of(const Goal& goal, std::size_t max_work) {
  Expansion expansion(goal.graph(), {}, max_work);
  std::vector<Expr> divisors;
  for (const std::size_t symbol : reciprocal_symbols(goal, expansion)) {
    divisors.push_back(expansion.symbols()[symbol].operand(1));
  }
  return divisors;
}

// Sound because 1 / u is defined at a solution, so u has a strict sign there, and multiplying a term by |u|^k keeps the
// term's sign. The sum of c_j / u^j for j <= k, times u^k, is the sum of c_j u^(k - j).
std::vector<Goal> clear_denominator_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  Expansion expansion(goal.graph());
  const std::vector<std::size_t> reciprocals = reciprocal_symbols(goal, expansion);
  const std::size_t symbol = reciprocals[step.index("denominator", reciprocals.size())];
  const Expr divisor = expansion.symbols()[symbol].operand(1);
  std::vector<Expr> if_positive, if_negative;
  for (const Atom& atom : goal.atoms()) {
    const std::vector<Polynomial> coefficients = coefficients_of(expansion(atom.term), symbol);
    Expr cleared = coefficients.size() == 1 ? atom.term : expansion.to_term(coefficients[0]);
    for (std::size_t j = 1; j < coefficients.size(); ++j)
      cleared = cleared * divisor + expansion.to_term(coefficients[j]);
    if_positive.push_back(cleared);
    if_negative.push_back(coefficients.size() % 2 == 0 ? -cleared : cleared);
  }
  return {with_terms(goal, if_negative, is_positive(-divisor)), with_terms(goal, if_positive, is_positive(divisor))};
}

}  // namespace basin
