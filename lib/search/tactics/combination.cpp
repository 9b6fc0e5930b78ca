#include <algorithm>
#include <array>
#include <cmath>

#include "kernel/rules/terms.hpp"
#include "kernel/rules/univariate.hpp"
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

// The search among the atoms up to some degree. Attempts that ran over their budget wait for more effort.
class Search {
 public:
  Search(const Goal& goal, FactScope scope, std::size_t reach_count) : goal_(goal), scope_(scope) {
    for (std::size_t i = 0; i < 2 * reach_count; ++i) waiting_.push_back(i);
  }

  Outcome resume(Solver& solver, Effort effort, double operations) {
    if (!facts_) {
      const auto work = static_cast<std::size_t>(std::min(operations / Budget::per_term, double{Facts::default_work}));
      try {
        facts_.emplace(goal_, scope_, work);
      } catch (const TooLarge&) {
        return Outcome::needs_effort(work < Facts::default_work);
      }
    }
    if (Outcome outcome = try_univariate(solver, effort, operations); outcome.decided()) return outcome;
    // Each kind of program has a budget, and stops at its first overrun.
    std::array<Budget, 2> budgets{Budget(operations, goal_.graph().deadline),
                                  Budget(operations, goal_.graph().deadline)};
    std::array<int, 2> overruns{};
    for (const std::size_t attempt : std::vector(waiting_)) {
      if (overruns[attempt % 2] > 0) continue;
      try {
        if (Outcome outcome = try_reach(solver, effort, attempt, budgets[attempt % 2]); outcome.decided())
          return outcome;
      } catch (const OverBudget&) {
        ++overruns[attempt % 2];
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
  /// From this level on, algebra gets more than its share: nothing else can settle the goal, or it is as likely as
  /// anything to.
  int favoured_from = last_level + 1;

  explicit Searches(const Goal& goal) {
    const std::vector<std::size_t> degrees = written_degrees(goal.atoms());
    const auto low = std::count_if(degrees.begin(), degrees.end(), [](std::size_t degree) { return degree <= 2; });
    const bool quadratic = static_cast<std::size_t>(low) == degrees.size();
    const auto ranges = goal.ranges();
    const bool bounded =
        std::all_of(ranges.begin(), ranges.end(), [](const Range& range) { return range.is_bounded(); });
    const bool algebraic = !has_elementary_function(goal);
    const bool small = goal.scalar_cost() <= 300 && *std::max_element(degrees.begin(), degrees.end()) <= 4;
    if (algebraic && small) favoured_from = 1;
    if (!bounded || (algebraic && quadratic)) favoured_from = 0;
    const std::vector<Expr> nodes = postorder(terms_of(goal.atoms()));
    if (std::any_of(nodes.begin(), nodes.end(),
                    [](Expr node) { return node.op() == Op::sqrt && !node.is_constant(); })) {
      open.emplace_back(goal, FactScope{Monomial::max_degree, true}, reaches.size());
    }
    open.emplace_back(goal, FactScope(), reaches.size());
    // A long atom must not hide a contradiction among short ones.
    if (!quadratic && low > 1) open.emplace_back(goal, FactScope{2}, 1);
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
  const double operations =
      Effort{std::min(effort.level, last_level)}.operations() * (effort.level >= searches.favoured_from ? 4 : 0.25);
  for (auto search = searches.open.begin(); search != searches.open.end();) {
    Outcome outcome = search->resume(solver, effort, operations);
    if (outcome.decided()) return outcome;
    search = outcome.unfinished ? search + 1 : searches.open.erase(search);
  }
  return Outcome::needs_effort(!searches.open.empty() && effort.level < last_level);
}

}  // namespace basin
