// A claim, as a front end hands it to the kernel.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "expr/formula.hpp"

namespace basin {

/// A declared variable. Proofs read only `constraint`; the rest is for commands that walk or draw the region.
struct Variable {
  enum class Region { everywhere, box, ball, sphere, set };

  Expr symbol;
  Region region = Region::everywhere;
  /// Box: symbol - lower >= 0 and upper - symbol >= 0, for the finite bounds. Ball: radius^2 - sqnorm(symbol - centre)
  /// >= 0. Sphere: sqnorm(symbol) - 1 == 0. Set: a membership predicate.
  Formula constraint;
  Expr centre, radius;  ///< of a ball
};

/// A place where a term may have no value. Both formulas include the guards that apply there: the left sides of
/// enclosing `implies` and, for a term in an assumption, the assumptions before it.
struct Hazard {
  Formula possible;    ///< holds wherever the term is reached and has no value
  Formula certain;     ///< holds only at such points; usually the same formula
  std::string term;    ///< as the user wrote it: "log(x)"
  std::string reason;  ///< "its argument is not positive"
  /// For a term in a region: the variables whose constraints must not be assumed, since they would hide the very points
  /// where the term has no value.
  std::vector<Expr> unconstrained{};

  [[nodiscard]] bool assumes_region_of(const Variable& variable) const {
    return std::find(unconstrained.begin(), unconstrained.end(), variable.symbol) == unconstrained.end();
  }
};

/// One comparison of the conclusion, to show with a counterexample.
struct Comparison {
  Formula formula;
  Expr left, right;
  std::string left_text, symbol, right_text;
};

/// The arguments of a claim that is exactly `correlated(direction, point, optimum, alpha, beta, eps)`.
struct Correlation {
  Expr direction, point, optimum, alpha, beta, eps;
  /// The six arguments as they were written, each on one line.
  std::vector<std::string> sources = {};
};

/// The arguments of a claim that is exactly `sharp(direction, point, optimum, gamma)`.
struct Sharpness {
  Expr direction, point, optimum, gamma;
};

/// At every point of the regions no hazard is met, and the conclusion holds where the assumptions do.
struct Claim {
  std::string name;
  Graph* graph = nullptr;
  /// Those that the claim or an assumption mentions, and those that their regions involve, as declared.
  std::vector<Variable> variables;
  Formula assumptions;
  Formula conclusion;
  /// Of the regions, the assumptions and the conclusion, inner terms first. Those of the conclusion include
  /// `assumptions` among their guards.
  std::vector<Hazard> hazards;
  std::vector<Comparison> comparisons;
  std::optional<Correlation> correlation;
  std::optional<Sharpness> sharpness;
  /// With either of those: the hazards of the conclusion and of the sets that its variables range over, without the
  /// assumptions as guards. An iterate need not satisfy them.
  std::vector<Hazard> unguarded_hazards;

  /// All of them, or those within which a hazard must not be met.
  [[nodiscard]] Formula regions(const Hazard& hazard = {}) const {
    std::vector<Formula> constraints;
    for (const Variable& variable : variables) {
      if (hazard.assumes_region_of(variable)) constraints.push_back(variable.constraint);
    }
    return Formula::all(std::move(constraints));
  }
};

}  // namespace basin
