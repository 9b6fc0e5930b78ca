#include "search/squares/gram_program.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace basin::squares {

namespace {

constexpr std::size_t max_links = 20'000'000;

std::size_t graded_degree(PackedMonomial monomial, const Grading& grading) {
  std::size_t degree = 0;
  for (std::size_t i = 0; i < grading.size(); ++i) degree += grading[i] * monomial.exponent(i);
  return degree;
}

std::vector<PackedMonomial> monomials_up_to(const Grading& grading, std::size_t degree) {
  std::vector<PackedMonomial> monomials(1);
  for (std::size_t variable = 0; variable < grading.size(); ++variable) {
    for (std::size_t i = 0; i < monomials.size(); ++i) {
      if (graded_degree(monomials[i], grading) + grading[variable] > degree) continue;
      monomials.push_back(monomials[i] * PackedMonomial::of(variable));
    }
  }
  std::sort(monomials.begin(), monomials.end());
  return monomials;
}

// With these weights, the squares of the monomials of degree k add up to |u|^(2k), whatever the axes are.
double multinomial(PackedMonomial monomial, std::size_t variables) {
  double result = 1, degree = 0;
  for (std::size_t variable = 0; variable < variables; ++variable) {
    for (std::size_t k = 1; k <= monomial.exponent(variable); ++k) result *= ++degree / static_cast<double>(k);
  }
  return result;
}

// About the largest value that one term takes on the unit ball.
double magnitude(const Series<double>& polynomial, std::size_t variables) {
  double largest = 0;
  for (const auto& term : polynomial.terms) {
    largest = std::max(largest, std::abs(term.coefficient) / std::sqrt(multinomial(term.monomial, variables)));
  }
  return largest;
}

void link(GramBlock& block, const Series<double>& constraint, MonomialIndex& rows, const Deadline& deadline) {
  MonomialIndex products;
  block.products = Matrix<std::uint32_t>(block.size(), block.size());
  for (std::size_t i = 0; i < block.size(); ++i) {
    deadline.check();
    for (std::size_t j = 0; j <= i; ++j) {
      block.products(i, j) = block.products(j, i) = products.number_of(block.basis[i] * block.basis[j]);
    }
  }
  block.product_count = products.size();
  block.links.clear();
  for (std::uint32_t product = 0; product < products.size(); ++product) {
    for (const auto& term : constraint.terms) {
      block.links.push_back({product, rows.number_of(products[product] * term.monomial), term.coefficient});
    }
  }
}

// The signs that the blocks can give to each row. Diagonal entries of a Gram matrix are never negative.
enum Reach : unsigned char { positive = 1, negative = 2, both = 3 };

std::vector<unsigned char> reach_of_rows(const GramProgram& program) {
  std::vector<unsigned char> reach(program.rows.size());
  for (const GramBlock& block : program.blocks) {
    std::vector<unsigned char> off_diagonal(block.product_count);
    for (std::size_t i = 0; i < block.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) off_diagonal[block.products(i, j)] = 1;
    }
    for (const GramBlock::Link& link : block.links) {
      reach[link.row] |= off_diagonal[link.product] != 0 ? both : link.value > 0 ? positive : negative;
    }
  }
  return reach;
}

enum class Pruning { infeasible, changed, stable };

// Diagonal entries that must add up to 0 with one sign are all 0. This finds the order to which the slack vanishes at
// the centre, and its Newton polytope.
Pruning prune(GramProgram& program) {
  const std::vector<unsigned char> reach = reach_of_rows(program);
  for (std::size_t row = 0; row < reach.size(); ++row) {
    const double wanted = program.target[row];
    if (wanted != 0 && (reach[row] & (wanted > 0 ? positive : negative)) == 0) return Pruning::infeasible;
  }
  Pruning result = Pruning::stable;
  for (GramBlock& block : program.blocks) {
    std::vector<unsigned char> forced(block.product_count);
    for (const GramBlock::Link& link : block.links) {
      if (reach[link.row] != both && program.target[link.row] == 0) forced[link.product] = 1;
    }
    std::vector<PackedMonomial> kept;
    for (std::size_t i = 0; i < block.size(); ++i) {
      if (forced[block.products(i, i)] == 0) kept.push_back(block.basis[i]);
    }
    if (kept.size() < block.size()) result = Pruning::changed;
    block.basis = std::move(kept);
  }
  return result;
}

// The weight of the monomial 1 in the margin: the margin cannot exceed the slack at the centre.
double weight_of_one(const Series<double>& slack, std::size_t variables) {
  const auto& lowest = slack.terms.front();
  if (lowest.monomial.degree() > 0 || lowest.coefficient < 0) return 1;
  return std::clamp(4 * lowest.coefficient / magnitude(slack, variables), 1e-24, 1.0);
}

void scale_bases(GramProgram& program, const Series<double>& slack, std::span<const Series<double>> constraints) {
  const double one = weight_of_one(slack, program.variables);
  for (GramBlock& block : program.blocks) {
    // Multipliers converge fastest when they move more slowly than the free squares.
    const double common = block.constraint == 0 ? 1 : 0.3 / magnitude(constraints[block.constraint], program.variables);
    for (const PackedMonomial monomial : block.basis) {
      const double weight = monomial.degree() == 0 ? one : multinomial(monomial, program.variables);
      block.scales.push_back(std::sqrt(common * weight));
    }
  }
}

bool scale_rows(GramProgram& program) {
  const GramBlock& free = program.blocks.front();
  Matrix<double> products(free.size(), free.size());
  for (std::size_t i = 0; i < free.size(); ++i) {
    for (std::size_t j = 0; j < free.size(); ++j) products(i, j) = free.scales[i] * free.scales[j];
  }
  program.row_scales.assign(program.rows.size(), 0);
  free.add_image(products, 1, program.row_scales);
  for (std::size_t row = 0; row < program.rows.size(); ++row) {
    double& scale = program.row_scales[row];
    scale = scale > 0 ? 1 / std::sqrt(scale) : 1;
    program.target[row] *= scale;
  }
  program.unit = 1 / std::sqrt(inner_product(program.target, program.target));
  for (double& entry : program.target) entry *= program.unit;
  for (GramBlock& block : program.blocks) {
    for (GramBlock::Link& link : block.links) link.value *= program.row_scales[link.row];
  }
  program.margin.assign(program.rows.size(), 0);
  free.add_image(Matrix<double>::identity(free.size()), 1, program.margin);
  return std::isnormal(program.unit);
}

}  // namespace

void GramBlock::add_image(const Matrix<double>& x, double factor, std::span<double> rows) const {
  std::vector<double> coefficients(product_count);
  for (std::size_t i = 0; i < size(); ++i) {
    const double scale = factor * scales[i];
    for (std::size_t j = 0; j < size(); ++j) coefficients[products(i, j)] += scale * scales[j] * x(i, j);
  }
  for (const Link& link : links) rows[link.row] += link.value * coefficients[link.product];
}

Matrix<double> GramBlock::adjoint(std::span<const double> rows) const {
  std::vector<double> moments(product_count);
  for (const Link& link : links) moments[link.product] += link.value * rows[link.row];
  Matrix<double> result(size(), size());
  for (std::size_t i = 0; i < size(); ++i) {
    for (std::size_t j = 0; j < size(); ++j) result(i, j) = scales[i] * scales[j] * moments[products(i, j)];
  }
  return result;
}

std::optional<std::vector<double>> GramProgram::point_of(std::span<const double> dual) const {
  const auto moment = [&](PackedMonomial monomial) {
    const std::optional<std::uint32_t> row = rows.find(monomial);
    return row ? dual[*row] * row_scales[*row] : 0.0;
  };
  const std::vector<PackedMonomial>& basis = blocks.front().basis;
  PackedMonomial pivot = basis.front() * basis.front();
  for (const PackedMonomial monomial : basis) {
    if (monomial.degree() > basis.front().degree()) break;
    if (moment(monomial * monomial) > moment(pivot)) pivot = monomial * monomial;
  }
  std::vector<double> point;
  for (std::size_t variable = 0; variable < variables; ++variable) {
    point.push_back(moment(pivot * PackedMonomial::of(variable)) / moment(pivot));
    if (!(std::abs(point.back()) < 1e12)) return std::nullopt;
  }
  return point;
}

std::optional<GramProgram> make_gram_program(const Series<double>& slack, std::span<const Series<double>> constraints,
                                             const Grading& grading, std::size_t half_degree,
                                             const Deadline& deadline) {
  GramProgram program;
  program.variables = grading.size();
  for (std::size_t which = 0; which < constraints.size(); ++which) {
    if (constraints[which].terms.empty()) continue;
    std::size_t degree = 0;
    for (const auto& term : constraints[which].terms) degree = std::max(degree, graded_degree(term.monomial, grading));
    if (degree > 2 * half_degree) continue;
    GramBlock& block = program.blocks.emplace_back();
    block.constraint = which;
    block.basis = monomials_up_to(grading, (2 * half_degree - degree) / 2);
  }
  for (Pruning pruning = Pruning::changed; pruning != Pruning::stable;) {
    program.rows = {};
    program.target.clear();
    for (const auto& term : slack.terms) {
      program.rows.number_of(term.monomial);
      program.target.push_back(term.coefficient);
    }
    std::size_t links = 0;
    for (GramBlock& block : program.blocks) {
      link(block, constraints[block.constraint], program.rows, deadline);
      links += block.links.size();
      if (links > max_links) throw TooLarge("the constraints have too many terms for a sum of squares");
    }
    program.target.resize(program.rows.size());
    pruning = prune(program);
    if (pruning == Pruning::infeasible || program.blocks.front().basis.empty()) return std::nullopt;
    std::erase_if(program.blocks, [](const GramBlock& block) { return block.basis.empty(); });
  }
  if (slack.terms.empty()) return std::nullopt;
  scale_bases(program, slack, constraints);
  if (!scale_rows(program)) return std::nullopt;
  return program;
}

double count_monomials(const Grading& grading, std::size_t degree) {
  std::vector<double> up_to(degree + 1, 1);
  for (const std::size_t weight : grading) {
    for (std::size_t k = weight; k <= degree; ++k) up_to[k] += up_to[k - weight];
  }
  return up_to.back();
}

double inner_product(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_multiple(double factor, std::span<const double> x, std::span<double> y) {
  for (std::size_t i = 0; i < x.size(); ++i) y[i] += factor * x[i];
}

}  // namespace basin::squares
