#include "expr/semidefinite.hpp"

#include "expr/build.hpp"

namespace basin {
namespace {

constexpr int max_depth = 8;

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
    } else {
      form = dot(vector, matmul(m, vector));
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
