// Moves a point that nearly satisfies a goal's atoms until it does, by Gauss and Newton's method.
#pragma once

#include <optional>
#include <vector>

#include "expr/tape.hpp"
#include "linalg/matrix.hpp"
#include "search/hunt/domain.hpp"

namespace basin {

/// For small goals with conditions beyond bounds and balls: equations, or inequalities that leave only a thin set.
class Settler {
 public:
  explicit Settler(const Goal& goal);
  [[nodiscard]] static bool suits(const Goal& goal);

  /// A point that solves the equations to rounding and misses no inequality. It aims to lie `margin` inside each.
  [[nodiscard]] std::optional<std::vector<double>> settle(std::vector<double> point, double margin);
  [[nodiscard]] double operations() const { return operations_; }

 private:
  struct Misses {
    std::vector<double> amounts, slopes;  // a row of slopes for each amount
    double total = 0;
    bool acceptable = true;
  };
  Misses misses_at(const std::vector<double>& point, double margin);

  std::vector<Atom> atoms_;
  Tape tape_;
  TapeRunner<double> runner_;
  double operations_ = 0;
};

}  // namespace basin
