// Floating-point work on constants, for initializers and searches. A result is data like any other: no verdict assumes
// that it is an eigenvector or a minimum.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "expr/evaluate.hpp"
#include "language/builtins/random.hpp"
#include "linalg/dense.hpp"
#include "number/rounding.hpp"

namespace basin {
namespace {

double to_grid(double value, int bits) { return std::ldexp(std::round(std::ldexp(value, bits)), -bits); }

Value round_to(const Call& call) {
  const Rational step = call[1].rational();
  if (step.sign() <= 0) fail(call[1].span, "the step must be positive");
  const NearestRounding rounding;
  const double width = step.to_double();
  std::vector<Rational> values;
  for (const double value : approximate_entries(call[0])) {
    // The nudge sends a tie upward, on whichever side of it the approximation fell.
    const double count = std::floor(value / width + (0.5 + 0x1p-12));
    if (!(std::abs(count) < 0x1p38)) fail(call[1].span, "the step is too small for numbers of this size");
    values.push_back(static_cast<std::int64_t>(count) * step);
  }
  return made_data(call, Block(std::move(values)), call[0].array().shape());
}

Value evaluated(const Call& call) {
  auto values = exact_values(call[0].constant());
  if (!values) call[0].refuse("rational numbers");
  return made_data(call, Block(std::move(*values)), call[0].array().shape());
}

Value largest(const Call& call) {
  const std::vector<double> values = approximate_entries(call[0]);
  const std::int64_t count = call[1].integer();
  if (count < 0 || static_cast<std::size_t>(count) > values.size())
    fail(call[1].span, "this must be between 0 and the number of entries");
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return values[a] > values[b]; });
  std::vector<double> mask(values.size());
  for (const std::size_t position : std::span(order).first(static_cast<std::size_t>(count))) mask[position] = 1;
  return made_data(call, Block(std::move(mask)), call[0].array().shape());
}

// Lanczos has a fixed start, so it settles the choice within a repeated eigenvalue. Each vector is then moved to the
// bottom of the spectrum.
Value top_eigenvector(const Call& call) {
  const Shape& shape = call[0].array().shape();
  if (shape.rank() != 2 || shape[0] != shape[1]) call[0].refuse("a square matrix");
  const std::size_t n = shape[0], count = call.size() == 2 ? call[1].extent() : 1;
  if (count > n) fail(call[1].span, "the matrix has fewer eigenvectors than that");
  const NearestRounding rounding;
  const std::vector<double> entries = approximate_entries(call[0]);
  Matrix<double> matrix(n, n);
  double size = 0;
  for (std::size_t i = 0; i < n * n; ++i) {
    matrix(i / n, i % n) = entries[i] / 2 + entries[i % n * n + i / n] / 2;
    size = std::hypot(size, entries[i]);
  }
  std::vector<double> columns(n * count);
  for (std::size_t k = 0; k < count; ++k) {
    call.graph().deadline.check();
    const std::vector<double> v = extreme_eigenpair(matrix, Extreme::greatest).vector;
    const auto leader =
        std::find_if(v.begin(), v.end(), [&](double x) { return 2.1 * x * x * static_cast<double>(n) >= 1; });
    if (leader == v.end()) call.fail("the entries of the matrix are too large");
    for (std::size_t i = 0; i < n; ++i) columns[i * count + k] = to_grid(*leader < 0 ? -v[i] : v[i], 14);
    for (std::size_t i = 0; i < n * n; ++i) matrix(i / n, i % n) -= 3 * size * v[i / n] * v[i % n];
  }
  return made_data(call, Block(std::move(columns)), call.size() == 2 ? Shape{n, count} : Shape{n});
}

void normalise_on_grid(std::span<double> q) {
  const double length = std::sqrt(std::inner_product(q.begin(), q.end(), q.begin(), 0.0));
  for (double& entry : q) entry = length == 0 ? 0 : to_grid(entry / length, 20);
}

// One step from each row of `points`, along the tangent part of `scale` times the sum of sign(<y, q>) y.
void descend(MatrixView<double> data, std::span<double> points, double scale, std::vector<double>& signs) {
  const std::size_t n = data.cols(), count = points.size() / n;
  signs.resize(count * data.rows());
  multiply_into(MatrixView<double>(points.data(), count, n), data.transposed(), signs);
  for (double& entry : signs) entry = static_cast<int>(entry > 0) - static_cast<int>(entry < 0);
  std::vector<double> slopes(points.size());
  multiply_into(MatrixView<double>(signs.data(), count, data.rows()), data, slopes);
  for (std::size_t first = 0; first < points.size(); first += n) {
    const std::span<double> q = points.subspan(first, n);
    const double along = std::inner_product(q.begin(), q.end(), &slopes[first], 0.0);
    for (std::size_t i = 0; i < n; ++i) q[i] -= scale * (slopes[first + i] - along * q[i]);
    normalise_on_grid(q);
  }
}

// The iteration magnifies any difference in rounding. So data and iterates lie on grids that make the matrix products
// exact, in any order of summation.
Value l1_descent(const Call& call) {
  const Shape &shape = call[0].array().shape(), &starts = call[1].array().shape();
  if (shape.rank() != 2) call[0].refuse("a matrix");
  const std::size_t m = shape[0], n = shape[1];
  if (starts.is_scalar() || starts.extents().back() != n) call[1].refuse("rows as long as those of the data");
  const NearestRounding rounding;
  std::vector<double> data = approximate_entries(call[0]), points = approximate_entries(call[1]), signs;
  const std::vector<double> steps = approximate_entries(call[2]);
  int exponent = -1000;
  for (const double entry : data) exponent = entry == 0 ? exponent : std::max(exponent, std::ilogb(entry));
  for (double& entry : data) entry = to_grid(entry, 16 - exponent);
  for (std::size_t first = 0; first < points.size(); first += n) normalise_on_grid({&points[first], n});
  const std::size_t batch = 48 * n;
  for (std::size_t first = 0; first < points.size(); first += batch) {
    for (const double step : steps) {
      call.graph().deadline.check();
      descend(MatrixView<double>(data.data(), m, n), {&points[first], std::min(batch, points.size() - first)},
              static_cast<float>(step) / static_cast<double>(m), signs);
    }
  }
  if (!std::all_of(points.begin(), points.end(), [](double entry) { return std::isfinite(entry); }))
    call.fail("the iterates overflow");
  return made_data(call, Block(std::move(points)), starts);
}

}  // namespace

std::vector<double> approximate_entries(const Operand& constant) {
  const Expr array = constant.constant();
  if (array.op() == Op::data) return {array.block().nearest().begin(), array.block().nearest().end()};
  Evaluator<Interval> evaluate;
  const NearestRounding rounding;
  std::vector<double> values;
  for (const Interval& entry : evaluate(array)) {
    values.push_back(entry.lower() / 2 + entry.upper() / 2);
    if (!entry.defined() || !std::isfinite(values.back())) fail(constant.span, "this has no finite value");
  }
  return values;
}

std::vector<Builtin> rounded_builtins() {
  return {
      {"round_to", "x, step", 2, 2, round_to},
      {"evaluated", "x", 1, 1, evaluated},
      {"largest", "x, k", 2, 2, largest},
      {"top_eigenvector", "M, count", 1, 2, top_eigenvector},
      {"l1_descent", "Y, starts, steps", 3, 3, l1_descent},
  };
}

}  // namespace basin
