#include <algorithm>
#include <array>
#include <cmath>

#include "kernel/rules/algebra/terms.hpp"
#include "kernel/rules/algebra/univariate.hpp"
#include "search/algebra/weights.hpp"
#include "search/tactics/algebra.hpp"

namespace basin {
namespace {

constexpr int last_level = 7;

// From the cheapest. Each is tried with monomial squares, then with Gram matrices.
constexpr std::array<Reach, 10> reaches{{{1, 0, 0, false, false},
                                         {1, 0, 0, false},
                                         {1, 0, 1, false},
                                         {2, 0, 1, false},
                                         {2, 0, 2, true},
                                         {2, 1, 2, false},
                                         {3, 1, 2, true},
                                         {4, 2, 2, true},
                                         {4, 3, 3, true},
                                         {5, 4, 3, true}}};

// Multiples of the effort, for the reaches that multiply no fact by anything and for the rest.
struct Shares {
  double shallow, deep;
};

// The search among the atoms up to some degree. Attempts that ran over their budget wait for more effort.
class Search {
 public:
  Search(const Goal& goal, FactScope scope, std::size_t reach_count) : goal_(goal), scope_(scope) {
    for (std::size_t i = 0; i < 2 * reach_count; ++i) waiting_.push_back(i);
  }

  Outcome resume(Solver& solver, Effort effort, Shares shares) {
    const double unit = Effort{std::min(effort.level, last_level)}.operations(), operations = shares.shallow * unit;
    if (!facts_) {
      const auto work = static_cast<std::size_t>(std::min(operations / Budget::per_term, double{Facts::default_work}));
      try {
        facts_.emplace(goal_, scope_, work);
      } catch (const TooLarge&) {
        return Outcome::needs_effort(work < Facts::default_work);
      }
    }
    if (Outcome outcome = try_univariate(solver, effort, operations); outcome.decided()) return outcome;
    // Each kind of program, shallow or deep, has a budget, and stops at its first overrun.
    const Budget shallow(operations, goal_.graph().deadline), deep(shares.deep * unit, goal_.graph().deadline);
    std::array<Budget, 4> budgets{shallow, shallow, deep, deep};
    std::array<bool, 2> overrun{};
    for (const std::size_t attempt : std::vector(waiting_)) {
      if (overrun[attempt % 2]) continue;
      try {
        Budget& budget = budgets[attempt % 2 + (reaches[attempt / 2].rounds == 0 ? 0 : 2)];
        if (Outcome outcome = try_reach(solver, effort, attempt, budget); outcome.decided()) return outcome;
      } catch (const OverBudget&) {
        overrun[attempt % 2] = true;
        continue;
      } catch (const TooLarge&) {  // the degree is out of reach, whatever the effort
      }
      std::erase(waiting_, attempt);
    }
    return Outcome::needs_effort(!waiting_.empty() || !univariate_done_);
  }

 private:
  Outcome try_reach(Solver& solver, Effort effort, std::size_t attempt, Budget& budget) {
    Products products(*facts_, reaches[attempt / 2], budget);
    if (attempt % 2 == 1) products.widen_squares(budget);
    const auto summands = attempt % 2 == 0 ? find_linear_weights(products, budget)
                                           : find_square_weights(products, strict_conclusion(), budget);
    return summands ? solver.apply(goal_, combination_step(scope_, *summands), effort) : Outcome::exhausted();
  }

  // The last atom, unless it is only the sign of a symbol.
  [[nodiscard]] std::optional<std::size_t> strict_conclusion() const {
    const auto facts = facts_->all();
    const auto is_atom = [](const Fact& fact) { return fact.origin == Fact::Origin::atom; };
    const auto atoms = static_cast<std::size_t>(std::count_if(facts.begin(), facts.end(), is_atom));
    if (atoms == 0 || facts[atoms - 1].relation != Relation::positive || facts[atoms - 1].polynomial.terms().size() < 2)
      return {};
    return atoms - 1;
  }

  Outcome try_univariate(Solver& solver, Effort effort, double operations) {
    if (univariate_done_) return Outcome::exhausted();
    std::vector<double> degrees(facts_->symbols().size());
    std::vector<char> nonlinear(degrees.size());
    for (const Fact& fact : facts_->all()) {
      if (fact.polynomial.degree() == 0) continue;
      const std::size_t symbol = fact.polynomial.terms().back().monomial.factors()[0];
      const auto is_power = [&](const Polynomial::Term& term) {
        return term.monomial.exponent(symbol) == term.monomial.degree();
      };
      if (!std::all_of(fact.polynomial.terms().begin(), fact.polynomial.terms().end(), is_power)) continue;
      degrees[symbol] += static_cast<double>(fact.polynomial.degree());
      if (fact.polynomial.degree() > 1 && fact.origin == Fact::Origin::atom) nonlinear[symbol] = 1;
    }
    double cost = 0;
    for (std::size_t symbol = 0; symbol < degrees.size(); ++symbol)
      cost += nonlinear[symbol] ? 100 * std::pow(degrees[symbol], 4) : 0;
    if (cost > operations) return Outcome::needs_effort();
    for (std::size_t symbol = 0; symbol < degrees.size(); ++symbol) {
      if (!nonlinear[symbol]) continue;
      const auto solution = solve_univariate(*facts_, symbol, goal_.graph().deadline);
      if (!solution) {
        return solver.apply(goal_, scope_.step("univariate").set("symbol", Rational(symbol)), effort);
      }
      if (degrees.size() == 1 && facts_->symbols()[0].is_coordinate()) {
        univariate_done_ = true;
        const Point point{{facts_->symbols()[0], *solution}};
        Outcome outcome = solver.confirm_near(goal_, point, effort);
        if (scope_.degree == Monomial::max_degree) waiting_.clear();  // the facts have a solution
        return outcome.decided() ? outcome : solver.confirm(goal_, point, effort);
      }
    }
    univariate_done_ = true;
    return Outcome::exhausted();
  }

  Goal goal_;
  FactScope scope_;
  std::optional<Facts> facts_;
  bool univariate_done_ = false;
  std::vector<std::size_t> waiting_;
};

struct Searches {
  std::vector<Search> open;
  Shares shares{0.25, 0.125};
  int first_level = 0;

  explicit Searches(const Goal& goal) {
    const std::vector<std::size_t> degrees = written_degrees(goal.atoms());
    const std::size_t degree = *std::max_element(degrees.begin(), degrees.end());
    bool polynomial = true, has_root = false;
    for (const Expr node : postorder(terms_of(goal.atoms()))) {
      if (node.is_constant() || is_leaf_term(node)) continue;
      polynomial = polynomial && (node.op() <= Op::multiply || node.op() == Op::power);
      has_root = has_root || node.op() == Op::sqrt;
    }
    // Splitting can do little without bounds, and nothing about the sharp constant of a quadratic.
    if (goal.scalar_cost() <= 300 && degree <= 4 && !has_elementary_function(goal)) shares = {1, 0.5};
    if (polynomial && degree <= 2) shares = {4, 1};
    const auto is_bounded = [](const Range& range) { return range.is_bounded(); };
    if (!std::all_of(goal.ranges().begin(), goal.ranges().end(), is_bounded)) shares = {4, 4};
    // A long sum of other functions has a symbol for each, and is left to splitting first.
    const std::size_t long_cost = goal.coordinates().size() > 3 && has_elementary_function(goal) ? 100 : 300;
    if (!polynomial && shares.shallow < 1 && goal.scalar_cost() > long_cost) shares = {1.0 / 64, 1.0 / 256};
    // Expanding a long polynomial in rationals takes as long as a sum of squares, which usually succeeds.
    if (polynomial && shares.shallow < 1 && goal.scalar_cost() > 300) first_level = 1;

    if (has_root) open.emplace_back(goal, FactScope{Monomial::max_degree, true}, reaches.size());
    open.emplace_back(goal, FactScope(), reaches.size());
    // A long atom must not hide a contradiction among short ones.
    const auto short_atoms = std::count_if(degrees.begin(), degrees.end(), [](std::size_t own) { return own <= 2; });
    if (degree > 2 && short_atoms > 1) open.emplace_back(goal, FactScope{2}, 1);
  }
};

}  // namespace

Outcome try_linear_combination(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.scalar_cost() > max_scalar_cost) return Outcome::exhausted();
  if (static_cast<double>(goal.scalar_cost()) * Budget::per_term > effort.operations()) return Outcome::needs_effort();
  const std::vector<std::size_t> degrees = written_degrees(goal.atoms());
  if (std::count(degrees.begin(), degrees.end(), 1) < 2) return Outcome::exhausted();
  try {
    Budget budget(4 * effort.operations(), goal.graph().deadline);
    const Facts facts(goal, {1}, static_cast<std::size_t>(effort.operations() / Budget::per_term));
    const auto summands = find_linear_weights(Products(facts, Reach(), budget), budget);
    return summands ? solver.apply(goal, combination_step({1}, *summands), effort) : Outcome::exhausted();
  } catch (const OverBudget&) {
    return Outcome::needs_effort(effort.level < last_level);
  }
}

Outcome try_combination(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.scalar_cost() > max_scalar_cost) return Outcome::exhausted();
  if (static_cast<double>(goal.scalar_cost()) * Budget::per_term > effort.operations()) return Outcome::needs_effort();
  if (goal.atoms().empty()) return Outcome::exhausted();
  Searches& searches = solver.state<Searches>(goal);
  if (effort.level < searches.first_level) return Outcome::needs_effort();
  for (auto search = searches.open.begin(); search != searches.open.end();) {
    Outcome outcome = search->resume(solver, effort, searches.shares);
    if (outcome.decided()) return outcome;
    search = outcome.unfinished ? search + 1 : searches.open.erase(search);
  }
  return Outcome::needs_effort(!searches.open.empty() && effort.level < last_level);
}

}  // namespace basin
