// Expressions as a function that is evaluated at every step, and their exact values where those are rational.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "expr/evaluate.hpp"
#include "expr/tape.hpp"

namespace basin {

/// For T = double, Interval or BigInterval: on a tape if the outputs are small, else an array at a time.
template <class T>
class ArrayFunction {
 public:
  /// `inputs` are whole variables. Each output is read under the expression at its place in `names`, or under itself.
  ArrayFunction(std::vector<Expr> inputs, std::vector<Expr> outputs, Arithmetic<T> arithmetic = {},
                std::span<const Expr> names = {});

  /// Keeps its values from run to run.
  [[nodiscard]] std::vector<T>& input(std::size_t which) { return arguments_[which]; }
  /// Sets the rounding that it needs.
  void run();
  [[nodiscard]] std::vector<T>& operator[](Expr name) { return results_[places_.at(name)]; }
  /// Of one run, in scalar operations.
  [[nodiscard]] double cost() const { return cost_; }

 private:
  std::vector<Expr> inputs_, outputs_;
  ExprMap<std::size_t> places_;
  std::vector<std::vector<T>> arguments_, results_;
  double cost_;
  std::unique_ptr<Tape> tape_;
  std::unique_ptr<TapeRunner<T>> runner_;
  Evaluator<T> evaluator_;
};

/// Makes no nodes, so memory does not grow with the number of points.
class ExactEvaluator {
 public:
  /// Nothing for an entry that is undefined, or not found to be rational.
  using Entries = std::vector<std::optional<Rational>>;

  void bind(Expr variable, std::span<const Rational> values);
  /// Valid until the next `bind`.
  [[nodiscard]] const Entries& operator()(Expr expr);
  /// Nothing unless every entry is known.
  [[nodiscard]] std::optional<std::vector<Rational>> whole(Expr expr);

 private:
  ExprMap<Entries> values_;
};

}  // namespace basin
