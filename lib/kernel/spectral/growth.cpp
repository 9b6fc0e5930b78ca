#include "kernel/spectral/growth.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "kernel/step.hpp"
#include "linalg/precise.hpp"

namespace basin::spectral {
namespace {

std::vector<Expr> varying_nodes(Expr root) {
  std::vector<Expr> nodes = postorder({&root, 1}, [](Expr node) { return node.is_constant(); });
  std::erase_if(nodes, [](Expr node) { return node.is_constant(); });
  return nodes;
}

bool both_vary(Expr node) {
  return node.operands().size() == 2 && !node.operand(0).is_constant() && !node.operand(1).is_constant();
}

bool is_linear_operation(Expr node) {
  if (node.op() == Op::multiply || node.op() == Op::matmul || node.op() == Op::outer) return !both_vary(node);
  if (node.op() == Op::divide) return node.operand(1).is_constant();
  return !is_elementwise(node.op()) || node.op() == Op::add || node.op() == Op::subtract;
}

template <class T>
T peak_of(const std::vector<T>& entries) {
  T peak{};
  for (const T& entry : entries) peak = max(peak, abs(entry));
  return peak;
}

template <class T>
void accumulate(Growth<T>& growth, const Growth<T>& operand, const T& gain, const T& peak_gain) {
  growth.linear += gain * operand.linear;
  growth.rest += gain * operand.rest;
  growth.peak += peak_gain * operand.peak;
}

std::size_t greatest_multiplicity(std::span<const std::uint32_t> positions, std::size_t limit) {
  std::vector<std::size_t> counts(limit);
  for (const std::uint32_t position : positions) ++counts[position];
  return *std::max_element(counts.begin(), counts.end());
}

}  // namespace

template <class T>
GrowthBounds<T>::GrowthBounds(Expr expr, Setting<T>& setting) : setting_(&setting) {
  root_ = rewrite({&expr, 1}, [](Expr, Expr node) {
            return node.op() == Op::divide && both_vary(node) ? node.operand(0) * (1 / node.operand(1)) : node;
          }).front();
  for (const Expr node : varying_nodes(root_)) {
    node.graph().deadline.check();
    Growth<T> growth;
    if (node.op() == Op::variable) {
      growth = {setting.extent(node).length, T{}, peak_of(setting.extent(node).offsets)};
    } else if (is_elementwise(node.op())) {
      growth = of_entrywise(node);
    } else {
      growth = node.op() == Op::matmul || node.op() == Op::outer ? of_product(node) : of_rearrangement(node);
    }
    growth.peak = min(growth.peak, growth.change());
    growth_.emplace(node, growth);
  }
}

template <class T>
Growth<T> GrowthBounds<T>::of_entrywise(Expr node) {
  const T root_of_size = sqrt(setting_->arithmetic.from(node.size()));
  Growth<T> growth, summed;
  for (std::size_t which = 0; which < node.operands().size(); ++which) {
    const Expr operand = node.operand(which), slope = partial(node, which);
    if (operand.is_constant()) continue;
    const T peak = peak_of(setting_->values(slope));
    const T length = slope.shape().is_scalar() ? peak * root_of_size : length_of(setting_->values(slope));
    const bool is_spread = operand.shape() != node.shape();
    accumulate(growth, of(operand), is_spread ? length : peak, peak);
    accumulate(summed, of(operand), is_spread ? length * root_of_size : length, T{});
  }
  if (!is_linear_operation(node)) {
    require(node.op() == Op::multiply || !both_vary(node), "an operation has two varying operands");
    Expr x = node.operands().front(), y = node.operands().back();
    if (x.is_constant()) x = y;
    if (y.is_constant()) y = x;
    if (y.shape().is_scalar()) std::swap(x, y);
    const T curvature = node.op() == Op::multiply ? setting_->arithmetic.from(1) : curvature_of(node, x);
    require(y.shape() == node.shape(), "a scalar is spread over a nonlinear function");
    bends_.push_back({node, x, y, curvature});
    const T rest = curvature * of(x).peak * of(y).change();
    growth.rest += rest;
    growth.peak += curvature * of(x).peak * of(y).peak;
    summed.rest += x.shape() == y.shape() ? curvature * of(x).change() * of(y).change() : rest * root_of_size;
  }
  summed.peak = summed.change();
  summed_.emplace(node, summed);
  return growth;
}

/// Half the largest second derivative on the range of the operand, as in Lagrange's remainder.
template <class T>
T GrowthBounds<T>::curvature_of(Expr node, Expr operand) {
  const Expr t = node.graph().variable("growth#argument", operand.shape());
  std::vector<T> range = setting_->values(operand);
  for (T& entry : range) entry += within(of(operand).peak);
  Evaluator<T> evaluate(setting_->arithmetic);
  evaluate.bind(t, std::move(range));
  Expr derivative = substitute(node, {{operand, t}});
  for (int order = 0; order < 2; ++order) {
    require(peak_of(evaluate(derivative)).defined(), "a function may not be smooth on the region");
    derivative = derivative_along({&derivative, 1}, t, node.graph().constant(1)).front();
  }
  const T peak = peak_of(evaluate(derivative));
  require(peak.defined(), "a function may not be smooth on the region");
  return peak / setting_->arithmetic.from(2);
}

// |X Y| <= |X|_op |Y| in the Frobenius norm, and an entry of X Y is at most a row of X times |Y|.
template <class T>
Growth<T> GrowthBounds<T>::of_product(Expr node) {
  Growth<T> growth;
  const Expr left = node.operand(0), right = node.operand(1);
  if (!left.is_constant()) accumulate(growth, of(left), operator_norm(right), T{});
  if (!right.is_constant()) accumulate(growth, of(right), operator_norm(left), T{});
  if (both_vary(node)) {
    bends_.push_back({node, left, right, setting_->arithmetic.from(1)});
    growth.rest += of(left).change() * of(right).change();
  }
  growth.peak = growth.change();
  if (left.is_constant() && node.op() == Op::matmul) {
    const MatrixView<T> rows = setting_->matrix(left);
    T longest{};
    for (std::size_t i = 0; i < rows.rows(); ++i)
      longest = max(longest, length_of(Matrix<T>(rows.block(i, 0, 1, rows.cols())).data()));
    growth.peak = longest * of(right).change();
  }
  return growth;
}

template <class T>
Growth<T> GrowthBounds<T>::of_rearrangement(Expr node) {
  Growth<T> growth;
  if (node.op() == Op::stack) {
    for (const Expr part : node.operands()) {
      if (part.is_constant()) continue;
      growth = {growth.linear + square(of(part).linear), growth.rest + square(of(part).rest),
                max(growth.peak, of(part).peak)};
    }
    return {sqrt(growth.linear), sqrt(growth.rest), growth.peak};
  }
  const Expr operand = node.operand();
  if (node.op() == Op::sum && summed_.contains(operand)) return summed_.at(operand);
  const std::size_t repeats = node.op() == Op::sum       ? operand.size()
                              : node.op() == Op::gather  ? greatest_multiplicity(node.positions(), operand.size())
                              : node.op() == Op::scatter ? greatest_multiplicity(node.positions(), node.size())
                                                         : 1;
  const Arithmetic<T>& arithmetic = setting_->arithmetic;
  accumulate(growth, of(operand), sqrt(arithmetic.from(repeats)),
             arithmetic.from(node.op() == Op::gather ? 1 : repeats));
  return growth;
}

template <class T>
T GrowthBounds<T>::operator_norm(Expr factor) {
  if (factor.op() == Op::transpose) factor = factor.operand();
  if (factor.shape().rank() < 2) return length_of(setting_->values(factor));
  if (!operator_norms_.contains(factor))
    operator_norms_.emplace(factor, enclose_operator_norm(setting_->matrix(factor)));
  return operator_norms_.at(factor);
}

bool is_affine(Expr expr) {
  const std::vector<Expr> nodes = varying_nodes(expr);
  return std::all_of(nodes.begin(), nodes.end(), is_linear_operation);
}

// The array is the integral of its derivative as the noise moves from its anchor.
template <class T>
T bound_on(Expr array, Setting<T>& setting) {
  if (array.is_constant()) return length_of(setting.values(array));
  static_cast<void>(GrowthBounds<T>(array, setting));
  Expr derivative = array.graph().constant(0, array.shape());
  for (const Region& region : setting.frame.noise) {
    derivative =
        derivative + derivative_along({&array, 1}, region.variable, setting.offset_variable(region.variable)).front();
  }
  if (derivative.is_constant()) return length_of(setting.values(derivative));
  const GrowthBounds<T> bounds(derivative, setting);
  return bounds.of(bounds.root()).change();
}

template class GrowthBounds<Interval>;
template class GrowthBounds<BigInterval>;
template Interval bound_on(Expr, Setting<Interval>&);
template BigInterval bound_on(Expr, Setting<BigInterval>&);

}  // namespace basin::spectral
