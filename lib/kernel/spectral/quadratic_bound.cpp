#include "kernel/spectral/quadratic_bound.hpp"

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "kernel/spectral/fourth_moment.hpp"
#include "kernel/spectral/gram.hpp"
#include "kernel/step.hpp"

namespace basin::spectral {
namespace {

/// Past these sizes the remainder of a field is bounded in all directions alike.
constexpr std::size_t max_bends = 24, max_jacobian_entries = 8'000'000;

/// The linearisation of expressions at the anchor, and what it leaves out.
template <class T>
class Linearisation {
 public:
  Linearisation(const Combination& field, Setting<T>& setting)
      : setting_(&setting),
        variable_(setting.frame.variable()),
        direction_(variable_.graph().variable("spectral#direction", variable_.shape())),
        field_(total(field, variable_)) {
    require_dense_size(variable_.size());
    Combination bent = field;
    std::erase_if(bent, [](const auto& term) { return is_affine(term.first); });
    if (!bent.empty()) bounds_.emplace(total(bent, variable_), setting);
    if (!setting.frame.parameter) return;
    // Then the bounds on the unit ball hold everywhere, and the linear part does not involve the parameter.
    const bool is_linear = !mentions(derivative_along({&field_, 1}, variable_, direction_).front(), variable_);
    require(is_linear && setting.frame.at_anchor(field_).is(0), "the term is not a quadratic form");
  }

  /// J, for which the field changes by J h + rest.
  [[nodiscard]] Matrix<T> jacobian() const { return matrix_of(linear_part(field_)); }

  /// Bounds |rest| / |h|.
  [[nodiscard]] T relative_rest() const { return bounds_ ? relative(bounds_->of(bounds_->root()).rest) : T{}; }

  /// Subtracts weight * (a bound on |<rest, linear h + twice_squared J h>|).
  void subtract_remainder(const Rational& linear, const Rational& twice_squared, const T& weight,
                          LowerBounds<T>& result) const {
    if (!bounds_) return;
    const Expr seed = linear * direction_ + twice_squared * linear_part(field_);
    if (!is_worth_resolving()) {
      result.base.add_identity(-weight * relative_rest() * operator_norm(seed));
      return;
    }
    // The inner product is the sum over the bends of <adjoint, the bend's own product>.
    const Expr free_seed = variable_.graph().variable("spectral#seed", variable_.shape());
    const Expr paired = dot(bounds_->root(), free_seed);
    for (const Bend<T>& bend : bounds_->bends()) {
      require(mentions(paired, bend.node), "a product was simplified away");
      const Expr adjoint = substitute(setting_->anchored(gradient(paired, bend.node)), {{free_seed, seed}});
      subtract_bend(bend, adjoint, weight * bend.curvature, result);
    }
  }

 private:
  [[nodiscard]] bool is_worth_resolving() const {
    std::size_t entries = 0;
    for (const Bend<T>& bend : bounds_->bends())
      entries += std::max(bend.node.size(), bend.x.size()) * variable_.size();
    return !setting_->frame.parameter && bounds_->bends().size() <= max_bends && entries <= max_jacobian_entries;
  }

  /// The term is at most |adjoint| |dx| |dy|. One of the three stays a seminorm of h: one that is not simply linear in
  /// z.
  void subtract_bend(const Bend<T>& bend, Expr adjoint, const T& weight, LowerBounds<T>& result) const {
    bool is_entrywise = is_elementwise(bend.node.op());
    if (const auto [factor, rest] = split_factor(adjoint); is_entrywise && bend.x.shape() == bend.y.shape() &&
                                                           rest.op() == Op::gather &&
                                                           rest.operand().shape().is_scalar()) {
      adjoint = factor * rest.operand();  // the adjoint of a sum: Cauchy-Schwarz applies to dx and dy
      is_entrywise = false;
    }
    const Growth<T>&x = bounds_->of(bend.x), &y = bounds_->of(bend.y);
    if (is_affine(bend.x) && is_affine(bend.y)) {
      subtract_seminorm(adjoint, weight * (is_entrywise ? x.peak : x.change()) * relative(y.change()), result);
      return;
    }
    const bool keeps_x = !is_affine(bend.x) && (bend.x.shape() == bend.y.shape() || !is_entrywise || is_affine(bend.y));
    const Growth<T>&kept = keeps_x ? x : y, &other = keeps_x ? y : x;
    const bool uses_peak = is_entrywise && (!keeps_x || bend.x.shape() == bend.y.shape());
    const T factor = weight * operator_norm(adjoint) * (uses_peak ? other.peak : other.change());
    subtract_seminorm(linear_part(keeps_x ? bend.x : bend.y), factor, result);
    result.base.add_identity(-factor * relative(kept.rest));
  }

  /// |L h| |h| <= |L h|^2 / (2 g balance) + g balance |h|^2 / 2, for any g > 0.
  void subtract_seminorm(Expr linear, const T& factor, LowerBounds<T>& result) const {
    if (linear.is(0)) return;
    const Matrix<T> matrix = matrix_of(linear);
    const T norm = upper_end(enclose_operator_norm(matrix.view()) + setting_->arithmetic.exactly(0x1p-200));
    const T half = upper_end(factor) / setting_->arithmetic.from(2);
    result.coupling.add(gram_of(matrix.view(), std::vector<T>(matrix.rows(), half / norm), variable_.graph().deadline));
    result.spread += half * norm;
  }

  [[nodiscard]] T relative(const T& rest) const { return upper_end(rest) / setting_->extent(variable_).length; }

  [[nodiscard]] Expr linear_part(Expr expr) const {
    return setting_->anchored(derivative_along({&expr, 1}, variable_, direction_).front());
  }

  [[nodiscard]] T operator_norm(Expr linear) const {
    if (const auto [factor, rest] = split_factor(linear); rest == direction_)
      return setting_->arithmetic.from(abs(factor));
    return enclose_operator_norm(matrix_of(linear).view());
  }

  /// Of an expression that is linear in the direction.
  [[nodiscard]] Matrix<T> matrix_of(Expr linear) const {
    const std::size_t size = variable_.size();
    const Arithmetic<T>& arithmetic = setting_->arithmetic;
    Symmetric<T> stored(0);
    Combination others = terms_of(linear);
    std::erase_if(others, [&](const auto& term) {
      const Expr product = term.first;
      if (product.op() != Op::matmul || product.shape().rank() != 1 || product.operand(1) != direction_) return false;
      stored.add(setting_->matrix(product.operand(0)), arithmetic.from(term.second));
      return true;
    });
    Matrix<T> matrix = stored.dense.empty() ? Matrix<T>(linear.size(), size) : std::move(stored.dense);
    const Expr remaining = total(others, linear);
    Evaluator<T> evaluate(arithmetic);
    for (std::size_t j = 0; j < size && !others.empty(); ++j) {
      std::vector<T> unit(size);
      unit[j] = arithmetic.from(1);
      evaluate.bind(direction_, std::move(unit));
      const std::vector<T>& column = evaluate(remaining);
      for (std::size_t i = 0; i < column.size(); ++i) matrix(i, j) += column[i];
    }
    return matrix;
  }

  Setting<T>* setting_;
  Expr variable_, direction_, field_;
  std::optional<GrowthBounds<T>> bounds_;
};

/// Bounds the operator norm of (J - J') / 2.
template <class T>
T skewness(const Matrix<T>& jacobian, const T& half) {
  Matrix<T> skew = jacobian;
  for (std::size_t i = 0; i < skew.rows(); ++i) {
    for (std::size_t j = 0; j < skew.cols(); ++j) skew(i, j) = half * (jacobian(i, j) - jacobian(j, i));
  }
  const bool is_rounding =
      std::all_of(skew.data().begin(), skew.data().end(), [](const T& x) { return contains(x, 0); });
  return is_rounding ? length_of(skew.data()) : enclose_operator_norm(skew.view());
}

}  // namespace

template <class T>
void add_lower_gram(const Rows<T>& rows, std::vector<T> ranges, Symmetric<T>& form) {
  for (T& range : ranges) {
    range = lower_end(range);
    require(range.defined() && range.is_finite(), "a function of the rows has unbounded curvature");
  }
  rows.add_gram(ranges, form);
}

template <class T>
typename QuadraticBounds<T>::Sorted QuadraticBounds<T>::sort(const Combination& field,
                                                             const Combination& values) const {
  Sorted sorted;
  for (const bool is_value : {false, true}) {
    for (const auto& [term, factor] : is_value ? values : field) {
      const auto ridge = is_value ? as_ridge_value(term, setting_->frame) : as_ridge_field(term, setting_->frame);
      if (!ridge) {
        add_to(is_value ? sorted.values : sorted.field, term, factor);
        continue;
      }
      const Expr zero = term.graph().constant(0, ridge->argument.shape());
      Profiles& profiles =
          sorted.ridges.try_emplace(ridge->matrix, Profiles{zero, zero, ridge->argument, ridge->parameter})
              .first->second;
      Expr& profile = is_value ? profiles.value : profiles.slope;
      profile = profile + factor * ridge->profile;
    }
  }
  sorted.paired = extract_paired_ridge(sorted.field, setting_->frame);
  return sorted;
}

template <class T>
const Rows<T>& QuadraticBounds<T>::rows_of(Expr matrix) {
  return rows_.try_emplace(matrix, matrix, *setting_).first->second;
}

// A ridge field changes by A' diag(quotients) A h. Any other changes by sym(J) h plus a vector no longer than
// (|skew(J)| + |rest| / |h|) |h|, and a multiple of a reflection, which is symmetric, takes h to that vector.
template <class T>
Secant<T> QuadraticBounds<T>::secant(const Combination& field) {
  const std::size_t size = setting_->frame.variable().size();
  Secant<T> result{Symmetric<T>(size), Symmetric<T>(size)};
  const Sorted sorted = sort(field, {});
  for (const auto& [matrix, profiles] : sorted.ridges) {
    const Rows<T>& rows = rows_of(matrix);
    std::vector<T> ranges = secant_ranges(profiles, rows, *setting_, cells_);
    add_lower_gram(rows, ranges, result.lower);
    for (T& range : ranges) range = -range;
    add_lower_gram(rows, std::move(ranges), result.upper);
  }
  if (sorted.paired) {
    const PairedBounds<T> paired(*sorted.paired, rows_of(sorted.paired->stacked), *setting_);
    paired.add_secant(1, result.lower);
    paired.add_secant(-1, result.upper);
  }
  result.upper.negate();
  if (sorted.field.empty()) return result;
  const Linearisation<T> linearisation(sorted.field, *setting_);
  const Matrix<T> jacobian = linearisation.jacobian();
  const T spread =
      upper_end(linearisation.relative_rest() + skewness(jacobian, setting_->arithmetic.from(Rational(1, 2))));
  result.lower.add(jacobian);
  result.upper.add(jacobian);
  result.lower.add_identity(-spread);
  result.upper.add_identity(spread);
  return result;
}

template <class T>
LowerBounds<T> QuadraticBounds<T>::below(const Curved& function, const Quartic& quartic) {
  const Expr variable = setting_->frame.variable();
  LowerBounds<T> bounds(variable.size());
  bounds.base.add_identity(setting_->arithmetic.from(function.identity));
  Combination linear = function.linear;
  for (const Curved::Square& square : function.squares) {
    const auto shared = linear.find(square.field.begin()->first);
    const Rational factor = shared == linear.end() ? Rational() : shared->second / square.field.begin()->second;
    add_to(linear, square.field, -factor);
    add_expansion(square.field, factor, square.weight, false, bounds);
  }
  const Sorted sorted = sort(linear, function.values);
  Expr fourth_powers;
  if (!quartic.weights.empty()) {
    const std::optional<Region>& parameter = setting_->frame.parameter;
    require(!parameter || parameter->variable.shape() == variable.shape(), "the parameter does not fit the rows");
    fourth_powers = variable.graph().data(Block(std::vector(quartic.weights.begin(), quartic.weights.end())),
                                          {quartic.weights.size()});
    subtract_quartic(rows_of(sorted.quartic_matrix()), setting_->values(fourth_powers), quartic.bound, bounds.base);
  }
  for (const auto& [matrix, profiles] : sorted.ridges) {
    add_ridge(matrix, profiles, !sorted.paired && matrix == sorted.quartic_matrix() ? fourth_powers : Expr(),
              bounds.base);
  }
  if (sorted.paired) {
    PairedBounds<T>(*sorted.paired, rows_of(sorted.paired->stacked), *setting_)
        .add_lower(fourth_powers ? setting_->values(fourth_powers) : std::vector<T>(), bounds.base);
  }
  add_expansion(sorted.field, 1, 0, false, bounds);
  if (const Expr value = total(sorted.values, variable.graph().constant(0)); !is_affine(value)) {
    // This shows the function smooth, and so the integral of its gradient.
    static_cast<void>(GrowthBounds<T>(value, *setting_));
    add_expansion(terms_of(normal_form(gradient(value, variable))), 1, 0, true, bounds);
  }
  return bounds;
}

/// With fourth powers b, bounds the ridge plus the sum of b (a'h)^4; or of b (a'y)^2 (a'h)^2, for a parameter's offset
/// y.
template <class T>
void QuadraticBounds<T>::add_ridge(Expr matrix, Profiles profiles, Expr fourth_powers, Symmetric<T>& form) {
  if (const Frame& frame = setting_->frame; fourth_powers) {
    const Expr start = matmul(matrix, frame.parameter.value_or(frame.moving).anchor), t = profiles.argument;
    profiles.slope =
        profiles.slope + fourth_powers * (frame.parameter ? square(profiles.parameter - start) * t : pow(t - start, 3));
  }
  add_lower_gram(rows_of(matrix), secant_ranges(profiles, rows_of(matrix), *setting_, cells_), form);
}

// The first of those sums is at most radius^2 |h|^2 times its value on the unit sphere. The second is at most that
// factor times the mean of the values along y and along h.
template <class T>
void QuadraticBounds<T>::subtract_quartic(const Rows<T>& rows, const std::vector<T>& fourth_powers,
                                          const Rational& bound, Symmetric<T>& form) {
  const Arithmetic<T>& arithmetic = setting_->arithmetic;
  const Frame& frame = setting_->frame;
  std::vector<T> weights(fourth_powers.size());
  Symmetric<T> loss(rows.width());
  subtract_fourth_powers(rows, fourth_powers, arithmetic.from(bound), rows.width(), arithmetic, weights, loss);
  add_lower_gram(rows, std::move(weights), loss);
  if (frame.parameter) loss.add_identity(loss.diagonal.front() + enclose_least_eigenvalue(loss.dense.view()));
  const T radius = setting_->extent(frame.parameter.value_or(frame.moving).variable).length;
  form.add(loss, square(radius) / arithmetic.from(frame.parameter ? 2 : 1));
}

// With g = J h + rest, linear <g, h> + squared |g|^2 is its value at rest = 0, plus <rest, linear h + 2 squared J h>,
// plus squared |rest|^2. Integrating <g(t h), h> over t from 0 to 1 gives J the weight 1/2, and the remainder 1/3; or
// 1/2 if g is linear in h.
template <class T>
void QuadraticBounds<T>::add_expansion(const Combination& field, const Rational& linear, const Rational& squared,
                                       bool integrated, LowerBounds<T>& bounds) {
  if (field.empty()) return;
  const Arithmetic<T>& arithmetic = setting_->arithmetic;
  const Linearisation<T> linearisation(field, *setting_);
  const Matrix<T> jacobian = linearisation.jacobian();
  bounds.base.add(jacobian, arithmetic.from(integrated ? linear / 2 : linear));
  if (!squared.is_zero()) {
    bounds.base.add(enclose_weighted_gram(jacobian.view(), std::vector<T>(jacobian.rows(), arithmetic.from(squared))));
  }
  if (squared.sign() < 0) bounds.base.add_identity(arithmetic.from(squared) * square(linearisation.relative_rest()));
  const Rational weight(1, !integrated ? 1 : setting_->frame.parameter ? 2 : 3);
  linearisation.subtract_remainder(linear, 2 * squared, arithmetic.from(weight), bounds);
}

template class QuadraticBounds<Interval>;
template class QuadraticBounds<BigInterval>;
template void add_lower_gram(const Rows<Interval>&, std::vector<Interval>, Symmetric<Interval>&);
template void add_lower_gram(const Rows<BigInterval>&, std::vector<BigInterval>, Symmetric<BigInterval>&);

}  // namespace basin::spectral
