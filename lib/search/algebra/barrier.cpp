#include "search/algebra/barrier.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "linalg/dense.hpp"

namespace basin {
namespace {

constexpr double final_gap = 1e-11;
constexpr int max_steps_per_gap = 25;

// Maximises t / mu + log det(F(y) - t I) by Newton's method. The unknowns are y, then t.
class Barrier {
 public:
  Barrier(Pencil pencil, std::vector<double> traces) : pencil_(std::move(pencil)), traces_(std::move(traces)) {
    const double norm = std::inner_product(traces_.begin(), traces_.end(), traces_.begin(), 0.0);
    for (const double trace : traces_) point_.push_back(trace / norm);
    double size = 0;
    for (const Matrix<double>& block : pencil_.at(point_)) {
      for (const double entry : block.data()) size += entry * entry;
    }
    point_.push_back(-1.5 * std::sqrt(size));
    traces_.push_back(0);
    pencil_.directions.emplace_back();
    for (std::size_t block = 0; block < pencil_.sizes.size(); ++block) {
      offsets_.push_back(packed_size_);
      packed_size_ += pencil_.sizes[block] * (pencil_.sizes[block] + 1) / 2;
      for (std::size_t i = 0; i < pencil_.sizes[block]; ++i) pencil_.directions.back().push_back({block, i, i, -1});
    }
  }

  [[nodiscard]] double depth() const { return point_.back(); }
  [[nodiscard]] std::vector<double> y() const { return {point_.begin(), point_.end() - 1}; }

  [[nodiscard]] double cost_of_step() const {
    const auto unknowns = static_cast<double>(point_.size()), packed = static_cast<double>(packed_size_);
    double cost = 5000 + packed * unknowns * (2 + unknowns / 12) + unknowns * unknowns * unknowns / 12;
    for (const std::size_t size : pencil_.sizes) cost += 300 + std::pow(static_cast<double>(size), 3);
    for (const auto& direction : pencil_.directions) {
      for (const Pencil::Entry& entry : direction) {
        const auto size = static_cast<double>(pencil_.sizes[entry.block]);
        cost += size * std::max(2.0, std::min(size, size * size / static_cast<double>(direction.size())));
      }
    }
    return cost;
  }

  // The squared Newton decrement before the step, or nothing if no step could be made.
  std::optional<double> step(double mu) {
    if (!factors_) factors_ = factorise(point_);
    if (!factors_) return std::nullopt;
    std::vector<double> gradient(point_.size());
    const Matrix<double> scaled = scaled_directions(gradient);
    gradient.back() += 1 / mu;
    const auto direction = newton_direction(scaled, gradient);
    if (!direction) return std::nullopt;
    const double decrement = std::inner_product(gradient.begin(), gradient.end(), direction->begin(), 0.0);
    for (double length = 1; length > 1e-6; length /= 2) {
      std::vector<double> next = point_;
      for (std::size_t i = 0; i < next.size(); ++i) next[i] += length * (*direction)[i];
      auto factors = factorise(next);
      if (!factors) continue;
      const double gain = length * direction->back() / mu + factors->log_determinant - factors_->log_determinant;
      if (decrement > 0.1 && gain < 0.05 * length * decrement) continue;
      point_ = std::move(next);
      factors_ = std::move(factors);
      return decrement;
    }
    return std::nullopt;
  }

 private:
  struct Factors {
    std::vector<Matrix<double>> lower;
    double log_determinant = 0;
  };

  [[nodiscard]] std::optional<Factors> factorise(const std::vector<double>& point) const {
    Factors factors;
    for (const Matrix<double>& block : pencil_.at(point)) {
      auto lower = cholesky(block);
      if (!lower) return std::nullopt;
      for (std::size_t i = 0; i < block.rows(); ++i) factors.log_determinant += 2 * std::log((*lower)(i, i));
      factors.lower.push_back(std::move(*lower));
    }
    return factors;
  }

  // Row k is inverse(L) F_k inverse(L)', packed so that inner products are kept. Adds its trace to the gradient.
  Matrix<double> scaled_directions(std::vector<double>& gradient) const {
    std::vector<Matrix<double>> inverses;  // transposed
    for (const Matrix<double>& lower : factors_->lower) {
      inverses.push_back(lower.rows() == 1 ? Matrix<double>(1, 1, 1 / lower(0, 0))
                                           : solve_triangular(lower.view().transposed(), Triangle::upper,
                                                              Matrix<double>::identity(lower.rows())));
    }
    Matrix<double> scaled(point_.size(), packed_size_);
    std::vector<double> combined;
    for (std::size_t k = 0; k < point_.size(); ++k) {
      const std::vector<Pencil::Entry>& entries = pencil_.directions[k];
      for (std::size_t next = 0; next < entries.size();) {
        const std::size_t block = entries[next].block, row = entries[next].row, size = pencil_.sizes[block];
        combined.assign(size, 0);
        for (; next < entries.size() && entries[next].block == block && entries[next].row == row; ++next) {
          const double value = entries[next].column == row ? entries[next].value / 2 : entries[next].value;
          for (std::size_t i = 0; i < size; ++i) combined[i] += value * inverses[block](entries[next].column, i);
        }
        const std::span<const double> own = inverses[block].row(row);
        double* packed = &scaled(k, offsets_[block]);
        for (std::size_t i = 0; i < size; ++i) {
          for (std::size_t j = 0; j < i; ++j) *packed++ += M_SQRT2 * (own[i] * combined[j] + combined[i] * own[j]);
          *packed++ += 2 * own[i] * combined[i];
          gradient[k] += 2 * own[i] * combined[i];
        }
      }
    }
    return scaled;
  }

  // Keeps the trace at 1.
  [[nodiscard]] std::optional<std::vector<double>> newton_direction(const Matrix<double>& scaled,
                                                                    const std::vector<double>& gradient) const {
    const std::size_t size = point_.size();
    std::size_t pivot = 0;
    for (std::size_t i = 0; i < size; ++i) {
      if (std::abs(traces_[i]) > std::abs(traces_[pivot])) pivot = i;
    }
    Matrix<double> reduced = scaled;
    std::vector<double> right(size);
    for (std::size_t i = 0; i < size; ++i) {
      const double ratio = i == pivot ? 1 : traces_[i] / traces_[pivot];
      right[i] = gradient[i] - ratio * gradient[pivot];
      if (ratio == 0) continue;
      for (std::size_t j = 0; j < packed_size_; ++j) reduced(i, j) -= ratio * scaled(pivot, j);
    }
    Matrix<double> hessian = weighted_gram(reduced.view().transposed(), std::vector<double>(packed_size_, 1.0));
    for (std::size_t i = 0; i < size; ++i) hessian(i, i) += 1e-14 * hessian(i, i) + 1e-30;
    const auto factor = cholesky(hessian);
    if (!factor) return std::nullopt;
    std::vector<double> direction = solve_cholesky(*factor, right);
    direction[pivot] = 0;
    direction[pivot] = -std::inner_product(traces_.begin(), traces_.end(), direction.begin(), 0.0) / traces_[pivot];
    return direction;
  }

  Pencil pencil_;
  std::vector<double> traces_, point_;
  std::vector<std::size_t> offsets_;
  std::size_t packed_size_ = 0;
  std::optional<Factors> factors_;
};

}  // namespace

std::vector<Matrix<double>> Pencil::at(const std::vector<double>& y) const {
  std::vector<Matrix<double>> blocks;
  for (const std::size_t size : sizes) blocks.emplace_back(size, size);
  for (std::size_t k = 0; k < y.size(); ++k) {
    for (const Entry& entry : directions[k]) {
      Matrix<double>& block = blocks[entry.block];
      block(entry.column, entry.row) = block(entry.row, entry.column) += y[k] * entry.value;
    }
  }
  return blocks;
}

DeepestPoint find_deepest_point(const Pencil& pencil, Budget& budget) {
  using Place = DeepestPoint::Place;
  std::vector<double> traces;
  for (const auto& direction : pencil.directions) {
    traces.push_back(0);
    for (const Pencil::Entry& entry : direction) traces.back() += entry.row == entry.column ? entry.value : 0;
  }
  if (std::all_of(traces.begin(), traces.end(), [](double trace) { return trace == 0; })) return {};
  const auto order = static_cast<double>(std::accumulate(pencil.sizes.begin(), pencil.sizes.end(), std::size_t{0}));
  Barrier barrier(pencil, std::move(traces));
  const double cost = barrier.cost_of_step();
  budget.expect(20 * cost);

  // On the central path the best depth exceeds the present one by at most the gap.
  for (double gap = -barrier.depth(); gap > final_gap; gap /= 10) {
    const double tolerance = gap > 10 * final_gap ? 0.1 : 1e-8;
    std::optional<double> decrement = 1.0;
    for (int steps = 0; steps < max_steps_per_gap && decrement && *decrement > tolerance; ++steps) {
      budget.spend(cost);
      decrement = barrier.step(gap / order);
    }
    if (barrier.depth() > final_gap) return {Place::inside, barrier.y()};
    if (!decrement) break;
    if (*decrement < 1 && barrier.depth() + 2 * gap < -1e-13) return {};
  }
  return {barrier.depth() > -1e-6 ? Place::boundary : Place::outside, barrier.y()};
}

}  // namespace basin
