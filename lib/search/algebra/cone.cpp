#include "search/algebra/cone.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "linalg/dense.hpp"
#include "linalg/exact.hpp"
#include "linalg/submatrix.hpp"
#include "search/algebra/barrier.hpp"
#include "search/algebra/rounding.hpp"

namespace basin {
namespace {

constexpr int max_reductions = 10;
// Of a matrix with trace 1. Eigenvalues that tend to zero end near 1e-11, or near its root in degenerate programs.
constexpr double null_thresholds[] = {1e-8, 1e-5};

// The solutions of the equations imposed so far: each unknown as a form in those that remain free, the parameters.
class Subspace {
 public:
  Subspace(const Cone& cone, Budget& budget) : budget_(&budget), users_(cone.unknowns), reluctance_(cone.unknowns) {
    for (std::size_t i = 0; i < cone.unknowns; ++i) {
      forms_.push_back({{i, 1}});
      users_[i].push_back(i);
    }
    // Unknowns outside the blocks go first, then those in few equations: forms stay short, and multipliers stay free.
    for (const auto& block : cone.blocks) {
      for (const std::size_t unknown : block.data()) {
        if (unknown != Cone::absent) reluctance_[unknown] = cone.equations.size() + (block.rows() == 1 ? 2 : 1);
      }
    }
    for (const LinearForm& equation : cone.equations) {
      for (const auto& term : equation) ++reluctance_[term.first];
    }
    for (const LinearForm& equation : cone.equations) impose(equation);
  }

  [[nodiscard]] const LinearForm& form(std::size_t unknown) const {
    static const LinearForm zero;
    return unknown == Cone::absent ? zero : forms_[unknown];
  }

  void impose(const LinearForm& equation) {
    LinearForm reduced;
    for (const auto& [unknown, factor] : equation) reduced = add_multiple(reduced, factor, form(unknown));
    if (reduced.empty()) return;
    const auto pivot = *std::min_element(reduced.begin(), reduced.end(), [&](const auto& a, const auto& b) {
      return reluctance_[a.first] < reluctance_[b.first];
    });
    for (const std::size_t user : std::exchange(users_[pivot.first], {})) {
      const auto is_pivot = [&](const auto& term) { return term.first == pivot.first; };
      const auto found = std::find_if(forms_[user].begin(), forms_[user].end(), is_pivot);
      if (found == forms_[user].end()) continue;
      forms_[user] = add_multiple(forms_[user], -found->second / pivot.second, reduced);
      for (const auto& term : reduced) {
        if (!is_pivot(term)) users_[term.first].push_back(user);
      }
    }
  }

 private:
  // Both are ordered by unknown.
  LinearForm add_multiple(const LinearForm& a, const Rational& factor, const LinearForm& b) {
    budget_->spend(static_cast<double>(10 * a.size() + b.size() * (60 + 4 * factor.bit_size())));
    LinearForm sum;
    auto next = a.begin();
    for (const auto& [unknown, coefficient] : b) {
      while (next != a.end() && next->first < unknown) sum.push_back(*next++);
      Rational value = factor * coefficient;
      if (next != a.end() && next->first == unknown) value += (next++)->second;
      if (!value.is_zero()) sum.emplace_back(unknown, std::move(value));
    }
    sum.insert(sum.end(), next, a.end());
    return sum;
  }

  Budget* budget_;
  std::vector<LinearForm> forms_;
  std::vector<std::vector<std::size_t>> users_;  ///< by parameter, the unknowns whose forms may hold it
  std::vector<std::size_t> reluctance_;
};

struct NullVector {
  std::size_t block = 0, pivot = 0;
  std::vector<Rational> entries;  ///< 1 at the pivot, 0 at the pivots of the others
};

// Adds a vector to a reduced echelon basis, unless it lies in the span.
void extend(std::vector<NullVector>& basis, NullVector vector) {
  const auto subtract = [](NullVector& from, const NullVector& unit) {
    const Rational factor = from.entries[unit.pivot];
    for (std::size_t i = 0; i < from.entries.size() && !factor.is_zero(); ++i)
      from.entries[i] -= factor * unit.entries[i];
  };
  for (const NullVector& known : basis) subtract(vector, known);
  for (std::size_t i = 0; i < vector.entries.size() && vector.entries[vector.pivot].is_zero(); ++i) vector.pivot = i;
  const Rational scale = vector.entries[vector.pivot];
  if (scale.is_zero()) return;
  for (Rational& entry : vector.entries) entry /= scale;
  for (NullVector& known : basis) subtract(known, vector);
  basis.push_back(std::move(vector));
}

// The null vectors that are recognisable. A rational matrix that annuls u + sqrt(radicand) v annuls both u and v.
std::vector<NullVector> null_vectors(const Matrix<double>& matrix, std::size_t block, double threshold,
                                     double radicand) {
  const SymmetricEigen eigen = symmetric_eigen(matrix);
  const std::size_t size = matrix.rows();
  std::size_t count = 0;
  while (count < size && eigen.values[count] < threshold) ++count;
  Matrix<double> basis(eigen.vectors.view().block(0, 0, count, size));
  std::vector<std::size_t> pivots;
  for (std::size_t i = 0; i < count; ++i) {
    const auto row = basis.row(i);
    const auto largest =
        std::max_element(row.begin(), row.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
    pivots.push_back(static_cast<std::size_t>(largest - row.begin()));
    const double scale = *largest;
    for (double& entry : row) entry /= scale;
    for (std::size_t other = 0; other < count; ++other) {
      const double factor = other == i ? 0 : basis(other, pivots[i]);
      for (std::size_t j = 0; j < size; ++j) basis(other, j) -= factor * row[j];
    }
  }
  std::vector<NullVector> vectors;
  for (std::size_t i = 0; i < count; ++i) {
    NullVector rational{block, pivots[i], {}};
    NullVector irrational{block, pivots[i], {}};
    for (const double entry : basis.row(i)) {
      const auto value = recognise_surd(entry, radicand);
      if (!value) break;
      rational.entries.push_back(value->first);
      irrational.entries.push_back(value->second);
    }
    if (rational.entries.size() < size) continue;
    extend(vectors, std::move(rational));
    extend(vectors, std::move(irrational));
  }
  return vectors;
}

// Facial reduction: each null vector that all solutions share becomes equations, and its block loses a row. What is
// left in the end has an interior, where rounding is harmless.
class Face {
 public:
  Face(const Cone& cone, Budget& budget)
      : cone_(cone), budget_(budget), subspace_(cone, budget), blocks_(cone.blocks) {}

  std::optional<std::vector<Rational>> find_point() {
    for (int reduction = 0; reduction < max_reductions; ++reduction) {
      while (shrink(zero_rows())) continue;
      const auto vanishes = [&](std::size_t unknown) { return subspace_.form(unknown).empty(); };
      if (std::all_of(cone_.strict.begin(), cone_.strict.end(), vanishes)) break;
      make_pencil();
      const DeepestPoint deepest = find_deepest_point(pencil_, budget_);
      if (deepest.place == DeepestPoint::Place::outside) break;
      if (auto point = round(deepest)) return point;
      if (!shrink(shared_null_vectors(deepest.y))) break;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] NullVector unit_vector(std::size_t block, std::size_t row) const {
    NullVector vector{block, row, std::vector<Rational>(blocks_[block].rows())};
    vector.entries[row] = 1;
    return vector;
  }

  [[nodiscard]] std::vector<NullVector> zero_rows() const {
    std::vector<NullVector> vectors;
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      for (std::size_t i = 0; i < blocks_[block].rows(); ++i) {
        if (subspace_.form(blocks_[block](i, i)).empty()) vectors.push_back(unit_vector(block, i));
      }
    }
    return vectors;
  }

  // The surest kind that there is: rows of zeros need no rounding.
  [[nodiscard]] std::vector<NullVector> shared_null_vectors(const std::vector<double>& y) const {
    const std::vector<Matrix<double>> values = pencil_.at(y);
    std::vector<NullVector> vectors;
    for (const double threshold : null_thresholds) {
      for (std::size_t block = 0; block < values.size(); ++block) {
        for (std::size_t i = 0; i < values[block].rows(); ++i) {
          if (values[block](i, i) < threshold) vectors.push_back(unit_vector(block, i));
        }
      }
      if (!vectors.empty()) break;
      for (std::size_t block = 0; block < values.size(); ++block) {
        for (NullVector& vector : null_vectors(values[block], block, threshold, cone_.radicand))
          vectors.push_back(std::move(vector));
      }
      if (!vectors.empty()) break;
    }
    return vectors;
  }

  bool shrink(const std::vector<NullVector>& vectors) {
    std::vector<std::vector<std::size_t>> dropped(blocks_.size());
    for (const NullVector& vector : vectors) {
      const Matrix<std::size_t>& block = blocks_[vector.block];
      for (std::size_t i = 0; i < block.rows(); ++i) {
        LinearForm equation;
        for (std::size_t j = 0; j < block.rows(); ++j) {
          if (!vector.entries[j].is_zero()) equation.emplace_back(block(i, j), vector.entries[j]);
        }
        subspace_.impose(equation);
      }
      dropped[vector.block].push_back(vector.pivot);
    }
    std::vector<Matrix<std::size_t>> smaller;
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      Matrix<std::size_t> rest = without_rows_and_columns(blocks_[block], dropped[block]);
      if (!rest.empty()) smaller.push_back(std::move(rest));
    }
    blocks_ = std::move(smaller);
    return !vectors.empty();
  }

  void make_pencil() {
    std::map<std::size_t, std::vector<Pencil::Entry>> directions;
    pencil_ = {};
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      pencil_.sizes.push_back(blocks_[block].rows());
      for (std::size_t i = 0; i < blocks_[block].rows(); ++i) {
        for (std::size_t j = 0; j <= i; ++j) {
          for (const auto& [parameter, factor] : subspace_.form(blocks_[block](i, j))) {
            directions[parameter].push_back({block, i, j, factor.to_double()});
          }
        }
      }
    }
    parameters_.clear();
    for (auto& [parameter, entries] : directions) {
      parameters_.push_back(parameter);
      pencil_.directions.push_back(std::move(entries));
    }
  }

  // Inside, binary fractions keep the numbers short. On the boundary only a lucky simple fraction can hit.
  std::optional<std::vector<Rational>> round(const DeepestPoint& deepest) {
    double largest = 0;
    for (const double value : deepest.y) largest = std::max(largest, std::abs(value));
    if (!std::isnormal(largest)) return std::nullopt;
    const bool inside = deepest.place == DeepestPoint::Place::inside;
    std::vector<Rational> previous;
    for (int bits = 4; bits <= (inside ? 52 : 32); bits += 4) {
      std::vector<Rational> rounded;
      for (const double value : deepest.y) {
        rounded.push_back(inside ? ldexp(Rational::from_double(std::round(std::ldexp(value / largest, bits))), -bits)
                                 : simplest_near(value / largest, std::ldexp(1.0, -bits)));
      }
      if (rounded == previous) continue;
      if (looks_semidefinite(rounded)) {
        if (auto point = confirm(rounded)) return point;
      }
      previous = std::move(rounded);
    }
    return std::nullopt;
  }

  [[nodiscard]] bool looks_semidefinite(const std::vector<Rational>& parameters) const {
    std::vector<double> y;
    for (const Rational& value : parameters) y.push_back(value.to_double());
    for (Matrix<double>& block : pencil_.at(y)) {
      double trace = 1;
      for (std::size_t i = 0; i < block.rows(); ++i) trace += std::abs(block(i, i));
      for (std::size_t i = 0; i < block.rows(); ++i) block(i, i) += 1e-13 * trace;
      if (!cholesky(block)) return false;
    }
    return true;
  }

  std::optional<std::vector<Rational>> confirm(const std::vector<Rational>& parameters) {
    std::vector<Rational> given(cone_.unknowns), point(cone_.unknowns);
    for (std::size_t i = 0; i < parameters.size(); ++i) given[parameters_[i]] = parameters[i];
    for (std::size_t unknown = 0; unknown < point.size(); ++unknown) {
      budget_.deadline().check();
      for (const auto& [parameter, factor] : subspace_.form(unknown)) point[unknown] += factor * given[parameter];
    }
    if (std::none_of(cone_.strict.begin(), cone_.strict.end(),
                     [&](std::size_t unknown) { return point[unknown] > 0; })) {
      return std::nullopt;
    }
    for (const Matrix<std::size_t>& block : blocks_) {
      if (!decide_semidefinite(values_of(block, point)).positive_semidefinite) return std::nullopt;
    }
    return point;
  }

  const Cone& cone_;
  Budget& budget_;
  Subspace subspace_;
  std::vector<Matrix<std::size_t>> blocks_;
  Pencil pencil_;
  std::vector<std::size_t> parameters_;
};

}  // namespace

Matrix<Rational> values_of(const Matrix<std::size_t>& block, const std::vector<Rational>& point) {
  return map_entries(block, [&](std::size_t unknown) { return unknown == Cone::absent ? Rational() : point[unknown]; });
}

std::optional<std::vector<Rational>> find_point(const Cone& cone, Budget& budget) {
  return Face(cone, budget).find_point();
}

}  // namespace basin
