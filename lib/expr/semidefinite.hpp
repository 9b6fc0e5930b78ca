// The condition psd(M).
#pragma once

#include "expr/formula.hpp"

namespace basin {

/// v' M v >= 0 for every v. M need not be symmetric: only its symmetric part matters.
class Semidefinite final : public Predicate {
 public:
  explicit Semidefinite(Expr matrix) : matrix_(matrix) {}

  [[nodiscard]] Expr matrix() const { return matrix_; }

  [[nodiscard]] std::string kind() const override { return "psd"; }
  [[nodiscard]] std::vector<Expr> operands() const override { return {matrix_}; }
  [[nodiscard]] std::shared_ptr<const Predicate> with_operands(std::span<const Expr> operands) const override {
    return std::make_shared<Semidefinite>(operands[0]);
  }

 private:
  Expr matrix_;
};

/// A scalar counts as a 1 x 1 matrix. Throws ShapeError unless the matrix is square.
[[nodiscard]] Formula is_semidefinite(Expr matrix);

/// v' M v. Where M is written with outer or matrix products, so is the result: for A' A it is sqnorm(A v).
[[nodiscard]] Expr quadratic_form(Expr matrix, Expr vector);

}  // namespace basin
