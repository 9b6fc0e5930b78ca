// What a goal says about its symbols, as polynomial inequalities and equations.
#pragma once

#include <span>
#include <vector>

#include "expr/polynomial.hpp"
#include "kernel/goal.hpp"
#include "kernel/step.hpp"

namespace basin {

struct Fact {
  /// Tells the search how much to expect of a fact. The kernel trusts all alike.
  enum class Origin { atom, definition, estimate };

  Polynomial polynomial;
  Relation relation = Relation::nonnegative;  ///< never `nonzero`
  Origin origin = Origin::atom;
};

/// How the atoms become facts.
struct FactScope {
  /// Atoms whose `written_degrees` are higher are left out.
  std::size_t degree = Monomial::max_degree;
  /// Inequalities with square roots have their sides squared.
  bool squared = false;

  /// Both use the fields `degree` and `squared`.
  [[nodiscard]] static FactScope of(const Step& step);
  [[nodiscard]] Step step(const char* rule) const;
};

/// Every solution of the goal gives the symbols values at which all the facts hold. The atoms come first, in order.
/// Facts and symbols are numbered alike in every run, whatever `max_work` is.
class Facts {
 public:
  static constexpr std::size_t default_work = 2'000'000;

  /// Throws TooLarge past `max_work` (see Expansion).
  explicit Facts(const Goal& goal, FactScope scope = {}, std::size_t max_work = default_work);

  [[nodiscard]] std::span<const Fact> all() const { return facts_; }
  [[nodiscard]] std::span<const Expr> symbols() const { return expansion_.symbols(); }
  /// The numbers of the symbols that some fact mentions.
  [[nodiscard]] std::span<const std::size_t> used_symbols() const { return used_; }

 private:
  void add(Polynomial polynomial, Relation relation, Fact::Origin origin);
  void add_squares(const Goal& goal, std::span<const Expr> terms);
  void define_algebraic(Expr symbol);
  void estimate_elementary(Expr symbol);
  void relate(const Goal& goal, Expr first, Expr second);
  void add_ranges(const Goal& goal);
  Polynomial polynomial_of_symbol(Expr symbol);

  Expansion expansion_;
  std::vector<Fact> facts_;
  std::vector<std::size_t> used_;
  std::vector<char> is_used_;
};

/// For each term, its degree in its symbols if nothing cancels, or one more than a monomial can have.
[[nodiscard]] std::vector<std::size_t> written_degrees(std::span<const Atom> atoms);

}  // namespace basin
