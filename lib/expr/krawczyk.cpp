#include "expr/krawczyk.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/precise.hpp"

namespace basin {

template <class T>
Krawczyk<T>::Krawczyk(const SecondOrder& derivatives, const Isolation& isolation, Arithmetic<T> arithmetic)
    : isolation_(&isolation),
      deadline_(derivatives.gradient.graph().deadline),
      arithmetic_(arithmetic),
      at_(derivatives, arithmetic) {}

template <class T>
std::vector<T> Krawczyk<T>::exactly(const std::vector<double>& values) const {
  std::vector<T> result;
  for (const double value : values) result.push_back(arithmetic_.exactly(value));
  return result;
}

template <class T>
std::vector<T> Krawczyk<T>::correction(const std::vector<T>& point) {
  deadline_.check();
  at_.move_to(point);
  const std::vector<T> gradient = at_.gradient();
  return enclose_product(MidRadView(isolation_->preconditioner), std::span<const T>(gradient));
}

template <class T>
T Krawczyk<T>::norm(const std::vector<T>& vector) const {
  T result = arithmetic_.exactly(0);
  for (std::size_t i = 0; i < vector.size(); ++i) {
    result = max(result, abs(vector[i]) / arithmetic_.exactly(isolation_->radii[i]));
  }
  return result;
}

template <class T>
std::vector<T> Krawczyk<T>::widened(std::vector<T> point, const T& distance) const {
  for (std::size_t i = 0; i < point.size(); ++i) {
    point[i] += hull(-distance, distance) * arithmetic_.exactly(isolation_->radii[i]);
  }
  return point;
}

template <class T>
std::optional<T> Krawczyk<T>::contraction() {
  const T one = arithmetic_.exactly(1);
  const std::vector<T> middle = exactly(isolation_->centre), radii = exactly(isolation_->radii);
  at_.move_to(widened(middle, one));
  if (!at_.is_differentiable()) return std::nullopt;
  const Matrix<T> hessian = at_.hessian();
  for (const T& entry : hessian.data()) {
    if (!entry.defined()) return std::nullopt;
  }

  const std::size_t size = middle.size();
  const Matrix<T> preconditioner(size, size, exactly(isolation_->preconditioner.data()));
  Matrix<T> defect = enclose_product(preconditioner.view(), hessian.view());
  std::vector<T> row_sums(size, arithmetic_.exactly(0));
  for (std::size_t i = 0; i < size; ++i) {
    defect(i, i) -= one;
    for (std::size_t j = 0; j < size; ++j) row_sums[i] += abs(defect(i, j)) * radii[j];
  }
  const T factor = norm(row_sums);
  const T room = one - factor - norm(correction(middle));
  if (!room.defined() || !certainly_positive(room)) return std::nullopt;
  return factor;
}

template <class T>
std::vector<T> Krawczyk<T>::enclose_zero(const T& contraction) {
  const T one = arithmetic_.exactly(1);
  std::vector<T> point = exactly(isolation_->centre), step = correction(point);
  T error = upper_end(norm(step));
  // An entry that tends to 0 would go on shrinking for ever. This floor is about 2^-bits of the box.
  const T floor = upper_end(arithmetic_.pi()) - lower_end(arithmetic_.pi());
  while (certainly_positive(error - floor)) {
    std::vector<T> next = point, offset = exactly(isolation_->centre);
    for (std::size_t i = 0; i < next.size(); ++i) {
      next[i] = centre(next[i] - step[i]);
      offset[i] -= next[i];
    }
    if (!certainly_positive(one - norm(offset))) break;
    std::vector<T> next_step = correction(next);
    const T next_error = upper_end(norm(next_step));
    if (!certainly_positive(error - next_error - next_error)) break;
    point = std::move(next);
    step = std::move(next_step);
    error = next_error;
  }
  // The zero is N(zero), which is within k times its distance from `point` of N(point).
  for (std::size_t i = 0; i < point.size(); ++i) point[i] -= step[i];
  return widened(std::move(point), contraction * error / (one - contraction));
}

template class Krawczyk<Interval>;
template class Krawczyk<BigInterval>;

std::optional<IsolatedZero> isolate(const SecondOrder& derivatives, NewtonLimit limit) {
  Isolation isolation{std::move(limit.point), {}, std::move(limit.inverse_hessian)};
  const UpwardRounding rounding;
  SecondOrderEvaluator<Interval> at(derivatives);
  std::vector<Interval> point;
  for (const double value : isolation.centre) point.push_back(Interval::exactly(value));
  at.move_to(point);
  const std::vector<Interval> gradient = at.gradient();
  const std::vector<Interval> step = enclose_product(MidRadView(isolation.preconditioner), std::span(gradient));

  std::vector<double> own_radii;
  for (std::size_t i = 0; i < step.size(); ++i) {
    own_radii.push_back(8 * step[i].magnitude() + 1e-14 * point[i].magnitude() + 1e-70);
    if (!std::isfinite(own_radii.back())) return std::nullopt;
  }
  // A cube suits most problems; badly scaled ones need a box that follows each coordinate.
  const double widest = *std::max_element(own_radii.begin(), own_radii.end());
  for (const double least_share : {1.0, 1e-4, 1e-8, 0.0}) {
    isolation.radii = own_radii;
    for (double& radius : isolation.radii) radius = std::max(radius, least_share * widest);
    Krawczyk<Interval> test(derivatives, isolation, {});
    if (const std::optional<Interval> contraction = test.contraction()) {
      std::vector<Interval> enclosure = test.enclose_zero(*contraction);
      return IsolatedZero{std::move(isolation), std::move(enclosure)};
    }
  }
  return std::nullopt;
}

}  // namespace basin
