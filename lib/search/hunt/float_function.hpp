// Expressions as a function from doubles to doubles, for the search.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "expr/evaluate.hpp"
#include "expr/tape.hpp"

namespace basin {

/// Scalars and their gradients with respect to whole variables: on a tape if they are small, else an array at a time.
class FloatFunction {
 public:
  FloatFunction(std::span<const Expr> variables, std::vector<Expr> scalars);

  /// For each scalar in turn, its value and then its gradient. Valid until the next call.
  [[nodiscard]] std::span<const double> operator()(std::span<const double> point);
  /// Of one call.
  [[nodiscard]] double operations() const { return operations_; }

 private:
  std::vector<Expr> variables_, outputs_;
  std::unique_ptr<Tape> tape_;
  std::unique_ptr<TapeRunner<double>> runner_;
  Evaluator<double> evaluator_;
  std::vector<double> results_;
  double operations_ = 0;
};

/// The values of terms at one point.
[[nodiscard]] std::vector<double> values_at(std::span<const Expr> terms, std::span<const Expr> coordinates,
                                            std::span<const double> point);

}  // namespace basin
