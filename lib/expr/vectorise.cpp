#include "expr/vectorise.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/elementwise.hpp"
#include "expr/transform.hpp"

namespace basin {
namespace {

using Column = std::vector<Expr>;

/// Of the operations in one scalar, counting a shared one at each use.
constexpr int max_operations = 200;

bool is_inner_product(Expr node) {
  return node.op() == Op::sum && node.operand().op() == Op::multiply && node.operand().shape().rank() == 1 &&
         node.operand().operand(0).shape() == node.operand().operand(1).shape();
}

bool is_uniform(const Column& column) {
  return std::all_of(column.begin(), column.end(), [&](Expr item) { return item == column.front(); });
}

/// Each function returns an array with the entries of its column, or a scalar that equals them all, or null. The
/// outlines only say which parts to line up; any choice gives an equal result.
class Vectoriser {
 public:
  Expr merge(const Column& column) {
    if (is_uniform(column)) return column.front();
    const Expr merged = ++operations_ <= max_operations ? merge_sums(column) : Expr();
    const bool is_constant = std::all_of(column.begin(), column.end(), std::mem_fn(&Expr::is_constant));
    return merged || !is_constant ? merged : stack(column, {column.size()});
  }

  bool has_rows = false;

 private:
  /// The builders order operands by their constants too, so this leaves those out.
  std::uint64_t outline_of(Expr node, int depth = 0) {
    node = split_factor(node).rest;
    std::uint64_t outline = node.is_constant() ? 1 : 2;
    if (!is_elementwise(node.op()) || depth == 3) return combine_hash(outline, node.op() == Op::entry ? 1 : 0);
    if (node.op() == Op::add || node.op() == Op::subtract) return combine_hash(outline, 2);
    for (const Expr operand : node.operands()) outline += outline_of(operand, depth + 1);
    return combine_hash(outline,
                        3 + static_cast<std::uint64_t>(node.op()) + 64 * static_cast<std::uint64_t>(node.index()));
  }

  Expr merge_sums(const Column& column) {
    const auto is_plain = [](Expr item) { return item.op() == Op::sum || item.op() == Op::power; };
    if (std::all_of(column.begin(), column.end(), is_plain)) return merge_operations(column);
    Graph& graph = column.front().graph();
    Column numbers;
    std::vector<Column> factors, parts;
    for (const Expr item : column) {
      std::vector<Addend> addends = addends_of(item);
      Rational number;
      std::erase_if(addends, [&](const Addend& addend) {
        if (addend.rest.is(1)) number += addend.factor;
        return addend.rest.is(1);
      });
      std::stable_sort(addends.begin(), addends.end(),
                       [&](const Addend& a, const Addend& b) { return outline_of(a.rest) < outline_of(b.rest); });
      if (numbers.empty()) factors.resize(addends.size()), parts.resize(addends.size());
      if (addends.size() != parts.size()) return {};
      numbers.push_back(graph.constant(number));
      for (std::size_t k = 0; k < addends.size(); ++k) {
        factors[k].push_back(graph.constant(addends[k].factor));
        parts[k].push_back(addends[k].rest);
      }
    }
    const auto gathered = [](const Column& values) {
      return is_uniform(values) ? values.front() : stack(values, {values.size()});
    };
    Expr total = gathered(numbers);
    for (std::size_t k = 0; k < parts.size(); ++k) {
      const Expr part = is_uniform(parts[k]) ? parts[k].front() : merge_operations(parts[k]);
      if (!part) return {};
      total = total + gathered(factors[k]) * part;
    }
    return total;
  }

  Expr merge_operations(const Column& column) {
    const Expr first = column.front();
    if (std::any_of(column.begin(), column.end(), [&](Expr item) { return item.op() != first.op(); })) return {};
    if (first.op() == Op::entry) return merge_entries(column);
    if (std::all_of(column.begin(), column.end(), is_inner_product)) return merge_inner_products(column);
    if (!is_elementwise(first.op())) return {};
    Column left, right;
    for (const Expr item : column) {
      if (item.index() != first.index()) return {};
      Expr a = item.operands().front(), b = item.operands().back();
      if ((first.op() == Op::multiply || first.op() == Op::max) && outline_of(b) < outline_of(a)) std::swap(a, b);
      left.push_back(a);
      right.push_back(b);
    }
    const Expr a = merge(left), b = a && left != right ? merge(right) : a;
    return b ? apply_operation(first.op(), a, b, first.index()) : Expr();
  }

  Expr merge_entries(const Column& column) {
    std::vector<std::uint32_t> positions;
    for (const Expr item : column) {
      if (item.operand() != column.front().operand()) return {};
      positions.push_back(static_cast<std::uint32_t>(item.index()));
    }
    has_rows = true;
    return gather(column.front().operand(), std::move(positions), {column.size()});
  }

  Expr merge_inner_products(const Column& column) {
    for (const Expr shared : column.front().operand().operands()) {
      Column rows;
      for (const Expr item : column) {
        const Expr a = item.operand().operand(0), b = item.operand().operand(1);
        if (const Expr row = a == shared ? b : b == shared ? a : Expr(); row && row.is_constant()) rows.push_back(row);
      }
      if (rows.size() != column.size()) continue;
      has_rows = true;
      return matmul(matrix_of(rows), shared);
    }
    return {};
  }

  /// Slices of one array are taken from it at once, which gives back that array if they are all of it.
  static Expr matrix_of(const Column& rows) {
    const Shape shape{rows.size(), rows.front().size()};
    std::vector<std::uint32_t> positions;
    for (const Expr row : rows) {
      if (row.op() != Op::gather || row.operand() != rows.front().operand()) return stack(rows, shape);
      positions.insert(positions.end(), row.positions().begin(), row.positions().end());
    }
    return gather(rows.front().operand(), std::move(positions), shape);
  }

  int operations_ = 0;
};

}  // namespace

Expr as_function_of_rows(std::span<const Expr> scalars) {
  if (scalars.empty() ||
      !std::all_of(scalars.begin(), scalars.end(), [](Expr item) { return item.shape().is_scalar(); }))
    return {};
  Vectoriser vectoriser;
  const Expr merged = vectoriser.merge({scalars.begin(), scalars.end()});
  return merged && vectoriser.has_rows ? broadcast_to(merged, {scalars.size()}) : Expr();
}

}  // namespace basin
