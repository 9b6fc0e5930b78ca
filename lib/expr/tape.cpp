#include "expr/tape.hpp"

#include <algorithm>
#include <new>
#include <type_traits>

#include "expr/evaluate.hpp"
#include "expr/transform.hpp"
#include "number/lanes.hpp"

namespace basin {
namespace {

template <class T>
auto constant_evaluator(int bits) {
  if constexpr (std::is_same_v<T, BigInterval>) {
    return Evaluator<BigInterval>({bits});
  } else {
    return Evaluator<std::conditional_t<std::is_same_v<T, Lanes>, Interval, T>>();
  }
}

}  // namespace

Tape::Tape(std::span<const Expr> inputs, std::span<const Expr> outputs) : input_count_(inputs.size()) {
  struct Slot {
    std::uint32_t place = 0, uses_left = 0;
  };
  ExprMap<Slot> slots;
  // Inputs, constants and outputs get a use that never comes, which keeps their registers from being reused.
  for (const Expr input : inputs) slots[input] = {static_cast<std::uint32_t>(register_count_++), 1};
  std::vector<Expr> nodes = postorder(outputs, [&](Expr node) { return node.is_constant() || slots.contains(node); });
  std::erase_if(nodes, [&](Expr node) {
    if (slots.contains(node)) return true;
    if (!node.is_constant()) return false;
    constants_.push_back(node);
    slots[node] = {static_cast<std::uint32_t>(register_count_++), 1};
    return true;
  });
  for (const Expr node : nodes) {
    if (!is_elementwise(node.op()) || !node.shape().is_scalar())
      throw std::logic_error("a tape needs terms in its inputs");
    for (const Expr operand : node.operands()) ++slots[operand].uses_left;
  }
  for (const Expr output : outputs) ++slots[output].uses_left;

  std::vector<std::uint32_t> unused;
  for (const Expr node : nodes) {
    if (unused.empty()) unused.push_back(static_cast<std::uint32_t>(register_count_++));
    const std::uint32_t result = slots[node].place = unused.back();
    unused.pop_back();
    instructions_.push_back(
        {node.op(), node.index(), result, slots[node.operands().front()].place, slots[node.operands().back()].place});
    for (const Expr operand : node.operands()) {
      if (Slot& slot = slots[operand]; --slot.uses_left == 0) unused.push_back(slot.place);
    }
  }
  for (const Expr output : outputs) outputs_.push_back(slots[output].place);
}

template <class T>
TapeRunner<T>::TapeRunner(const Tape& tape, int bits) : tape_(&tape), registers_(tape.register_count_) {
  auto evaluate = constant_evaluator<T>(bits);
  std::size_t place = tape.input_count_;
  for (const Expr constant : tape.constants_) {
    if constexpr (std::is_same_v<T, Lanes>) {
      registers_[place++] = Lanes::broadcast(evaluate(constant).front());
    } else {
      registers_[place++] = evaluate(constant).front();
    }
  }
}

template <class T>
void TapeRunner<T>::run() {
  T* const registers = registers_.data();
  for (const auto& [op, exponent, result, a, b] : tape_->instructions_) {
    if constexpr (std::is_same_v<T, double>) {
      // For the commonest operations a call costs more than the arithmetic.
      const double x = registers[a], y = registers[b];
      registers[result] = op == Op::multiply   ? x * y
                          : op == Op::add      ? x + y
                          : op == Op::subtract ? x - y
                                               : apply_operation(op, x, y, exponent);
    } else if constexpr (std::is_trivially_destructible_v<T>) {
      // A result never shares a register with an operand, so it can be built in place.
      new (registers + result) T(apply_operation(op, registers[a], registers[b], exponent));
    } else {
      registers[result] = apply_operation(op, registers[a], registers[b], exponent);
    }
  }
}

template <class T>
void TapeRunner<T>::run(std::span<const T> inputs) {
  if (inputs.size() != tape_->input_count_) throw std::logic_error("a tape needs a value for each input");
  std::copy(inputs.begin(), inputs.end(), registers_.begin());
  run();
}

template class TapeRunner<double>;
template class TapeRunner<Interval>;
template class TapeRunner<BigInterval>;
template class TapeRunner<Lanes>;

}  // namespace basin
