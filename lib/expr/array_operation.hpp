// What each operation does to the entries of its operands, for numbers and terms alike.
#pragma once

#include <span>
#include <vector>

#include "expr/expr.hpp"

namespace basin {

/// The entries of a node with operands. `entries_of(operand)` gives an operand's, `elementwise(op, a, b, exponent)`
/// applies one scalar operation, and `total(addends)` adds up a vector, which may be empty.
template <class T, class EntriesOf, class Elementwise, class Total>
[[nodiscard]] std::vector<T> apply_to_entries(Expr node, EntriesOf entries_of, Elementwise elementwise, Total total) {
  const std::vector<T>&a = entries_of(node.operands().front()), &b = entries_of(node.operands().back());
  std::vector<T> result;
  result.reserve(node.size());
  const auto fill = [&](auto entry_at) {
    for (std::size_t i = 0; i < node.size(); ++i) {
      if (i % 256 == 255) node.graph().deadline.check();
      result.push_back(entry_at(i));
    }
  };
  const std::size_t columns = node.shape().rank() == 2 ? node.shape()[1] : 1;
  switch (node.op()) {
    case Op::sum:
      return {total(a)};
    case Op::entry:
      return {a[node.index()]};
    case Op::matmul: {
      const std::size_t inner = node.operand(1).shape()[0];
      std::vector<T> products(inner);
      fill([&](std::size_t i) {
        for (std::size_t k = 0; k < inner; ++k) {
          products[k] = elementwise(Op::multiply, a[i / columns * inner + k], b[k * columns + i % columns], 0);
        }
        return total(products);
      });
      break;
    }
    case Op::outer:
      fill([&](std::size_t i) { return elementwise(Op::multiply, a[i / columns], b[i % columns], 0); });
      break;
    case Op::transpose:
      fill([&](std::size_t i) { return a[i % columns * node.shape()[0] + i / columns]; });
      break;
    case Op::gather:
      fill([&](std::size_t i) { return a[node.positions()[i]]; });
      break;
    case Op::scatter:
      result.assign(node.size(), total(std::vector<T>()));
      for (std::size_t i = 0; i < a.size(); ++i) {
        T& target = result[node.positions()[i]];
        target = elementwise(Op::add, target, a[i], 0);
      }
      break;
    case Op::stack:
      for (const Expr part : node.operands())
        result.insert(result.end(), entries_of(part).begin(), entries_of(part).end());
      break;
    default:
      fill([&](std::size_t i) {
        return elementwise(node.op(), a[a.size() == 1 ? 0 : i], b[b.size() == 1 ? 0 : i], node.index());
      });
  }
  return result;
}

}  // namespace basin
