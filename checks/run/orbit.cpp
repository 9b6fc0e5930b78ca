#include "checks/run/orbit.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "kernel/spectral/combination.hpp"

namespace basin {
namespace {

using Box = std::vector<BigInterval>;

constexpr double max_settling_cost = 3e6;

/// Above the length of a - b.
BigInterval distance_between(const Box& a, const Box& b) {
  BigInterval total;
  for (std::size_t i = 0; i < a.size(); ++i) total += square((a[i] - b[i]).with_bits(BigInterval::min_bits));
  return upper_end(sqrt(total));
}

Box centres_of(Box box) {
  for (BigInterval& side : box) side = centre(side);
  return box;
}

Box enclosing(const std::vector<Rational>& values, int bits) {
  Box box;
  for (const Rational& value : values) box.push_back(BigInterval::enclosing(value, bits));
  return box;
}

bool is_defined(const Box& box) {
  return std::all_of(box.begin(), box.end(), [](const BigInterval& side) { return side.defined(); });
}

}  // namespace

ExactOrbit::ExactOrbit(const Method& method) : method_(&method), cost_(scalar_cost({&method.next_state, 1}) + 1) {
  if (auto first = evaluator_.whole(method.start)) move_to(std::move(*first), 0);
}

void ExactOrbit::move_to(std::vector<Rational> state, std::size_t step) {
  state_ = std::move(state);
  step_ = step;
  length_ = 0;
  for (const Rational& value : state_) length_ = std::max(length_, value.bit_size());
  const Rational number = step;
  evaluator_.bind(method_->state, state_);
  evaluator_.bind(method_->step, {&number, 1});
}

ExactEvaluator* ExactOrbit::at(std::size_t step, int bits) {
  const std::size_t longest = static_cast<std::size_t>(bits) * std::min<std::size_t>(16, 400'000 / cost_);
  while (step_ < step && !state_.empty() && !has_ended_ && length_ <= longest) {
    method_->state.graph().deadline.check();
    auto next = evaluator_.whole(method_->next_state);
    has_ended_ = !next;
    if (next) move_to(std::move(*next), step_ + 1);
  }
  return step_ == step && !state_.empty() ? &evaluator_ : nullptr;
}

Orbit::Orbit(const Method& method, Stretch& stretch, const ExactOrbit& exact, int bits)
    : method_(&method),
      stretch_(&stretch),
      bits_(bits),
      step_(exact.step()),
      optimum_(Evaluator<BigInterval>({bits})(method.optimum)),
      far_{Values({method.state, method.step}, method.outputs(), {bits}),
           Values({method.state, method.step}, {method.next_state}, {bits})},
      nearness_(BigInterval::enclosing(ldexp(1, -bits), 64)) {
  const std::vector<Expr> nodes = postorder(method.direction);
  has_kinks_ = std::any_of(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::sign; });
  hold(exact.state().empty() ? Evaluator<BigInterval>({bits})(method.start) : enclosing(exact.state(), bits));
}

void Orbit::hold(Box box) {
  box_ = std::move(box);
  centre_ = centres_of(box_);
  radius_ = distance_between(box_, centre_);
}

void Orbit::narrow_to(const std::vector<Rational>& state) {
  if (is_near_ || step_ == 0 || is_settled_) return;
  hold(enclosing(state, bits_));
  run(far_.all, box_);
}

bool Orbit::straddles_kink() {
  if (is_near_ || !has_kinks_) return false;
  double size = 0, width = 0;
  for (const BigInterval& side : far_.all[method_->direction]) {
    const Interval rough = side.to_interval();
    size = std::max(size, rough.magnitude());
    width = std::max(width, rough.radius());
  }
  return !(width <= 0x1p-30 * size);
}

void Orbit::settle_kinks(Expr state) {
  if (far_.all.cost() > max_settling_cost) return;
  Graph& graph = state.graph();
  Evaluator<BigInterval> evaluate({bits_});
  const std::vector<Expr> outputs = method_->outputs();
  const std::vector<Expr> settled = rewrite(
      substitute(outputs, {{method_->state, state}, {method_->step, graph.constant(step_)}}), [&](Expr, Expr node) {
        if (node.op() != Op::sign || !node.operand(1).is(0)) return node;
        std::vector<double> signs;
        for (const BigInterval& value : Box(evaluate(node))) {
          const auto known = value.defined() && is_accurate(value)
                                 ? static_cast<int>(value.to_interval().lower())
                                 : certain_sign(entries(node.operand())[signs.size()], 256);
          if (!known || !value.defined()) return node;
          signs.push_back(*known);
        }
        return graph.data(Block(std::move(signs)), node.shape());
      });
  is_settled_ = true;
  for (std::size_t i = 0; i < outputs.size(); ++i) far_.all[outputs[i]] = evaluate(settled[i]);
}

void Orbit::run(Values& values, const Box& box) {
  values.input(1).front() = BigInterval::enclosing(step_, bits_);
  values.input(is_near_ ? 2 : 0) = box;
  for (std::size_t i = 0; i < box.size() && is_near_; ++i) values.input(0)[i] = optimum_[i] + hull(box[i], {});
  values.run();
}

Orbit::Values& Orbit::evaluate() {
  const Expr distance2 = method_->terms.distance2;
  is_settled_ = false;
  run(form().all, box_);
  if (is_near_) {
    const BigInterval excess = near_->all[distance2].front() - nearness_ * BigInterval::exactly(256);
    if (!certainly_nonpositive(excess) || !is_defined(near_->all[offset_])) leave_near();
  } else if (may_be_near_ && certainly_negative(far_.all[distance2].front() - nearness_)) {
    try_near(far_.all[distance2].front());
  }
  return form().all;
}

// If the direction vanishes at zs and zs is a fixed point, then by the mean value theorem each entry of d and of
// z+ - zs is a derivative along h = z - zs, taken between zs and z. This form reads h, and a box around that segment.
bool Orbit::prepare_near() {
  const Method& method = *method_;
  const Substitution at_optimum{{method.state, method.optimum}};
  if (!method.follows_claim) return false;
  const Expr direction = substitute(method.direction, at_optimum);
  if (!direction.is_constant() || !spectral::vanishes(direction)) return false;
  if (method.is_projected) {
    const Expr drift = substitute(method.next_point, at_optimum) - method.optimum;
    if (!drift.is_constant() || !spectral::vanishes(drift)) return false;
  }

  offset_ = method.state.graph().variable("offset#", method.state.shape());
  const std::vector<Expr> changes =
      derivative_along(std::vector{method.direction, method.next_point}, method.state, offset_);
  const StepTerms terms = method.terms_of(offset_, changes[0], changes[1]);
  std::vector<Expr> names{offset_, method.terms.distance2, method.terms.slack, method.terms.one_step};
  std::vector<Expr> outputs{changes[1], terms.distance2, terms.slack, terms.one_step};
  for (const Expr output : method.outputs()) {
    names.push_back(output);
    outputs.push_back(output);
  }
  const std::vector<Expr> inputs{method.state, method.step, offset_};
  near_.emplace(Form{Values(inputs, outputs, {bits_}, names), Values(inputs, {changes[1]}, {bits_}, names)});
  return true;
}

void Orbit::try_near(const BigInterval& distance2) {
  may_be_near_ = near_ || prepare_near();
  if (!may_be_near_) return;
  Box offset = box_;
  for (std::size_t i = 0; i < offset.size(); ++i) offset[i] -= optimum_[i];
  if (step_ == 0) offset = Evaluator<BigInterval>({bits_})(method_->start - method_->optimum);
  is_near_ = true;
  run(near_->all, offset);
  const Box& next = near_->all[offset_];
  BigInterval next_distance2;
  for (const BigInterval& side : next) next_distance2 += square(side);
  // At a kink, or on a scale far below 1, the derivative is too wide to be of use.
  is_near_ = is_accurate(next_distance2) && is_defined(near_->all[method_->direction]);
  if (is_near_) return hold(std::move(offset));
  nearness_ = upper_end(distance2) * BigInterval::exactly(0x1p-32);
}

void Orbit::leave_near() {
  for (std::size_t i = 0; i < box_.size(); ++i) box_[i] += optimum_[i];
  hold(box_);
  is_near_ = may_be_near_ = false;
  run(far_.all, box_);
}

void Orbit::advance() {
  Box next = form().all[held()];
  std::vector<Interval> rough;
  double motion = 0;
  for (std::size_t i = 0; i < next.size(); ++i) {
    rough.push_back((is_near_ ? optimum_[i] + box_[i] : box_[i]).to_interval());
    motion = std::max(motion, (next[i] - box_[i]).to_interval().magnitude());
  }
  const double cost = (form().all.cost() + 1) * (4 + bits_ / 24.0);
  const auto factor = is_defined(next) ? stretch_->over(rough, step_, motion, cost) : std::nullopt;
  if (factor) run(form().next, centre_);
  ++step_;
  if (!factor) return hold(std::move(next));

  const Box& image = form().next[held()];
  centre_ = centres_of(image);
  radius_ = upper_end(BigInterval::exactly(*factor) * radius_ + distance_between(image, centre_));
  const BigInterval error = hull(-radius_, radius_);
  for (std::size_t i = 0; i < next.size(); ++i) {
    box_[i] = intersect(next[i], centre_[i] + error).value();
    // Moving the centre to the nearest point of the box brings it no farther from the state.
    if (!is_subset(centre_[i], box_[i]))
      centre_[i] = certainly_negative(centre_[i] - box_[i]) ? lower_end(box_[i]) : upper_end(box_[i]);
  }
  radius_ = min(radius_, distance_between(box_, centre_));
}

}  // namespace basin
