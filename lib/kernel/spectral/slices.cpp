// Turns products with slices of a vector into products with the whole vector: A @ z[:-1] + z[-1] is [A, 1] @ z.
#include <algorithm>

#include "expr/build.hpp"
#include "expr/transform.hpp"
#include "kernel/spectral/combination.hpp"

namespace basin::spectral {
namespace {

/// Larger matrices are not copied into wider ones.
constexpr std::size_t max_widened_entries = 4'000'000;

bool is_slice(Expr node) {
  if (node.op() != Op::gather && node.op() != Op::entry) return false;
  const Expr whole = node.operand();
  return node.shape().rank() <= 1 && whole.shape().rank() == 1 &&
         (whole.op() == Op::variable || whole.op() == Op::implicit);
}

bool is_constant_times_vector(Expr term) {
  return term.op() == Op::matmul && term.shape().rank() == 1 && term.operand(0).is_constant();
}

/// Moves the columns of a matrix, or a single column, to these positions among `width`.
Expr widened(Expr columns, std::span<const std::uint32_t> positions, std::size_t width) {
  const std::size_t rows = columns.shape()[0];
  if (rows * width > max_widened_entries) throw TooLarge("a matrix that multiplies a slice is too large");
  std::vector<std::uint32_t> places;
  for (std::size_t i = 0; i < rows; ++i) {
    for (const std::uint32_t position : positions) places.push_back(static_cast<std::uint32_t>(i * width + position));
  }
  return scatter(columns, std::move(places), {rows, width});
}

/// Adds the matrices that multiply the same vector. An entry of it that is added to every row counts as a column of
/// ones.
Expr merged(Expr sum) {
  const Combination terms = terms_of(sum);
  std::map<Expr, Combination, StructuralOrder> matrices;
  for (const auto& [term, factor] : terms) {
    if (is_constant_times_vector(term)) add_to(matrices[term.operand(1)], terms_of(term.operand(0)), factor);
  }
  Combination result;
  for (const auto& [term, factor] : terms) {
    const Expr entry = term.op() == Op::gather ? term.operand() : term;
    if (entry.op() == Op::entry && is_slice(entry) && matrices.contains(entry.operand())) {
      const auto position = static_cast<std::uint32_t>(entry.index());
      add_to(matrices[entry.operand()],
             widened(sum.graph().constant(1, sum.shape()), {&position, 1}, entry.operand().size()), factor);
    } else if (!is_constant_times_vector(term)) {
      add_to(result, term, factor);
    }
  }
  for (const auto& [vector, parts] : matrices) {
    if (parts.empty()) continue;
    Combination scaled;
    add_to(scaled, parts, 1 / parts.begin()->second);
    add_to(result, matmul(total(scaled, parts.begin()->first), vector), parts.begin()->second);
  }
  return total(result, sum);
}

/// The transposed form, which gradients take.
Expr spread(Expr scattered) {
  const auto positions = scattered.positions();
  Expr result = scattered.graph().constant(0, scattered.shape());
  for (const auto& [term, factor] : terms_of(scattered.operand())) {
    const bool is_total = term.op() == Op::sum && term.operand().shape().rank() == 1;
    if (!is_total && !is_constant_times_vector(term)) {
      result = result + factor * scatter(term, {positions.begin(), positions.end()}, scattered.shape());
      continue;
    }
    const Expr columns = is_total ? term.graph().constant(1, term.operand().shape()) : transpose(term.operand(0));
    result = result + factor * matmul(transpose(widened(columns, positions, scattered.size())), term.operands().back());
  }
  return result;
}

Expr whole_node(Expr node) {
  if (node.shape().rank() != 1) return node;
  const auto [factor, rest] = split_factor(node);
  if (rest.op() == Op::add || rest.op() == Op::subtract) return factor * merged(rest);
  if (rest.op() == Op::scatter) return factor * merged(spread(rest));
  if (!is_constant_times_vector(rest) || !is_slice(rest.operand(1))) return node;
  const Expr slice = rest.operand(1);
  return factor * matmul(widened(rest.operand(0), slice.positions(), slice.operand().size()), slice.operand());
}

bool is_vector_slice(Expr node) { return is_slice(node) && node.op() == Op::gather && node.shape().rank() == 1; }

/// Whether two slices of one vector are added, as in z[1:] - z[:-1].
bool adds_slices(Expr node) {
  if (node.op() != Op::add && node.op() != Op::subtract) return false;
  const Expr a = split_factor(node.operand(0)).rest, b = split_factor(node.operand(1)).rest;
  return is_vector_slice(a) && is_vector_slice(b) && a.operand() == b.operand();
}

/// The matrix that takes these positions from a vector of `width` entries.
Expr selection(Graph& graph, std::span<const std::uint32_t> positions, std::size_t width) {
  if (positions.size() * width > max_widened_entries) throw TooLarge("a matrix that takes a slice is too large");
  std::vector<double> entries(positions.size() * width);
  for (std::size_t i = 0; i < positions.size(); ++i) entries[i * width + positions[i]] = 1;
  return graph.data(Block(std::move(entries)), {positions.size(), width});
}

/// Writes a slice, and the scattering that is its transpose, as products with a matrix.
Expr as_product(Expr node) {
  const auto [factor, rest] = split_factor(node);
  if (is_vector_slice(rest))
    return factor * matmul(selection(node.graph(), rest.positions(), rest.operand().size()), rest.operand());
  if (rest.op() != Op::scatter || rest.shape().rank() != 1 || rest.operand().shape().rank() != 1) return node;
  return factor * matmul(transpose(selection(node.graph(), rest.positions(), rest.size())), rest.operand());
}

}  // namespace

Expr without_slices(Expr expr) {
  const std::vector<Expr> nodes = postorder(expr);
  const auto multiplies_slice = [](Expr node) { return is_constant_times_vector(node) && is_slice(node.operand(1)); };
  if (std::none_of(nodes.begin(), nodes.end(), multiplies_slice)) {
    if (std::none_of(nodes.begin(), nodes.end(), adds_slices)) return expr;
    expr = rewrite({&expr, 1}, [](Expr, Expr node) { return as_product(node); }).front();
  }
  return rewrite({&expr, 1}, [](Expr, Expr node) { return whole_node(node); }).front();
}

}  // namespace basin::spectral
