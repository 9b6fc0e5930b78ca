#include "expr/newton.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/dense.hpp"

namespace basin {
namespace {

constexpr int max_steps = 100;
constexpr int max_halvings = 40;

/// Infinite if an entry is not finite.
double length(const std::vector<double>& vector) {
  double result = 0;
  for (const double entry : vector) result = std::hypot(result, entry);
  return std::isnan(result) ? HUGE_VAL : result;
}

std::vector<double> moved(std::vector<double> point, const std::vector<double>& step, double share) {
  for (std::size_t i = 0; i < point.size(); ++i) point[i] -= share * step[i];
  return point;
}

class Newton {
 public:
  explicit Newton(const SecondOrder& derivatives) : at_(derivatives) {}

  std::optional<NewtonLimit> run(std::vector<double> point, bool damped) {
    double previous = HUGE_VAL;
    for (int count = 0; count < max_steps; ++count) {
      const std::vector<double> gradient = gradient_at(point);
      std::optional<Matrix<double>> inverse_hessian = inverse(at_.hessian());
      if (!inverse_hessian || std::isinf(length(gradient))) return std::nullopt;
      const std::vector<double> step = multiply(*inverse_hessian, gradient);
      const double size = length(step), scale = length(point);
      // Either the step is negligible, or it is small and rounding keeps it from shrinking.
      if (size <= 1e-11 * scale || size < 1e-60 || (size <= 1e-6 * std::max(scale, 1e-6) && size >= previous)) {
        return NewtonLimit{moved(point, step, 1), std::move(*inverse_hessian)};
      }
      point = moved(point, step, damped ? safe_share(point, step, length(gradient)) : 1);
      previous = size;
    }
    return std::nullopt;
  }

 private:
  std::vector<double> gradient_at(const std::vector<double>& point) {
    at_.move_to(point);
    return at_.gradient();
  }

  double safe_share(const std::vector<double>& point, const std::vector<double>& step, double residual) {
    double share = 1;
    for (int count = 0; count < max_halvings; ++count, share /= 2) {
      if (length(gradient_at(moved(point, step, share))) < residual && std::isfinite(at_.value())) break;
    }
    return share;
  }

  SecondOrderEvaluator<double> at_;
};

}  // namespace

std::optional<NewtonLimit> follow_newton(const SecondOrder& derivatives, const std::vector<double>& guess) {
  const NearestRounding rounding;
  Newton newton(derivatives);
  SecondOrderEvaluator<double> at(derivatives);
  // A round guess may lie on a kink, where there is no Hessian.
  std::vector<double> start = guess;
  at.move_to(start);
  if (std::isinf(length(at.hessian().data()))) {
    for (std::size_t i = 0; i < start.size(); ++i)
      start[i] += 1e-9 * (std::abs(start[i]) + 1) * std::sqrt(static_cast<double>(i + 2));
  }
  for (const bool damped : {false, true}) {
    std::optional<NewtonLimit> limit = newton.run(start, damped);
    if (!limit) continue;
    at.move_to(limit->point);
    if (std::isfinite(at.value())) return limit;
  }
  return std::nullopt;
}

}  // namespace basin
