#include "clarke/real.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/identity.hpp"
#include "expr/print.hpp"
#include "expr/transform.hpp"
#include "linalg/exact.hpp"

namespace basin::clarke {
namespace {

constexpr int approximation_bits = 200;

// Brings the rows to reduced echelon form, and returns the column of each pivot.
std::vector<std::size_t> eliminate(std::vector<Vector>& rows, std::size_t size) {
  std::vector<std::size_t> pivots;
  for (std::size_t column = 0; column < size; ++column) {
    const auto top = rows.begin() + static_cast<std::ptrdiff_t>(pivots.size());
    const auto found = std::find_if(top, rows.end(), [&](const Vector& row) { return row[column].sign() != 0; });
    if (found == rows.end()) continue;
    std::iter_swap(top, found);
    *top = scaled(*top, 1 / (*top)[column]);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      if (row != top) *row = plus(*row, *top, -(*row)[column]);
      (*row)[column] = row == top ? 1 : 0;
    }
    pivots.push_back(column);
  }
  return pivots;
}

}  // namespace

Real::Real(Expr term) {
  if (term.op() == Op::constant) {
    rational_ = term.value();
  } else {
    term_ = term;
  }
}

Real Real::combine(Op op, const Real& a, const Real& b) {
  if (op == Op::abs || op == Op::max) {
    if (const auto sign = (op == Op::abs ? a : a - b).known_sign()) return *sign >= 0 ? a : op == Op::abs ? -a : b;
  } else if (op == Op::multiply && (a.is_plain_zero() || b.is_plain_zero())) {
    return {};
  } else if (a.is_rational() && b.is_rational()) {
    const Rational &x = a.rational_, &y = b.rational_;
    return op == Op::add ? x + y : op == Op::subtract ? x - y : op == Op::multiply ? x * y : x / y;
  }
  Graph& graph = (a.term_ ? a.term_ : b.term_).graph();
  return Real(apply_operation(op, a.term(graph), b.term(graph), 0));
}

std::optional<int> Real::known_sign() const {
  if (!term_) return rational_.sign();
  if (!term_.is_constant()) return std::nullopt;
  term_.graph().deadline.check();
  if (const auto sign = certain_sign(term_, 256)) return sign;
  if (is_identically_zero(term_)) return 0;
  return certain_sign(term_);
}

int Real::sign() const {
  if (const auto sign = known_sign()) return *sign;
  throw UnknownSign("cannot tell whether " + to_string(term_, 80) + " is zero");
}

Rational Real::approximate() const {
  if (!term_) return rational_;
  if (term_.is_constant()) {
    const BigInterval range = enclose(term_, approximation_bits + 64);
    if (contains(range, 0)) return 0;
    const auto value = centre(range).exact_lower();
    if (value && range.is_finite()) return round_to_bits(*value, approximation_bits);
  }
  throw TooLarge("cannot evaluate " + to_string(term_, 80));
}

Real power(Graph& graph, const Real& base, const Rational& exponent) {
  if (exponent == 1) return base;
  if (base.is_rational() && exponent.bit_size() < 16) {
    const auto root = exact_root(base.rational(), static_cast<int>(*exponent.denominator().to_integer()));
    if (root) return pow(*root, static_cast<int>(*exponent.numerator().to_integer()));
  }
  return Real(exponent == Rational(1, 2) ? sqrt(base.term(graph)) : pow(base.term(graph), graph.constant(exponent)));
}

Real norm(Graph& graph, const Vector& v, const Rational& p) {
  if (v.size() == 1) return abs(v.front());
  Real total;
  for (const Real& entry : v) total += p == 2 ? entry * entry : power(graph, abs(entry), p);
  return total.known_sign() == 0 ? Real() : power(graph, total, 1 / p);
}

Vector vector_of(Expr array) {
  if (array.is_constant()) {
    if (const auto values = exact_values(array)) return vector_of(*values);
  }
  Vector v;
  for (const Expr term : entries(array)) v.emplace_back(term);
  return v;
}

Expr array_of(Graph& graph, const Vector& v, const Shape& shape) {
  if (shape.is_scalar()) return v.front().term(graph);
  if (is_rational(v)) return graph.data(Block(approximate(v)), shape);
  std::vector<Expr> terms;
  for (const Real& entry : v) terms.push_back(entry.term(graph));
  return stack(std::move(terms), shape);
}

Vector unit_vector(std::size_t size, std::size_t position) {
  Vector v(size);
  v[position] = 1;
  return v;
}

std::vector<Rational> approximate(const Vector& v) {
  std::vector<Rational> values;
  for (const Real& entry : v) values.push_back(entry.approximate());
  return values;
}

std::vector<double> to_doubles(const Vector& v) {
  std::vector<double> values;
  for (const Real& entry : v) values.push_back(entry.to_double());
  return values;
}

bool is_rational(const Vector& v) {
  return std::all_of(v.begin(), v.end(), [](const Real& entry) { return entry.is_rational(); });
}

bool vanishes(const Vector& v) {
  return std::all_of(v.begin(), v.end(), [](const Real& entry) { return entry.known_sign() == 0; });
}

Normalised normalised(const Vector& v) {
  Normalised result{0, Vector(v.size())};
  for (std::size_t i = 0; i < v.size(); ++i) {
    if (!result.factor.is_plain_zero()) {
      result.direction[i] = v[i] / result.factor;
    } else if (v[i].sign() != 0) {
      result.factor = v[i];
      result.direction[i] = 1;
    }
  }
  return result;
}

bool VectorOrder::operator()(const Vector& a, const Vector& b) const {
  return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(), [this](const Real& x, const Real& y) {
    if (x.is_rational() != y.is_rational()) return x.is_rational();
    return x.is_rational() ? x.rational() < y.rational() : StructuralOrder()(x.term(*graph), y.term(*graph));
  });
}

std::optional<Matrix<Rational>> rational_matrix(std::span<const Vector> rows, std::size_t size) {
  std::vector<Rational> values;
  for (const Vector& row : rows) {
    if (!is_rational(row)) return std::nullopt;
    for (const Real& entry : row) values.push_back(entry.rational());
  }
  return Matrix<Rational>(rows.size(), size, std::move(values));
}

std::vector<Vector> transposed(std::span<const Vector> rows, std::size_t size) {
  std::vector<Vector> columns(size);
  for (const Vector& row : rows) {
    for (std::size_t i = 0; i < size; ++i) columns[i].push_back(row[i]);
  }
  return columns;
}

std::vector<Vector> orthogonal_complement(std::span<const Vector> rows, std::size_t size) {
  std::vector<Vector> basis;
  if (const auto matrix = rational_matrix(rows, size); matrix && !matrix->empty()) {
    const Matrix<Rational> found = null_space(*matrix);
    for (std::size_t i = 0; i < found.rows(); ++i) basis.push_back(vector_of(found.row(i)));
    return basis;
  }
  std::vector<Vector> reduced(rows.begin(), rows.end());
  const std::vector<std::size_t> pivots = eliminate(reduced, size);
  for (std::size_t column = 0; column < size; ++column) {
    if (std::binary_search(pivots.begin(), pivots.end(), column)) continue;
    basis.push_back(unit_vector(size, column));
    for (std::size_t i = 0; i < pivots.size(); ++i) basis.back()[pivots[i]] = -reduced[i][column];
  }
  return basis;
}

std::optional<Vector> combination_of(std::span<const Vector> columns, const Vector& target) {
  if (const auto matrix = rational_matrix(columns, target.size()); matrix && !matrix->empty() && is_rational(target)) {
    const auto weights = solve(matrix->view().transposed(), approximate(target));
    return weights ? std::optional(vector_of(*weights)) : std::nullopt;
  }
  std::vector<Vector> rows = transposed(columns, target.size());
  for (std::size_t i = 0; i < target.size(); ++i) rows[i].push_back(target[i]);
  const std::vector<std::size_t> pivots = eliminate(rows, columns.size() + 1);
  if (!pivots.empty() && pivots.back() == columns.size()) return std::nullopt;
  Vector weights(columns.size());
  for (std::size_t i = 0; i < pivots.size(); ++i) weights[pivots[i]] = rows[i].back();
  return weights;
}

}  // namespace basin::clarke
