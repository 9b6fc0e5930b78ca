#include "kernel/spectral/frame.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "kernel/regions.hpp"
#include "kernel/spectral/combination.hpp"
#include "kernel/step.hpp"

namespace basin::spectral {
namespace {

void find_box(const Goal& goal, Region& region) {
  Expr lower, upper;
  for (const Bound& bound : bounds_of(goal)) {
    if (bound.variable != region.variable || bound.value.shape() != region.variable.shape() ||
        std::adjacent_find(bound.positions.begin(), bound.positions.end(), std::greater_equal()) !=
            bound.positions.end()) {
      continue;
    }
    if (bound.is_lower) {
      lower = lower ? max(lower, bound.value) : bound.value;
    } else {
      upper = upper ? min(upper, bound.value) : bound.value;
    }
  }
  if (!lower || !upper) return;
  region.lower = lower;
  region.upper = upper;
  region.centre = (lower + upper) / 2;
}

/// The implicit constants and the data of the variable's shape in `term`, and then 0.
std::vector<Expr> points_named_in(Expr term, Expr variable) {
  std::vector<Expr> points = postorder(term);
  std::erase_if(points, [&](Expr node) {
    return (node.op() != Op::implicit && node.op() != Op::data) || node.shape() != variable.shape();
  });
  std::stable_partition(points.begin(), points.end(), [](Expr node) { return node.op() == Op::implicit; });
  points.push_back(term.graph().constant(0, variable.shape()));
  return points;
}

/// The points p for which sqnorm(variable - p) or an inner product with variable - p is an addend of `term`.
std::vector<Expr> points_measured_from(Expr term, Expr variable) {
  std::vector<Expr> points;
  const auto is_scalar_node = [](Expr node) { return node.shape().is_scalar(); };
  for (const Expr node :
       postorder({&term, 1}, [&](Expr below) { return below.is_constant() || !is_scalar_node(below); })) {
    if (is_scalar_node(node) || (node.op() != Op::power && node.op() != Op::multiply)) continue;
    for (const Expr operand : node.operands()) {
      const auto offset = operand == variable ? std::nullopt : as_offset(operand);
      if (!offset || offset->variable != variable) continue;
      if (std::find(points.begin(), points.end(), offset->centre) == points.end()) points.push_back(offset->centre);
    }
  }
  return points;
}

}  // namespace

bool is_scalar_inequality(const Formula& literal) {
  return literal.kind() == Formula::Kind::every_entry && literal.term().shape().is_scalar() &&
         (literal.relation() == Relation::positive || literal.relation() == Relation::nonnegative);
}

Region region_of(const Goal& goal, Expr variable) {
  Region region{variable, {}, goal.graph().constant(0, variable.shape()), {}, {}, {}};
  if (const auto ball = find_ball(goal, variable)) {
    region.centre = broadcast_to(ball->centre(), variable.shape());
    region.squared_radius = ball->radius_squared;
  } else {
    find_box(goal, region);
  }
  region.anchor = region.centre;
  return region;
}

Expr Frame::at_anchor(Expr expr) const {
  Substitution anchors{{moving.variable, moving.anchor}};
  for (const Region& region : noise) anchors.emplace(region.variable, region.anchor);
  return normal_form(substitute(expr, anchors));
}

bool Frame::has_noise(Expr expr) const {
  return std::any_of(noise.begin(), noise.end(), [&](const Region& region) { return mentions(expr, region.variable); });
}

std::vector<Frame> frames_of(const Goal& goal, Expr term) {
  constexpr std::size_t max_variables = 4;
  const std::vector<Expr> variables = variables_of(term);
  const auto is_array = [](Expr variable) { return variable.size() > 1; };
  if (variables.size() > max_variables || std::none_of(variables.begin(), variables.end(), is_array)) return {};
  std::vector<Region> regions;
  for (const Expr variable : variables) regions.push_back(region_of(goal, variable));

  std::vector<Frame> likely, others;
  for (std::size_t which = 0; which < regions.size(); ++which) {
    if (!is_array(variables[which])) continue;
    Frame frame{regions[which], std::nullopt, regions};
    frame.noise.erase(frame.noise.begin() + static_cast<std::ptrdiff_t>(which));
    const Expr zero = goal.graph().constant(0, frame.variable().shape());
    if (const auto ball = find_ball(goal, frame.variable()); regions.size() == 2 && ball && ball->is_sphere) {
      likely.push_back({frame.moving, frame.noise.front(), {}});
      likely.back().moving.anchor = zero;
    }
    const std::vector<Expr> points = points_measured_from(term, frame.variable());
    if (std::find(points.begin(), points.end(), frame.moving.centre) == points.end()) others.push_back(frame);
    for (const Expr point : points.empty() ? points_named_in(term, frame.variable()) : std::vector<Expr>()) {
      if (point == frame.moving.centre) continue;
      others.push_back(frame);
      others.back().moving.anchor = point;
    }
    for (const Expr point : points) {
      frame.moving.anchor = point;
      likely.push_back(frame);
    }
  }
  likely.insert(likely.end(), others.begin(), others.end());
  return likely;
}

template <class T>
Setting<T>::Setting(Frame viewed, Arithmetic<T> numbers)
    : frame(std::move(viewed)), arithmetic(numbers), evaluate_(numbers) {
  Region moving = frame.moving;
  // A quadratic form is known from its values on the unit ball.
  if (frame.parameter)
    moving = {moving.variable, moving.anchor, moving.anchor, moving.variable.graph().constant(1), {}, {}};
  add(moving);
  if (frame.parameter) add(*frame.parameter);
  for (const Region& region : frame.noise) add(region);
}

template <class T>
void Setting<T>::add(const Region& region) {
  Extent<T> extent;
  extent.offsets.assign(region.variable.size(), arithmetic.from(Interval::whole()));
  if (region.squared_radius) {
    extent.radius = sqrt(abs(values(region.squared_radius).front()));
    extent.centre_offset = values(region.centre - region.anchor);
    for (std::size_t i = 0; i < extent.offsets.size(); ++i) {
      extent.offsets[i] = hull(T{}, extent.centre_offset[i] + within(extent.radius));
    }
    extent.length = upper_end(extent.radius + length_of(extent.centre_offset));
  } else {
    if (region.lower) {
      const std::vector<T> lower = values(region.lower - region.anchor), upper = values(region.upper - region.anchor);
      for (std::size_t i = 0; i < lower.size(); ++i) extent.offsets[i] = hull(T{}, hull(lower[i], upper[i]));
    }
    extent.length = upper_end(length_of(extent.offsets));
  }
  extents_.emplace(region.variable, std::move(extent));
  anchors_.emplace(region.variable, region.anchor);
  evaluate_.bind(region.variable, values(region.anchor));
}

template <class T>
const std::vector<T>& Setting<T>::values(Expr expr) {
  const std::vector<T>& result = evaluate_(expr);
  require(std::all_of(result.begin(), result.end(), [](const T& value) { return value.defined(); }),
          "a term may be undefined at the anchor");
  return result;
}

template <class T>
MatrixView<T> Setting<T>::matrix(Expr expr) {
  if (expr.op() == Op::transpose) return matrix(expr.operand()).transposed();
  const std::size_t rows = expr.shape().is_scalar() ? 1 : expr.shape()[0];
  return {values(expr).data(), rows, expr.size() / rows};
}

template <class T>
Expr Setting<T>::offset_variable(Expr variable) {
  const Expr offset = variable.graph().variable(variable.name() + "#offset#spectral", variable.shape());
  extents_.emplace(offset, extent(variable));
  anchors_.emplace(offset, variable.graph().constant(0, variable.shape()));
  evaluate_.bind(offset, std::vector<T>(variable.size()));
  return offset;
}

template class Setting<Interval>;
template class Setting<BigInterval>;

}  // namespace basin::spectral
