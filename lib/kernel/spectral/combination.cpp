#include "kernel/spectral/combination.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/transform.hpp"

namespace basin::spectral {
namespace {

/// A product of sums with more terms than this is left as it is.
constexpr std::size_t max_distributed = 64;

bool is_symmetric_data(Expr matrix) {
  if (matrix.op() != Op::data || matrix.shape()[0] != matrix.shape()[1]) return false;
  const std::size_t size = matrix.shape()[0];
  const Block& block = matrix.block();
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const std::size_t below = i * size + j, above = j * size + i;
      if (block.is_binary() ? block.nearest()[below] != block.nearest()[above] : block[below] != block[above])
        return false;
    }
  }
  return true;
}

Expr transposed(Expr matrix, int depth = 0) {
  if (depth > 8) return transpose(matrix);
  Combination result;
  for (const auto& [term, factor] : terms_of(matrix)) {
    const Expr flipped = is_symmetric_data(term) ? term
                         : term.op() == Op::matmul
                             ? matmul(transposed(term.operand(1), depth + 1), transposed(term.operand(0), depth + 1))
                             : transpose(term);
    add_to(result, flipped, factor);
  }
  return total(result, transpose(matrix));
}

/// A product of two matrices through fewer dimensions than it has columns.
bool is_thin(Expr matrix) {
  return matrix.op() == Op::outer || (matrix.op() == Op::matmul && matrix.operand(0).shape()[1] < matrix.shape()[1]);
}

Expr thin_product(Expr left, Expr right) {
  if (!is_thin(left)) return matmul(left, right);
  const Expr a = left.operand(0), inner = matmul(left.operand(1), right);
  if (left.op() == Op::matmul) return matmul(a, inner);
  return inner.shape().is_scalar() ? inner * a : outer(a, inner);
}

Expr distributed(Expr product) {
  Combination left = terms_of(product.operand(0));
  const Combination right = terms_of(product.operand(1));
  // A sum of data matrices stays one matrix, so that its rows stay recognisable.
  const bool has_thin_term =
      std::any_of(left.begin(), left.end(), [](const auto& term) { return is_thin(term.first); });
  if (product.operand(0).is_constant() && !has_thin_term && left.size() > 1 && !product.is_constant()) {
    left = {{product.operand(0), 1}};
  }
  if (left.size() * right.size() > max_distributed) return product;
  Combination result;
  for (const auto& [a, a_factor] : left) {
    for (const auto& [b, b_factor] : right) add_to(result, terms_of(thin_product(a, b)), a_factor * b_factor);
  }
  return total(result, product);
}

Expr normal_node(Expr node) {
  const auto [factor, rest] = split_factor(node);
  if (rest.op() == Op::transpose) return factor * transposed(rest.operand());
  if (rest.op() == Op::matmul) return factor * distributed(rest);
  if (const auto multiple = as_multiple(rest); multiple && multiple->factor.op() != Op::constant) {
    if (const auto value = exact_values(multiple->factor)) return (factor * value->front()) * multiple->rest;
  }
  return node;
}

/// The square of a term that is plainly not negative.
std::optional<Expr> square_of_magnitude(Expr term) {
  if (term.op() == Op::sqrt) return term.operand();
  if (term.is_constant()) return certain_sign(term, 128).value_or(-1) >= 0 ? std::optional(square(term)) : std::nullopt;
  const auto multiple = as_multiple(term);
  if (!multiple || multiple->rest.op() != Op::sqrt) return std::nullopt;
  const auto factor = square_of_magnitude(multiple->factor);
  return factor ? std::optional(*factor * multiple->rest.operand()) : std::nullopt;
}

}  // namespace

Combination terms_of(Expr expr) {
  Combination terms;
  for (const Addend& addend : addends_of(expr)) add_to(terms, broadcast_to(addend.rest, expr.shape()), addend.factor);
  return terms;
}

Expr total(const Combination& terms, Expr of_this_shape) {
  std::vector<Expr> addends;
  for (const auto& [term, factor] : terms) addends.push_back(factor * term);
  return broadcast_to(sum(of_this_shape.graph(), addends), of_this_shape.shape());
}

void add_to(Combination& terms, Expr term, const Rational& factor) {
  if ((terms[term] += factor).is_zero()) terms.erase(term);
}

void add_to(Combination& terms, const Combination& more, const Rational& factor) {
  for (const auto& [term, own] : more) add_to(terms, term, own * factor);
}

std::optional<Rational> ratio_of(const Combination& terms, const Combination& others) {
  if (terms.empty()) return 0;
  if (others.empty()) return std::nullopt;
  const Rational ratio = terms.begin()->second / others.begin()->second;
  Combination rest = terms;
  add_to(rest, others, -ratio);
  return rest.empty() ? std::optional(ratio) : std::nullopt;
}

Expr normal_form(Expr expr) {
  expr = without_slices(expr);
  return rewrite({&expr, 1}, [](Expr, Expr node) { return normal_node(node); }).front();
}

std::optional<Multiple> as_multiple(Expr expr) {
  if (expr.is_constant() || (expr.op() != Op::multiply && expr.op() != Op::divide)) return std::nullopt;
  const auto is_factor = [](Expr part) { return part.is_constant() && part.shape().is_scalar(); };
  const Expr a = expr.operand(0), b = expr.operand(1);
  if (is_factor(b)) return Multiple{expr.op() == Op::divide ? 1 / b : b, a};
  if (is_factor(a) && expr.op() == Op::multiply) return Multiple{a, b};
  return std::nullopt;
}

Multiple without_factors(Expr expr) {
  Multiple result{expr.graph().constant(1), expr};
  while (const auto multiple = as_multiple(result.rest)) result = {result.factor * multiple->factor, multiple->rest};
  return result;
}

// For a, b >= 0 the differences a - b and a^2 - b^2 have the same sign.
Expr without_norms(Expr term) {
  const Combination terms = terms_of(term);
  if (terms.size() != 2 || terms.begin()->second.sign() == terms.rbegin()->second.sign()) return term;
  Expr squares = term.graph().constant(0);
  for (const auto& [part, factor] : terms) {
    const auto squared = square_of_magnitude(part);
    if (!squared) return term;
    squares = squares + (factor * abs(factor)) * *squared;
  }
  return squares;
}

}  // namespace basin::spectral
