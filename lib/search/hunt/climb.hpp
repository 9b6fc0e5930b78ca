// A goal's comparisons as floating-point functions, and local ascent on them.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "kernel/goal.hpp"
#include "search/hunt/domain.hpp"

namespace basin {

/// Where an ascent ended.
struct Summit {
  std::vector<double> point;  ///< in the order of Domain::coordinates()
  double height = 0;          ///< of the target: the goal's last comparison, positive at a solution
  double shortfall = 0;       ///< by how much the other conditions are missed
};

/// Maximises the target over the domain, with a penalty for the comparisons that the domain does not express.
/// Ignores predicates and disjunctions. Works on whole arrays where terms would be too many.
class Climber {
 public:
  explicit Climber(const Goal& goal);
  ~Climber();

  [[nodiscard]] const Domain& domain() const;
  /// Null unless the last literal is a scalar inequality; then any feasible point will do.
  [[nodiscard]] Expr target() const;
  /// Operations spent so far, and those of one evaluation.
  [[nodiscard]] double operations() const;
  [[nodiscard]] double operations_per_step() const;

  /// Divides the target by the distance from `pole` to the power `order`, which removes a zero there.
  struct Deflation {
    std::vector<double> pole;
    int order = 2;
  };

  /// The height is NaN where the target is undefined.
  [[nodiscard]] Summit measure(std::vector<double> point, const Deflation* deflation = nullptr);
  [[nodiscard]] Summit climb(std::vector<double> start, int max_steps, const Deflation* deflation = nullptr);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace basin
