#include "kernel/rules/structure/semidefinite.hpp"

#include <algorithm>
#include <cmath>

#include "expr/evaluate.hpp"
#include "expr/semidefinite.hpp"
#include "linalg/dense.hpp"
#include "linalg/exact.hpp"
#include "search/algebra/rounding.hpp"
#include "search/tactics/structure.hpp"

namespace basin {
namespace {

// Relative to the largest entry, an eigenvalue below this may be zero.
constexpr double noise = 1e-11;
constexpr std::size_t max_size_for_factor = 12;

// Tries steps on one literal in turn, and remembers whether any could use more effort.
class Attempts {
 public:
  Attempts(Solver& solver, const Goal& goal, std::size_t literal, Effort effort)
      : solver_(solver), goal_(goal), literal_(literal), effort_(effort) {}

  /// Whether the goal is decided now.
  bool apply(Step step) {
    if (outcome_.decided()) return true;
    const bool unfinished = outcome_.unfinished;
    outcome_ = solver_.apply(goal_, step.set("literal", Rational(literal_)), effort_);
    outcome_.unfinished = outcome_.unfinished || unfinished;
    return outcome_.decided();
  }
  /// Whether the effort covers this many operations; if not, more is asked for.
  bool affords(double operations) {
    outcome_.unfinished = outcome_.unfinished || operations > effort_.operations();
    return operations <= effort_.operations();
  }
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

 private:
  Solver& solver_;
  const Goal& goal_;
  std::size_t literal_;
  Effort effort_;
  Outcome outcome_;
};

double largest_magnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

// Scaled so that its largest entry is 1.
Matrix<double> symmetric_part(Expr matrix) {
  const std::size_t size = matrix.shape()[0];
  Matrix<double> values(size, size, Evaluator<double>()(matrix));
  const double scale = std::max(largest_magnitude(values.data()), 1e-300);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      values(i, j) = values(j, i) = (values(i, j) / scale + values(j, i) / scale) / 2;
  }
  return values;
}

double cost_of_elimination(Expr matrix) { return 2 * std::pow(static_cast<double>(matrix.shape()[0]), 4); }

// Collects independent vectors, and a row on which each is independent of those before.
struct Echelon {
  std::vector<std::vector<double>> vectors;
  std::vector<std::size_t> pivots;

  bool add(std::vector<double> vector) {
    const double scale = largest_magnitude(vector);
    for (std::size_t k = 0; k < vectors.size(); ++k) subtract(vector, k);
    const auto largest =
        std::max_element(vector.begin(), vector.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
    const double pivot = *largest;
    if (!(std::abs(pivot) > 1e-6 * scale)) return false;
    pivots.push_back(static_cast<std::size_t>(largest - vector.begin()));
    for (double& entry : vector) entry /= pivot;
    vectors.push_back(std::move(vector));
    for (std::size_t k = 0; k + 1 < vectors.size(); ++k) subtract(vectors[k], vectors.size() - 1);
    return true;
  }

  void subtract(std::vector<double>& vector, std::size_t k) const {
    const double factor = vector[pivots[k]];
    for (std::size_t i = 0; i < vector.size(); ++i) vector[i] -= factor * vectors[k][i];
  }
};

// Null vectors that the matrix is written with, or else rational ones.
std::optional<Step> singular_step(Expr matrix, const Matrix<double>& values) {
  const SymmetricEigen eigen = symmetric_eigen(values);
  const auto count = static_cast<std::size_t>(
      std::count_if(eigen.values.begin(), eigen.values.end(), [](double value) { return value < noise; }));
  Echelon written;
  std::vector<Rational> known;
  Evaluator<double> evaluate;
  const std::vector<Expr> within = vectors_within(matrix);
  for (std::size_t i = 0; i < within.size() && known.size() < count; ++i) {
    const std::vector<double> vector = evaluate(within[i]);
    if (largest_magnitude(multiply(values, vector)) < noise * largest_magnitude(vector) && written.add(vector))
      known.emplace_back(i);
  }
  Step step("psd_definite");
  if (known.size() == count)
    return step.set("known", known).set("dropped", {written.pivots.begin(), written.pivots.end()});

  Echelon found;
  for (std::size_t k = 0; k < count; ++k) found.add({eigen.vectors.row(k).begin(), eigen.vectors.row(k).end()});
  std::vector<Rational> entries;
  for (const std::vector<double>& vector : found.vectors) {
    for (const double entry : vector) {
      const std::optional<Rational> value = recognise_rational(entry);
      if (!value) return std::nullopt;
      entries.push_back(*value);
    }
  }
  return step.set("null", entries).set("dropped", {found.pivots.begin(), found.pivots.end()});
}

void prove_constant(Attempts& attempts, Expr matrix) {
  const double size = static_cast<double>(matrix.shape()[0]);
  if (size <= 12 && attempts.apply(Step("psd_exact"))) return;
  const Matrix<double> values = symmetric_part(matrix);
  if (extreme_eigenpair(values, Extreme::least).value < -noise || attempts.apply(Step("psd_definite"))) return;
  if (const auto step = singular_step(matrix, values); step && attempts.apply(*step)) return;
  if (attempts.affords(cost_of_elimination(matrix) / 4) && attempts.apply(Step("psd_exact"))) return;
  if (attempts.affords(20 * size * size * size) && attempts.apply(Step("psd_definite").set("bits", Rational(256))))
    return;
  if (size <= max_size_for_minors && attempts.apply(Step("psd_minors"))) return;
  attempts.apply(Step("psd_vector"));
}

void disprove_constant(Attempts& attempts, Expr matrix) {
  const std::size_t size = matrix.shape()[0];
  const Eigenpair least = extreme_eigenpair(symmetric_part(matrix), Extreme::least);
  if (!(least.value < noise) || !std::isfinite(least.residual)) return;
  std::vector<Rational> direction;
  for (const double entry : least.vector) direction.push_back(Rational::from_double(std::round(std::ldexp(entry, 40))));
  if (attempts.apply(Step("psd_direction").set("direction", direction)) ||
      !attempts.affords(cost_of_elimination(matrix)))
    return;
  // Too close for doubles: eliminate exactly, on the entries or on very near ones.
  std::optional<std::vector<Rational>> values = exact_values(matrix);
  if (!values) {
    values.emplace();
    Evaluator<BigInterval> evaluate({256});
    for (const BigInterval& entry : evaluate(matrix)) values->push_back(entry.exact_lower().value_or(0));
  }
  const Semidefiniteness exact = decide_semidefinite(Matrix<Rational>(size, size, std::move(*values)));
  if (!exact.positive_semidefinite) attempts.apply(Step("psd_direction").set("direction", exact.negative_direction));
}

void prove_varying(Attempts& attempts, Expr matrix) {
  if (matrix.shape()[0] <= 3 && attempts.apply(Step("psd_minors"))) return;
  attempts.apply(Step("psd_vector"));
}

void use_varying(Attempts& attempts, Expr matrix) {
  const std::size_t size = matrix.shape()[0];
  if (attempts.apply(Step("psd_assumed").set("factor", Rational(0)))) return;
  if (size <= 3 && attempts.apply(Step("psd_minors"))) return;
  if (size <= max_size_for_factor) attempts.apply(Step("psd_assumed").set("factor", Rational(1)));
}

}  // namespace

Outcome try_semidefinite(Solver& solver, const Goal& goal, Effort effort) {
  bool unfinished = false, rewritten = false;
  for (std::size_t literal = goal.literals().size(); literal-- > 0;) {
    const auto* predicate = goal.literals()[literal].predicate_as<Semidefinite>();
    if (predicate == nullptr) continue;
    const Expr matrix = predicate->matrix();
    const bool asserted = goal.literals()[literal].kind() == Formula::Kind::holds;
    Attempts attempts(solver, goal, literal, effort);
    if (matrix.is_constant()) {
      (asserted ? disprove_constant : prove_constant)(attempts, matrix);
    } else if (!std::exchange(rewritten, true)) {  // the subgoals see to the other literals
      (asserted ? use_varying : prove_varying)(attempts, matrix);
    }
    if (attempts.outcome().decided()) return attempts.outcome();
    unfinished = unfinished || attempts.outcome().unfinished;
  }
  return Outcome::needs_effort(unfinished);
}

}  // namespace basin
