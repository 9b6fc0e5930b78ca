// Minimises |A(L L') + margin * d - target|^2 over the factors L, lowering the margin when it proves too large.
#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <utility>

#include "linalg/dense.hpp"
#include "search/squares/gram_solver.hpp"

namespace basin::squares {

namespace {

using Matrices = std::vector<Matrix<double>>;

double inner_product_of_blocks(const Matrices& a, const Matrices& b) {
  double total = 0;
  for (std::size_t i = 0; i < a.size(); ++i) total += inner_product(a[i].data(), b[i].data());
  return total;
}

Matrix<double> gram_of_columns(MatrixView<double> a) { return weighted_gram(a, std::vector<double>(a.rows(), 1)); }

// A local minimum over t > 0 of |r + t a + t^2 b|^2, or about 0 if that does not fall at first.
double best_step(std::span<const double> r, std::span<const double> a, std::span<const double> b) {
  const std::array<double, 4> slope = {inner_product(r, a), inner_product(a, a) + 2 * inner_product(r, b),
                                       3 * inner_product(a, b), 2 * inner_product(b, b)};
  const auto falls = [&](double t) { return slope[0] + t * (slope[1] + t * (slope[2] + t * slope[3])) < 0; };
  double low = 0, high = 1e-6;
  while (high < 1e12 && falls(high)) low = std::exchange(high, 2 * high);
  for (int halving = 0; halving < 24; ++halving) {
    const double middle = (low + high) / 2;
    (falls(middle) ? low : high) = middle;
  }
  return low;
}

class LowRankSolver final : public GramSolver {
 public:
  explicit LowRankSolver(const GramProgram& program) : program_(program), residual_(program.rows.size()) {
    // Some solution has rank below sqrt(2 rows); with a margin to spare, much less will do.
    const auto most = static_cast<std::size_t>(std::max(40.0, std::sqrt(1.2 * static_cast<double>(residual_.size()))));
    margin_ = 0.015 / std::sqrt(static_cast<double>(program.blocks.front().size()));
    std::minstd_rand random;
    for (const GramBlock& block : program.blocks) {
      Matrix<double> factor(block.size(), std::min(block.size(), most));
      const double spread = std::sqrt(30 * margin_ / static_cast<double>(factor.cols()));
      for (double& entry : factor.data()) entry = spread * (static_cast<double>(random()) / random.max() - 0.5);
      block.add_image(gram_of_columns(factor.view().transposed()), 1, residual_);
      const auto size = static_cast<double>(factor.rows()), rank = static_cast<double>(factor.cols());
      cost_ += size * rank * (size + rank) / 8 + 5 * size * size + 6 * static_cast<double>(block.links.size()) + 5000;
      factors_.push_back(std::move(factor));
    }
    add_multiple(margin_, program.margin, residual_);
    add_multiple(-1, program.target, residual_);
  }

  Status iterate(double share) override {
    choose_direction();
    advance();
    lengths_.push_back(length());
    if (length() < share * margin_) return Status::solved;
    if (!std::isfinite(length())) return Status::stalled;
    const bool stuck = gained_less_than(0.01, 8 + iterations_ / 20);
    if ((stuck || gained_less_than(0.15, 3 + iterations_ / 5)) && length() < 4 * overshoot()) {
      add_multiple(-0.75 * margin_, program_.margin, residual_);
      margin_ /= 4;
      lengths_.clear();
      gradient_.clear();
    } else if (stuck) {
      return length() > 1e-4 ? Status::infeasible : Status::stalled;
    }
    return ++iterations_ < max_iterations && margin_ > 1e-12 ? Status::running : Status::stalled;
  }

  [[nodiscard]] double cost() const override { return cost_; }
  [[nodiscard]] GramSolution solution() const override { return {factors_, margin_, length()}; }
  [[nodiscard]] std::span<const double> dual() const override { return residual_; }

 private:
  static constexpr std::size_t max_iterations = 2000;

  [[nodiscard]] double length() const { return std::sqrt(inner_product(residual_, residual_)); }

  // How much of the residual the margin accounts for.
  [[nodiscard]] double overshoot() const { return margin_ * inner_product(residual_, program_.margin) / length(); }

  [[nodiscard]] bool gained_less_than(double share, std::size_t iterations) const {
    return lengths_.size() > iterations && lengths_.back() > (1 - share) * lengths_[lengths_.size() - 1 - iterations];
  }

  // Polak-Ribiere. Multiplying the gradient by (L'L + damping)^-1 lets small eigenvalues move as fast as large ones.
  void choose_direction() {
    const double damping = 3 * length() / std::sqrt(static_cast<double>(factors_.front().rows()));
    Matrices gradient, scaled;
    for (std::size_t b = 0; b < factors_.size(); ++b) {
      gradient.push_back(multiply(program_.blocks[b].adjoint(residual_), factors_[b]));
      Matrix<double> metric = gram_of_columns(factors_[b]);
      for (std::size_t i = 0; i < metric.rows(); ++i) metric(i, i) += damping;
      const std::optional<Matrix<double>> inverted = inverse(metric);
      scaled.push_back(inverted ? multiply(gradient[b], *inverted) : gradient[b]);
    }
    const double descent = inner_product_of_blocks(scaled, gradient);
    const double momentum = gradient_.empty() ? 0 : (descent - inner_product_of_blocks(scaled, gradient_)) / descent_;
    for (std::size_t b = 0; b < factors_.size(); ++b) {
      for (double& entry : scaled[b].data()) entry = -entry;
      if (momentum > 0) add_multiple(momentum, direction_[b].data(), scaled[b].data());
    }
    direction_ = std::move(scaled);
    gradient_ = std::move(gradient);
    descent_ = descent;
  }

  // The residual is quadratic along the direction, so the line search is exact.
  void advance() {
    std::vector<double> linear(residual_.size()), quadratic(residual_.size());
    for (std::size_t b = 0; b < factors_.size(); ++b) {
      const MatrixView<double> transposed = direction_[b].view().transposed();
      program_.blocks[b].add_image(multiply(factors_[b], transposed), 2, linear);
      program_.blocks[b].add_image(gram_of_columns(transposed), 1, quadratic);
    }
    const double step = best_step(residual_, linear, quadratic);
    for (std::size_t b = 0; b < factors_.size(); ++b) add_multiple(step, direction_[b].data(), factors_[b].data());
    add_multiple(step, linear, residual_);
    add_multiple(step * step, quadratic, residual_);
  }

  const GramProgram& program_;
  Matrices factors_, direction_, gradient_;
  std::vector<double> residual_;
  std::vector<double> lengths_;  // of the residual, since the margin last changed
  double margin_ = 0, descent_ = 0, cost_ = 0;
  std::size_t iterations_ = 0;
};

}  // namespace

std::unique_ptr<GramSolver> make_low_rank_solver(const GramProgram& program) {
  return std::make_unique<LowRankSolver>(program);
}

}  // namespace basin::squares
