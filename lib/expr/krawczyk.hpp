// Krawczyk's test: a box holds exactly one zero of a gradient g.
//
// For a matrix C, let N(x) = x - C g(x). By the mean value theorem N(x) - N(y) = (I - C H)(x - y) for a member H of
// the Hessian's enclosure on the box. Measure vectors by the greatest |v_i| / radius_i. If every I - C H has norm at
// most k < 1, and |C g(centre)| + k < 1, then N is a contraction of the box into its interior, and C is invertible.
// So g has exactly one zero there, and for any x in the box it is within |C g(x)| / (1 - k) of x.
#pragma once

#include <optional>
#include <vector>

#include "expr/newton.hpp"

namespace basin {

/// A box, and the matrix C.
struct Isolation {
  std::vector<double> centre, radii;
  Matrix<double> preconditioner;
};

/// For T = Interval, with an UpwardRounding in scope, or BigInterval. The arguments must outlive it.
template <class T>
class Krawczyk {
 public:
  Krawczyk(const SecondOrder& derivatives, const Isolation& isolation, Arithmetic<T> arithmetic);

  /// Encloses k if the test succeeds, and the function is continuously differentiable on the box.
  [[nodiscard]] std::optional<T> contraction();
  /// Encloses the zero about as tightly as the precision allows, given what `contraction` returned.
  [[nodiscard]] std::vector<T> enclose_zero(const T& contraction);

 private:
  [[nodiscard]] std::vector<T> exactly(const std::vector<double>& values) const;
  [[nodiscard]] std::vector<T> correction(const std::vector<T>& point);
  [[nodiscard]] T norm(const std::vector<T>& vector) const;
  [[nodiscard]] std::vector<T> widened(std::vector<T> point, const T& distance) const;

  const Isolation* isolation_;
  Deadline deadline_;
  Arithmetic<T> arithmetic_;
  SecondOrderEvaluator<T> at_;
};

/// A small box around the limit that passes the test in hardware intervals, and an enclosure of its zero.
struct IsolatedZero {
  Isolation isolation;
  std::vector<Interval> enclosure;
};
[[nodiscard]] std::optional<IsolatedZero> isolate(const SecondOrder& derivatives, NewtonLimit limit);

}  // namespace basin
