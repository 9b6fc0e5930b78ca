#include "kernel/rules/structure/semidefinite.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/identity.hpp"
#include "expr/semidefinite.hpp"
#include "kernel/rules/algebra/terms.hpp"
#include "linalg/exact.hpp"
#include "linalg/precise.hpp"
#include "linalg/submatrix.hpp"

namespace basin {
namespace {

constexpr std::size_t max_size_for_factor = 64;

struct Subject {
  std::size_t literal = 0;
  bool asserted = false;
  Expr matrix;
  std::size_t size = 0;
};

Subject subject_of(const Goal& goal, const Step& step) {
  const std::size_t literal = step.index("literal", goal.literals().size());
  const auto* predicate = goal.literals()[literal].predicate_as<Semidefinite>();
  require(predicate != nullptr, "the literal is not about psd");
  return {literal, goal.literals()[literal].kind() == Formula::Kind::holds, predicate->matrix(),
          predicate->matrix().shape()[0]};
}

Subject subject_of(const Goal& goal, const Step& step, bool asserted) {
  const Subject subject = subject_of(goal, step);
  require(subject.asserted == asserted, asserted ? "the literal denies psd" : "the literal asserts psd");
  return subject;
}

Expr rational_vector(Graph& graph, std::span<const Rational> values) {
  return graph.data(Block(std::vector<Rational>(values.begin(), values.end())), {values.size()});
}

Matrix<Expr> symmetric_part(const Subject& subject) {
  Matrix<Expr> terms(subject.size, subject.size, entries(subject.matrix));
  for (std::size_t i = 0; i < subject.size; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (terms(i, j) != terms(j, i)) terms(i, j) = terms(j, i) = (terms(i, j) + terms(j, i)) / Rational(2);
    }
  }
  return terms;
}

// By expansion along the first row. The bits of each mask choose the rows and the columns.
Expr minor_of(const Matrix<Expr>& terms, unsigned rows, unsigned columns) {
  Graph& graph = terms(0, 0).graph();
  if (rows == 0) return graph.constant(1);
  unsigned row = 0;
  while ((rows >> row & 1U) == 0) ++row;
  Expr total = graph.constant(0);
  Rational sign = 1;
  for (unsigned column = 0; column < terms.cols(); ++column) {
    if ((columns >> column & 1U) == 0) continue;
    total = total + sign * (terms(row, column) * minor_of(terms, rows & ~(1U << row), columns & ~(1U << column)));
    sign = -sign;
  }
  return total;
}

bool vanishes(Expr array) {
  if (const auto values = exact_values(array)) {
    return std::all_of(values->begin(), values->end(), [](const Rational& value) { return value.is_zero(); });
  }
  const std::vector<Expr>& terms = entries(array);
  return std::all_of(terms.begin(), terms.end(), [](Expr term) { return is_identically_zero(term); });
}

std::vector<Expr> null_vectors_of(const Subject& subject, const Step& step, std::size_t count) {
  std::vector<Expr> vectors;
  if (!step.numbers("known").empty()) {
    const std::vector<Expr> within = vectors_within(subject.matrix);
    for (const std::size_t index : step.indices("known", within.size())) vectors.push_back(within[index]);
  }
  require(vectors.size() <= count && count <= subject.size, "there are too many null vectors");
  for (auto rest = step.numbers("null", (count - vectors.size()) * subject.size); !rest.empty();
       rest = rest.subspan(subject.size)) {
    vectors.push_back(rational_vector(subject.matrix.graph(), rest.first(subject.size)));
  }
  return vectors;
}

}  // namespace

// Sound because decide_semidefinite is exact.
std::vector<Goal> psd_exact_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Subject subject = subject_of(goal, step, false);
  auto values = subject.matrix.is_constant() ? exact_values(subject.matrix) : std::nullopt;
  require(values.has_value(), "the matrix is not rational");
  const Matrix<Rational> matrix(subject.size, subject.size, std::move(*values));
  require(decide_semidefinite(matrix).positive_semidefinite, "the matrix is not semidefinite");
  return {};
}

std::vector<Expr> vectors_within(Expr matrix) {
  std::vector<Expr> vectors = postorder(matrix);
  std::erase_if(vectors, [&](Expr node) { return !node.is_constant() || node.shape() != Shape{matrix.shape()[0]}; });
  return vectors;
}

// Sound because the null vectors are independent on the dropped rows, so some combination of them cancels those entries
// of any v, and adding it changes nothing in v' M v. What is left is a value of the definite part's form.
std::vector<Goal> psd_definite_rule(const Goal& goal, const Step& step, Precision precision) {
  const Subject subject = subject_of(goal, step, false);
  require(subject.matrix.is_constant(), "the matrix is not constant");
  const std::vector<std::size_t> dropped = step.indices("dropped", subject.size);
  const std::vector<Expr> null_vectors = null_vectors_of(subject, step, dropped.size());
  for (const Expr vector : null_vectors) {
    require(vanishes(matmul(subject.matrix, vector) + matmul(transpose(subject.matrix), vector)),
            "a vector is not null");
  }
  with_arithmetic(precision, [&](auto arithmetic) {
    using T = typename decltype(arithmetic)::Number;
    Evaluator<T> evaluate(arithmetic);
    const auto values_of = [&](Expr array) -> const std::vector<T>& {
      const std::vector<T>& values = evaluate(array);
      require(std::all_of(values.begin(), values.end(), [](const T& x) { return x.defined(); }),
              "an entry may be undefined");
      return values;
    };
    const Matrix<T> rest =
        without_rows_and_columns(Matrix<T>(subject.size, subject.size, values_of(subject.matrix)), dropped);
    require(rest.empty() || certainly_positive_definite(rest.view()), "the matrix is not certainly definite");
    if (dropped.empty()) return;
    Matrix<T> corner(dropped.size(), dropped.size());
    for (std::size_t k = 0; k < dropped.size(); ++k) {
      const std::vector<T>& values = values_of(null_vectors[k]);
      for (std::size_t i = 0; i < dropped.size(); ++i) corner(k, i) = values[dropped[i]];
    }
    require(certainly_positive_definite(enclose_product(corner.view(), corner.view().transposed()).view()),
            "the null vectors may be dependent on the dropped rows");
  });
  return {};
}

// Sound because a matrix that is not semidefinite has such a vector, and it can be scaled to length 1.
std::vector<Goal> psd_vector_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Subject subject = subject_of(goal, step, false);
  const Expr vector = goal.fresh_variable("unit", {subject.size});
  const Formula negative =
      is_zero(sqnorm(vector) - Rational(1)) && is_positive(-quadratic_form(subject.matrix, vector));
  return {in_place_of(goal, subject.literal, negative)};
}

// Sound because a symmetric matrix is semidefinite exactly when all its principal minors, not only the leading ones,
// are nonnegative.
std::vector<Goal> psd_minors_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Subject subject = subject_of(goal, step);
  require(subject.size <= max_size_for_minors, "the matrix is too large for its minors");
  const Matrix<Expr> terms = symmetric_part(subject);
  std::vector<Formula> signs;
  for (unsigned rows = 1; rows < 1U << subject.size; ++rows)
    signs.push_back(is_nonnegative(minor_of(terms, rows, rows)));
  const Formula semidefinite = Formula::all(std::move(signs));
  return {in_place_of(goal, subject.literal, subject.asserted ? semidefinite : !semidefinite)};
}

// Sound by the definition of psd.
std::vector<Goal> psd_direction_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Subject subject = subject_of(goal, step, true);
  const Expr direction = rational_vector(goal.graph(), step.numbers("direction", subject.size));
  return {goal.replacing(subject.literal, is_nonnegative(dot(direction, matmul(subject.matrix, direction))))};
}

// Sound by the definition of psd, since a part of a comparison that holds is defined; and because every semidefinite
// matrix has a Cholesky factor, singular or not.
std::vector<Goal> psd_assumed_rule(const Goal& goal, const Step& step, Precision /*precision*/) {
  const Subject subject = subject_of(goal, step, true);
  std::vector<Expr> compared;
  for (const Formula& literal : goal.literals()) {
    if (literal.kind() == Formula::Kind::every_entry) compared.push_back(literal.term());
  }
  std::vector<Formula> consequences;
  for (const Expr node : postorder(compared)) {
    if (node.op() != Op::matmul || node.operand(1).shape() != Shape{subject.size}) continue;
    consequences.push_back(is_nonnegative(dot(node.operand(1), matmul(subject.matrix, node.operand(1)))));
  }
  if (step.index("factor", 2) == 1) {
    require(subject.size <= max_size_for_factor, "the matrix is too large to factor");
    const Matrix<Expr> terms = symmetric_part(subject);
    const Expr lower = goal.fresh_variable("factor", {subject.size, subject.size});
    for (std::size_t i = 0; i < subject.size; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        Expr rest = terms(i, j);
        for (std::size_t k = 0; k <= j; ++k)
          rest = rest - entry(lower, i * subject.size + k) * entry(lower, j * subject.size + k);
        consequences.push_back(is_zero(rest));
      }
    }
  }
  return {in_place_of(goal, subject.literal, Formula::all(std::move(consequences)))};
}

}  // namespace basin
