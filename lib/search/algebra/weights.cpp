#include "search/algebra/weights.hpp"

#include <algorithm>

#include "linalg/linear_program.hpp"
#include "search/algebra/cone.hpp"

namespace basin {
namespace {

// A program with at most this many entries is solved in rationals at once, so that no margin is too thin for it.
constexpr std::size_t max_size_without_screening = 1500;

// One unknown weight: that of a family times its monomials `first` and `second`.
struct Column {
  std::size_t family = 0, first = 0, second = 0;
  bool free = false;  ///< of either sign
  LinearForm rows;    ///< the coefficient of each monomial
};

// The equations that say that every monomial cancels, without the weights that they plainly force to zero.
class Cancellation {
 public:
  Cancellation(const Products& products, bool cross_terms, Budget& budget) : families_(products.families()) {
    for (std::size_t family = 0; family < families_.size(); ++family) {
      const std::size_t size = families_[family].monomials.size();
      const bool crossed = cross_terms && families_[family].relation != Relation::zero;
      budget.spend_on_terms((1 + families_[family].product.terms().size()) * size * (crossed ? size + 1 : 2) / 2);
      for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = crossed ? 0 : i; j <= i; ++j) add_column(family, i, j);
      }
    }
    while (prune(budget)) continue;
    std::vector<std::size_t> renumbered(row_numbers_.size(), Cone::absent);
    for (Column& column : columns_) {
      for (auto& entry : column.rows) {
        if (renumbered[entry.first] == Cone::absent) renumbered[entry.first] = row_count_++;
        entry.first = renumbered[entry.first];
      }
    }
  }

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::size_t row_count() const { return row_count_; }

 private:
  void add_column(std::size_t number, std::size_t first, std::size_t second) {
    const Family& family = families_[number];
    const bool equation = family.relation == Relation::zero;
    const Monomial multiplier = equation ? family.monomials[first] : family.monomials[first] * family.monomials[second];
    Column column{number, first, second, equation || first != second, {}};
    for (const Polynomial::Term& term : family.product.terms()) {
      const std::size_t row = row_numbers_.emplace(term.monomial * multiplier, row_numbers_.size()).first->second;
      column.rows.emplace_back(row, first == second ? term.coefficient : term.coefficient * 2);
    }
    columns_.push_back(std::move(column));
  }

  // Drops the columns with a monomial that no other column can cancel, and the cross terms of dropped squares.
  bool prune(Budget& budget) {
    std::vector<int> raising(row_numbers_.size()), lowering(row_numbers_.size());
    for (const Column& column : columns_) {
      budget.spend(static_cast<double>(20 + 5 * column.rows.size()));
      for (const auto& [row, coefficient] : column.rows) {
        raising[row] += column.free || coefficient.sign() > 0 ? 1 : 0;
        lowering[row] += column.free || coefficient.sign() < 0 ? 1 : 0;
      }
    }
    const std::size_t before = columns_.size();
    std::erase_if(columns_, [&](const Column& column) {
      return std::any_of(column.rows.begin(), column.rows.end(), [&](const auto& entry) {
        if (column.free) return raising[entry.first] + lowering[entry.first] == 2;
        return (entry.second.sign() > 0 ? lowering : raising)[entry.first] == 0;
      });
    });
    std::vector<std::vector<char>> squared;
    for (const Family& family : families_) squared.emplace_back(family.monomials.size());
    for (const Column& column : columns_) {
      if (column.first == column.second) squared[column.family][column.first] = 1;
    }
    std::erase_if(columns_, [&](const Column& column) {
      return !squared[column.family][column.first] || !squared[column.family][column.second];
    });
    return columns_.size() < before;
  }

  const std::vector<Family>& families_;
  std::vector<Column> columns_;
  std::unordered_map<Monomial, std::size_t> row_numbers_;
  std::size_t row_count_ = 0;
};

bool is_strict(const Products& products, const Column& column) {
  const Family& family = products.families()[column.family];
  return column.first == column.second && products.is_strict(family, family.monomials[column.first]);
}

Summand summand_of(const Products& products, const Column& column, const Rational& weight) {
  const Family& family = products.families()[column.family];
  return products.summand(family, family.monomials[column.first], weight);
}

// The strict weights add up to 1, in an extra row.
template <class Number, class Convert>
LinearSolution<Number> solve_cancellation(const Products& products, const Cancellation& system, Budget& budget,
                                          Convert convert) {
  LinearProgram<Number> program;
  program.right_side.resize(system.row_count() + 1);
  program.right_side.back() = 1;
  for (const Column& column : system.columns()) {
    auto& variable = program.variables.emplace_back();
    for (const auto& [row, coefficient] : column.rows) variable.column.push_back({row, convert(coefficient)});
    if (is_strict(products, column)) variable.column.push_back({system.row_count(), 1});
    if (!column.free) variable.lower = Number();
  }
  auto solution = solve_linear_program(program, [&] { return budget.deadline().expired(); });
  budget.deadline().check();
  return solution;
}

// Writes m' G m as a weighted sum of squares, for a semidefinite G.
void append_squares(const Family& family, const std::vector<Monomial>& monomials, Matrix<Rational> gram,
                    const Deadline& deadline, std::vector<Summand>& summands) {
  for (std::size_t k = 0; k < gram.rows(); ++k) {
    if (gram(k, k).is_zero()) continue;
    deadline.check();
    std::vector<Polynomial::Term> root{{monomials[k], 1}};
    for (std::size_t i = k + 1; i < gram.rows(); ++i) {
      if (gram(i, k).is_zero()) continue;
      root.push_back({monomials[i], gram(i, k) / gram(k, k)});
      for (std::size_t j = k + 1; j <= i; ++j) gram(i, j) -= root.back().coefficient * gram(j, k);
    }
    summands.push_back({gram(k, k), family.facts, Polynomial(std::move(root))});
  }
}

// The Gram matrix of one family.
struct Gram {
  std::size_t family = 0;
  std::vector<Monomial> monomials;
  Matrix<std::size_t> unknowns;
};

// Columns are ordered by family, and the cross terms of a monomial come just before its square.
std::vector<Gram> grams_of(const Products& products, const std::vector<Column>& columns) {
  std::vector<Gram> grams;
  for (std::size_t begin = 0, end = 0; begin < columns.size(); begin = end) {
    Gram gram{columns[begin].family, {}, {}};
    const Family& family = products.families()[gram.family];
    std::vector<std::size_t> rows(family.monomials.size());
    for (; end < columns.size() && columns[end].family == gram.family; ++end) {
      if (columns[end].first != columns[end].second) continue;
      rows[columns[end].first] = gram.monomials.size();
      gram.monomials.push_back(family.monomials[columns[end].first]);
    }
    if (family.relation == Relation::zero) continue;
    gram.unknowns = Matrix<std::size_t>(gram.monomials.size(), gram.monomials.size(), Cone::absent);
    for (std::size_t k = begin; k < end; ++k) {
      const std::size_t i = rows[columns[k].first], j = rows[columns[k].second];
      gram.unknowns(i, j) = gram.unknowns(j, i) = k;
    }
    grams.push_back(std::move(gram));
  }
  return grams;
}

}  // namespace

std::optional<std::vector<Summand>> find_linear_weights(const Products& products, Budget& budget) {
  const Cancellation system(products, false, budget);
  const std::vector<Column>& columns = system.columns();
  if (std::none_of(columns.begin(), columns.end(), [&](const Column& column) { return is_strict(products, column); })) {
    return std::nullopt;
  }
  const auto rows = static_cast<double>(system.row_count());
  budget.spend(rows * (rows * rows + 40 * static_cast<double>(columns.size())));
  if (system.row_count() * columns.size() > max_size_without_screening) {
    const auto approximate = [](const Rational& value) { return value.to_double(); };
    if (solve_cancellation<double>(products, system, budget, approximate).status != LinearStatus::optimal)
      return std::nullopt;
  }
  const auto solution =
      solve_cancellation<Rational>(products, system, budget, [](const Rational& value) { return value; });
  if (solution.status != LinearStatus::optimal) return std::nullopt;
  std::vector<Summand> summands;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (!solution.primal[k].is_zero()) summands.push_back(summand_of(products, columns[k], solution.primal[k]));
  }
  return summands;
}

std::optional<std::vector<Summand>> find_square_weights(const Products& products, std::optional<std::size_t> conclusion,
                                                        Budget& budget) {
  const Cancellation system(products, true, budget);
  std::vector<Column> columns = system.columns();
  if (std::all_of(columns.begin(), columns.end(), [](const Column& column) { return column.first == column.second; })) {
    return std::nullopt;  // the linear program covers this
  }
  const std::vector<Gram> grams = grams_of(products, columns);
  Cone cone;
  // A positive diagonal entry does not make a Gram matrix strict, so a strict product gets a weight of its own too.
  const std::size_t first_copy = columns.size();
  for (const Gram& gram : grams) {
    cone.blocks.push_back(gram.unknowns);
    const std::vector<std::size_t>& facts = products.families()[gram.family].facts;
    if (conclusion && std::find(facts.begin(), facts.end(), *conclusion) == facts.end()) continue;
    for (std::size_t i = 0; i < gram.monomials.size(); ++i) {
      const std::size_t unknown = gram.unknowns(i, i);
      if (!is_strict(products, columns[unknown])) continue;
      cone.strict.push_back(gram.monomials.size() == 1 ? unknown : columns.size());
      if (gram.monomials.size() == 1) continue;
      cone.blocks.emplace_back(1, 1, columns.size());
      columns.push_back(Column(columns[unknown]));
    }
  }
  if (cone.strict.empty()) return std::nullopt;
  for (const Expr symbol : products.facts().symbols()) {
    if (symbol.op() == Op::sqrt && symbol.operand().op() == Op::constant)
      cone.radicand = symbol.operand().value().to_double();
  }
  cone.unknowns = columns.size();
  cone.equations.resize(system.row_count());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    for (const auto& [row, coefficient] : columns[k].rows) cone.equations[row].emplace_back(k, coefficient);
  }
  const auto point = find_point(cone, budget);
  if (!point) return std::nullopt;

  std::vector<Summand> summands;
  std::vector<char> in_matrix(columns.size());
  for (const Gram& gram : grams) {
    if (gram.monomials.size() == 1) continue;
    for (const std::size_t unknown : gram.unknowns.data()) {
      if (unknown < first_copy) in_matrix[unknown] = 1;
    }
    // The kernel factors a plain quadratic itself, which keeps the step short.
    if (gram.family == 0 && gram.monomials.back().degree() <= 1) continue;
    append_squares(products.families()[gram.family], gram.monomials, values_of(gram.unknowns, *point),
                   budget.deadline(), summands);
  }
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (!in_matrix[k] && !(*point)[k].is_zero()) summands.push_back(summand_of(products, columns[k], (*point)[k]));
  }
  return summands;
}

}  // namespace basin
