// Primal: maximise the margin, with A(X) + margin * d = target and X >= 0.
// Dual: minimise target'y, with Z = A'(y) >= 0 and d'y = 1.
// Both start infeasible, and follow X Z = mu I by the HKM direction, with a predictor and a corrector.
#include <algorithm>
#include <cmath>

#include "linalg/dense.hpp"
#include "search/squares/gram_solver.hpp"

namespace basin::squares {

namespace {

using Matrices = std::vector<Matrix<double>>;

Matrix<double> moved(Matrix<double> from, double step, const Matrix<double>& direction) {
  add_multiple(step, direction.data(), from.data());
  return from;
}

// At most 1, and short of the cone's boundary.
double longest_step(const Matrices& from, const Matrices& direction) {
  double step = 1.1;
  for (std::size_t b = 0; b < from.size(); ++b) {
    while (step > 1e-6 && !cholesky(moved(from[b], step, direction[b]))) step *= 0.85;
  }
  return step / 1.1;
}

// Adds the block's part of the matrix of y -> A(X A'(y) Z^-1).
void add_schur(const GramBlock& block, Matrix<double> x, Matrix<double> z_inverse, const Deadline& deadline,
               Matrix<double>& schur) {
  const std::size_t size = block.size();
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      x(i, j) *= block.scales[i] * block.scales[j];
      z_inverse(i, j) *= block.scales[i] * block.scales[j];
    }
  }
  Matrix<double> by_product(block.product_count, block.product_count);
  for (std::size_t i = 0; i < size; ++i) {
    deadline.check();
    for (std::size_t j = 0; j <= i; ++j) {
      const std::span<double> row = by_product.row(block.products(i, j));
      const double half = i == j ? 0.5 : 1;
      for (std::size_t k = 0; k < size; ++k) {
        const double x_ik = half * x(i, k), x_jk = half * x(j, k);
        const double z_ik = half * z_inverse(i, k), z_jk = half * z_inverse(j, k);
        row[block.products(k, k)] += x_ik * z_inverse(j, k) + x_jk * z_inverse(i, k);
        for (std::size_t l = 0; l < k; ++l) {
          row[block.products(k, l)] +=
              x_ik * z_inverse(j, l) + x_jk * z_inverse(i, l) + z_jk * x(i, l) + z_ik * x(j, l);
        }
      }
    }
  }
  Matrix<double> mixed(block.product_count, schur.cols());
  for (std::size_t product = 0; product < block.product_count; ++product) {
    for (const GramBlock::Link& link : block.links) {
      mixed(product, link.row) += link.value * by_product(product, link.product);
    }
  }
  for (const GramBlock::Link& link : block.links)
    add_multiple(link.value, mixed.row(link.product), schur.row(link.row));
}

class InteriorPointSolver final : public GramSolver {
 public:
  InteriorPointSolver(const GramProgram& program, Deadline deadline) : program_(program), deadline_(deadline) {
    now_.y.resize(program.rows.size());
    for (const GramBlock& block : program.blocks) {
      now_.x.push_back(Matrix<double>::identity(block.size()));
      order_ += static_cast<double>(block.size());
    }
    now_.z = now_.x;
  }

  Status iterate(double share) override {
    if (!factorise()) return Status::stalled;
    const double gap = inner_product_after(now_, 0, 0);
    const State predictor = direction(0, nullptr);
    const double ratio =
        inner_product_after(predictor, longest_step(now_.x, predictor.x), longest_step(now_.z, predictor.z)) / gap;
    const State step = direction(std::clamp(ratio * ratio, 1e-3, 1.0) * gap / order_, &predictor);
    const double primal = longest_step(now_.x, step.x), dual = longest_step(now_.z, step.z);
    if (std::min(primal, dual) < 1e-5) return Status::stalled;
    for (std::size_t b = 0; b < now_.x.size(); ++b) {
      add_multiple(primal, step.x[b].data(), now_.x[b].data());
      add_multiple(dual, step.z[b].data(), now_.z[b].data());
    }
    now_.margin += primal * step.margin;
    add_multiple(dual, step.y, now_.y);
    infeasibility_ *= 1 - dual;

    if (residual_length() < share * now_.margin) return Status::solved;
    // Going on until the gap is small against the bound makes the dual's point accurate.
    const double bound = inner_product(program_.target, now_.y);
    if (bound < -1e-10 && std::max(gap, infeasibility_) < -0.01 * bound) return Status::infeasible;
    return gap > 1e-15 && ++iterations_ < max_iterations ? Status::running : Status::stalled;
  }

  [[nodiscard]] double cost() const override {
    const auto rows = static_cast<double>(program_.rows.size());
    double total = rows * rows * (rows / 100 + 3);
    for (const GramBlock& block : program_.blocks) {
      const auto size = static_cast<double>(block.size());
      total += size * size * size * (size / 3 + 5) + 2 * rows * static_cast<double>(block.links.size()) + 20'000;
    }
    return total;
  }

  [[nodiscard]] GramSolution solution() const override {
    GramSolution result{{}, now_.margin, residual_length()};
    for (const Matrix<double>& x : now_.x) result.factors.push_back(cholesky(x).value_or(Matrix<double>(x.rows(), 0)));
    return result;
  }

  [[nodiscard]] std::span<const double> dual() const override { return now_.y; }

 private:
  static constexpr int max_iterations = 60;

  // An iterate, or a change of one.
  struct State {
    Matrices x, z;
    std::vector<double> y;
    double margin = 0;
  };

  [[nodiscard]] std::vector<double> residual() const {
    std::vector<double> rest = program_.target;
    add_multiple(-now_.margin, program_.margin, rest);
    for (std::size_t b = 0; b < now_.x.size(); ++b) program_.blocks[b].add_image(now_.x[b], -1, rest);
    return rest;
  }

  [[nodiscard]] double residual_length() const {
    const std::vector<double> rest = residual();
    return std::sqrt(inner_product(rest, rest));
  }

  // <X, Z> after these steps.
  [[nodiscard]] double inner_product_after(const State& change, double primal, double dual) const {
    double total = 0;
    for (std::size_t b = 0; b < now_.x.size(); ++b) {
      total += inner_product(moved(now_.x[b], primal, change.x[b]).data(), moved(now_.z[b], dual, change.z[b]).data());
    }
    return total;
  }

  bool factorise() {
    Matrix<double> schur(now_.y.size(), now_.y.size());
    z_inverse_.clear();
    for (std::size_t b = 0; b < now_.z.size(); ++b) {
      const std::optional<Matrix<double>> root = cholesky(now_.z[b]);
      if (!root) return false;
      const Matrix<double> inverted = solve_triangular(*root, Triangle::lower, Matrix<double>::identity(root->rows()));
      z_inverse_.push_back(multiply(inverted.view().transposed(), inverted));
      add_schur(program_.blocks[b], now_.x[b], z_inverse_[b], deadline_, schur);
    }
    // Rows can be dependent, and near the optimum they nearly are.
    for (double shift = 1e-15; shift < 1e-6; shift *= 30) {
      for (std::size_t i = 0; i < schur.rows(); ++i) schur(i, i) *= 1 + shift;
      if (std::optional<Matrix<double>> root = cholesky(schur)) {
        schur_root_ = std::move(*root);
        along_margin_ = solve_cholesky(schur_root_, program_.margin);
        return true;
      }
    }
    return false;
  }

  // Newton's step towards X Z = mu I, less the predictor's second-order term.
  [[nodiscard]] State direction(double mu, const State* predictor) const {
    State change;
    std::vector<double> right(now_.y.size());
    add_multiple(-1, residual(), right);
    for (std::size_t b = 0; b < now_.x.size(); ++b) {
      change.z.push_back(moved(program_.blocks[b].adjoint(now_.y), -1, now_.z[b]));
      Matrix<double> product = multiply(now_.x[b], change.z[b]);
      if (predictor != nullptr) product = moved(product, 1, multiply(predictor->x[b], predictor->z[b]));
      for (std::size_t i = 0; i < product.rows(); ++i) product(i, i) -= mu;
      change.x.push_back(moved(now_.x[b], 1, multiply(product, z_inverse_[b])));
      program_.blocks[b].add_image(change.x[b], -1, right);
    }
    change.y = solve_cholesky(schur_root_, right);
    const std::vector<double>& d = program_.margin;
    change.margin = (1 - inner_product(d, now_.y) - inner_product(d, change.y)) / inner_product(d, along_margin_);
    add_multiple(change.margin, along_margin_, change.y);
    for (std::size_t b = 0; b < now_.x.size(); ++b) {
      const Matrix<double> adjoint = program_.blocks[b].adjoint(change.y);
      add_multiple(1, adjoint.data(), change.z[b].data());
      const Matrix<double> negated = moved(change.x[b], 1, multiply(multiply(now_.x[b], adjoint), z_inverse_[b]));
      for (std::size_t i = 0; i < negated.rows(); ++i) {
        for (std::size_t j = 0; j < negated.cols(); ++j) change.x[b](i, j) = -(negated(i, j) + negated(j, i)) / 2;
      }
    }
    return change;
  }

  const GramProgram& program_;
  Deadline deadline_;
  State now_;
  Matrices z_inverse_;
  Matrix<double> schur_root_;
  std::vector<double> along_margin_;
  double order_ = 0;
  double infeasibility_ = 1;  // of the dual, as a share of what it was at the start
  int iterations_ = 0;
};

}  // namespace

std::unique_ptr<GramSolver> make_interior_point_solver(const GramProgram& program, Deadline deadline) {
  return std::make_unique<InteriorPointSolver>(program, deadline);
}

}  // namespace basin::squares
