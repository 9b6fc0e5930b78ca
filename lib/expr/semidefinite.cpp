#include "expr/semidefinite.hpp"

#include "expr/build.hpp"
#include "expr/singularities.hpp"

namespace basin {
namespace {

constexpr int max_depth = 8;
/// Smaller matrices are as well read entry by entry.
constexpr std::size_t min_mapped_rows = 9;

/// L(vector), if row i of the matrix is L(e_i) for a linear L, as in a Hessian. That is the transpose times the vector.
Expr as_linear_map(Expr matrix, Expr vector) {
  const std::size_t size = vector.size();
  if (matrix.op() != Op::stack || matrix.operands().size() != size || size < min_mapped_rows) return {};
  Graph& graph = matrix.graph();
  const auto unit = [&](std::size_t i) {
    std::vector<double> entries(size);
    entries[i] = 1;
    return graph.data(Block(std::move(entries)), {size});
  };
  const Expr argument = graph.variable("row#argument", {size}),
             map = substitute(matrix.operand(0), {{unit(0), argument}});
  const auto image_of = [&](Expr value) { return substitute(map, {{argument, value}}); };
  if (map.shape() != vector.shape() || !is_affine(map, argument) || !image_of(graph.constant(0, {size})).is(0))
    return {};
  for (std::size_t i = 0; i < size; ++i) {
    if (image_of(unit(i)) != matrix.operand(i)) return {};
  }
  return image_of(vector);
}

bool is_identity(Expr matrix) {
  if (matrix.op() != Op::data || !matrix.block().is_binary() || matrix.shape()[0] < min_mapped_rows) return false;
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    if (matrix.block().nearest()[i] != (i % (matrix.shape()[0] + 1) == 0 ? 1 : 0)) return false;
  }
  return true;
}

Expr form_of(Expr matrix, Expr vector, int depth) {
  const auto inner = [](Expr u, Expr v) { return u == v ? sqnorm(u) : dot(u, v); };
  std::vector<Expr> parts;
  for (const Addend& addend : addends_of(matrix)) {
    const Expr m = addend.rest;
    const auto is_scalar = [&](std::size_t operand) { return m.operand(operand).shape().is_scalar(); };
    const bool descends = depth < max_depth;
    Expr form;
    if (m.shape().is_scalar()) {
      form = m * square(sum(vector));
    } else if (m.op() == Op::outer) {
      form = inner(dot(m.operand(0), vector), dot(m.operand(1), vector));
    } else if (m.op() == Op::matmul) {
      form = inner(matmul(transpose(m.operand(0)), vector), matmul(m.operand(1), vector));
    } else if (descends && m.op() == Op::multiply && is_scalar(0)) {
      form = m.operand(0) * form_of(m.operand(1), vector, depth + 1);
    } else if (descends && (m.op() == Op::multiply || m.op() == Op::divide) && is_scalar(1)) {
      form = apply_operation(m.op(), form_of(m.operand(0), vector, depth + 1), m.operand(1), 0);
    } else if (is_identity(m)) {
      form = sqnorm(vector);
    } else {
      const Expr image = as_linear_map(m, vector);
      form = dot(vector, image ? image : matmul(m, vector));
    }
    parts.push_back(addend.factor * form);
  }
  return sum(matrix.graph(), parts);
}

}  // namespace

Formula is_semidefinite(Expr matrix) {
  const Shape& shape = matrix.shape();
  if (shape.is_scalar()) return is_nonnegative(matrix);
  if (shape.rank() != 2 || shape[0] != shape[1]) throw ShapeError("psd needs a square matrix, not " + shape.describe());
  if (shape[0] <= 1) return is_nonnegative(matrix);
  return Formula::holds(std::make_shared<Semidefinite>(matrix));
}

Expr quadratic_form(Expr matrix, Expr vector) { return form_of(matrix, vector, 0); }

}  // namespace basin
