// Terms compiled to a straight-line program: compile once, evaluate often, on any number type.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "expr/arithmetic.hpp"
#include "expr/expr.hpp"

namespace basin {

struct Lanes;

class Tape {
 public:
  /// `inputs` lists every coordinate that the `outputs`, which are terms, mention.
  Tape(std::span<const Expr> inputs, std::span<const Expr> outputs);

  [[nodiscard]] std::size_t input_count() const { return input_count_; }
  [[nodiscard]] std::size_t output_count() const { return outputs_.size(); }
  /// The number of operations in one run.
  [[nodiscard]] std::size_t length() const { return instructions_.size(); }

 private:
  template <class T>
  friend class TapeRunner;

  struct Instruction {
    Op op;
    int exponent;
    std::uint32_t result, a, b;
  };

  // Registers hold the inputs, then the constants, then intermediate results.
  std::size_t input_count_ = 0;
  std::size_t register_count_ = 0;
  std::vector<Expr> constants_;
  std::vector<Instruction> instructions_;
  std::vector<std::uint32_t> outputs_;
};

/// The registers of one thread, for T = double, Interval, BigInterval or Lanes. The tape must outlive it.
/// Constructing one may consult an implicit constant, so do that on the graph's thread and give other threads copies.
template <class T>
class TapeRunner {
 public:
  /// Only BigInterval reads `bits`.
  explicit TapeRunner(const Tape& tape, int bits = 128);

  /// Inputs keep their values from run to run.
  [[nodiscard]] T& input(std::size_t which) { return registers_[which]; }
  /// Interval and Lanes need an UpwardRounding in scope.
  void run();
  void run(std::span<const T> inputs);
  [[nodiscard]] const T& output(std::size_t which) const { return registers_[tape_->outputs_[which]]; }

 private:
  const Tape* tape_;
  std::vector<T> registers_;
};

}  // namespace basin
