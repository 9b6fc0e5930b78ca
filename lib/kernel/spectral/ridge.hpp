// Ridge functions: sums over the rows a of a matrix of scalar functions of a'z.
#pragma once

#include <optional>
#include <vector>

#include "kernel/spectral/frame.hpp"
#include "kernel/spectral/symmetric.hpp"

namespace basin::spectral {

/// An entrywise function of `argument`, a variable that stands for matrix @ z, and of constants.
/// In a frame with a parameter y it may also depend on `parameter`, which stands for matrix @ y.
struct Ridge {
  Expr matrix;  ///< constant; the number 1 for the identity
  Expr profile;
  Expr argument, parameter;
};

/// The ridge whose profile equals `rows`.
[[nodiscard]] std::optional<Ridge> as_ridge(Expr rows, const Frame& frame);
/// The ridge for which term = matrix' @ profile.
[[nodiscard]] std::optional<Ridge> as_ridge_field(Expr term, const Frame& frame);
/// The ridge for which term = sum(profile).
[[nodiscard]] std::optional<Ridge> as_ridge_value(Expr term, const Frame& frame);

/// The matrix A of a ridge. Data that doubles hold exactly are not copied. The setting must outlive it.
template <class T>
class Rows {
 public:
  Rows(Expr matrix, Setting<T>& setting);

  [[nodiscard]] const Deadline& deadline() const { return setting_->frame.variable().graph().deadline; }
  [[nodiscard]] std::size_t width() const;
  [[nodiscard]] std::vector<T> row(std::size_t i) const;
  /// Encloses the norm of each row.
  [[nodiscard]] const std::vector<T>& lengths() const { return lengths_; }
  [[nodiscard]] std::vector<T> times(const std::vector<T>& vector) const;
  [[nodiscard]] std::vector<T> transpose_times(const std::vector<T>& vector) const;
  /// Encloses A (variable - anchor) on the variable's region, and 0.
  [[nodiscard]] std::vector<T> reach(Expr variable) const;
  /// Adds A' diag(weights) A.
  void add_gram(const std::vector<T>& weights, Symmetric<T>& form) const;

 private:
  [[nodiscard]] bool is_identity() const { return exact_.empty() && enclosed_.empty(); }

  Setting<T>* setting_;
  MatrixView<double> exact_;
  MatrixView<T> enclosed_;
  std::vector<T> lengths_;
};

}  // namespace basin::spectral
