#include "kernel/spectral/paired_ridge.hpp"

#include "expr/build.hpp"
#include "kernel/spectral/gram.hpp"
#include "kernel/spectral/quadratic_bound.hpp"
#include "kernel/step.hpp"

namespace basin::spectral {
namespace {

/// A term B' (factor * B z), up to a rational that is included in the factor.
struct Half {
  Expr term, form, factor;
};

std::optional<Half> as_half(Expr term, const Rational& weight, Expr variable) {
  if (term.op() != Op::matmul || term.shape().rank() != 1 || term.operand(1).op() != Op::multiply) return std::nullopt;
  for (const std::size_t which : {0, 1}) {
    const Expr form = term.operand(1).operand(which), factor = term.operand(1).operand(1 - which);
    if (form.op() != Op::matmul || !form.operand(0).is_constant() || form.operand(1) != variable ||
        factor.shape() != form.shape())
      continue;
    const auto ratio = ratio_of(terms_of(term.operand(0)), terms_of(normal_form(transpose(form.operand(0)))));
    if (ratio) return Half{term, form, (weight * *ratio) * factor};
  }
  return std::nullopt;
}

std::optional<PairedRidge> as_pair(const Half& first, const Half& second) {
  if (first.factor != second.factor || first.form == second.form) return std::nullopt;
  const Expr argument = first.form.graph().variable("ridge#modulus", first.form.shape());
  const Combination squares{{square(first.form), 1}, {square(second.form), 1}};
  const Expr profile = rewrite({&first.factor, 1}, [&](Expr, Expr node) {
                         if (node.op() != Op::add && node.op() != Op::subtract) return node;
                         Combination terms = terms_of(node);
                         if (!terms.contains(square(first.form)) || !terms.contains(square(second.form))) return node;
                         const Rational weight = terms.at(square(first.form));
                         add_to(terms, squares, -weight);
                         return total(terms, node) + weight * argument;
                       }).front();
  for (const Expr node : postorder({&profile, 1}, [](Expr below) { return below.is_constant(); })) {
    if (!node.is_constant() && node != argument && !is_elementwise(node.op())) return std::nullopt;
  }
  const Expr top = first.form.operand(0);
  return PairedRidge{stack({top, second.form.operand(0)}, {2 * top.shape()[0], top.shape()[1]}), profile, argument};
}

}  // namespace

std::optional<PairedRidge> extract_paired_ridge(Combination& field, const Frame& frame) {
  std::vector<Half> halves;
  for (const auto& [term, weight] : field) {
    const auto half = frame.parameter ? std::nullopt : as_half(term, weight, frame.variable());
    for (std::size_t k = 0; half && k < halves.size(); ++k) {
      if (const auto ridge = as_pair(halves[k], *half)) {
        field.erase(halves[k].term);
        field.erase(half->term);
        return ridge;
      }
    }
    if (half) halves.push_back(*half);
  }
  return std::nullopt;
}

template <class T>
PairedBounds<T>::PairedBounds(const PairedRidge& ridge, const Rows<T>& stacked, Setting<T>& setting)
    : rows_(&stacked), arithmetic_(setting.arithmetic), radial_rows_(ridge.argument.size(), stacked.width()) {
  const Expr z = setting.frame.variable();
  const std::size_t count = ridge.argument.size();
  const std::vector<T> starts = stacked.times(setting.values(z));
  std::vector<T> at_anchor, on_region;
  for (std::size_t i = 0; i < count; ++i) {
    const std::vector<T> first = stacked.row(i), second = stacked.row(count + i);
    T overlap{};
    for (std::size_t j = 0; j < first.size(); ++j) {
      radial_rows_(i, j) = starts[i] * first[j] + starts[count + i] * second[j];
      overlap += first[j] * second[j];
    }
    // By Gershgorin's theorem for the Gram matrix of the two rows.
    const T gain = sqrt(square(max(stacked.lengths()[i], stacked.lengths()[count + i])) + abs(overlap));
    reaches_.push_back(upper_end(gain * setting.extent(z).length));
    at_anchor.push_back(square(starts[i]) + square(starts[count + i]));
    moduli_.push_back(sqrt(at_anchor.back()));
    on_region.push_back(square(moduli_.back() + within(reaches_.back())));
  }
  Evaluator<T> evaluate(arithmetic_);
  evaluate.bind(ridge.argument, std::move(at_anchor));
  levels_ = evaluate(ridge.profile);
  evaluate.bind(ridge.argument, std::move(on_region));
  slopes_ = evaluate(derivative(ridge.profile, ridge.argument));
  const std::vector<T>& values = evaluate(ridge.profile);
  require(jumps_of(ridge.profile, ridge.argument).empty() &&
              std::all_of(values.begin(), values.end(), [](const T& x) { return x.defined(); }),
          "a function of a modulus may be discontinuous");
}

// A secant matrix is level I + slope (2 s s' + E), with E = s t' + t s' + (p + n) I between -3 |s| |t| and 3 |s| |t| +
// n.
template <class T>
void PairedBounds<T>::add_secant(int sign, Symmetric<T>& form) const {
  const T factor = arithmetic_.from(sign);
  std::vector<T> radial, round;
  for (std::size_t i = 0; i < slopes_.size(); ++i) {
    const T mixed = arithmetic_.from(3) * moduli_[i] * reaches_[i];
    radial.push_back(factor * (slopes_[i] + slopes_[i]));
    round.push_back(factor * (levels_[i] + slopes_[i] * hull(-mixed, mixed + square(reaches_[i]))));
  }
  add(std::move(radial), round, form);
}

// A row's share is level n + slope (2 p^2 + 3 p n + n^2), and the bracket is at least (2 - 9 / (4 + 4 b)) p^2 - b n^2
// for any b >= 0. Fourth powers cover n^2 <= 2 (t1^4 + t2^4); without them n^2 <= reach^2 n, and b evens out the two
// losses.
template <class T>
void PairedBounds<T>::add_lower(const std::vector<T>& fourth_powers, Symmetric<T>& form) const {
  if (!std::all_of(slopes_.begin(), slopes_.end(), [](const T& slope) { return certainly_nonnegative(slope); }))
    return add_secant(1, form);
  const T one = arithmetic_.from(1), two = arithmetic_.from(2), four = arithmetic_.from(4);
  const std::size_t count = slopes_.size();
  std::vector<T> radial, round = levels_;
  for (std::size_t i = 0; i < count; ++i) {
    const T wanted = fourth_powers.empty()
                         ? arithmetic_.from(Rational(3, 4)) * moduli_[i] / reaches_[i] - one
                         : min(fourth_powers[i], fourth_powers[count + i]) / (two * upper_end(slopes_[i]));
    const T b = wanted.defined() && wanted.is_finite() ? max(T{}, lower_end(wanted)) : T{};
    radial.push_back(slopes_[i] * (two - arithmetic_.from(9) / (four + four * b)));
    if (fourth_powers.empty()) round[i] -= slopes_[i] * b * square(reaches_[i]);
  }
  add(std::move(radial), round, form);
}

template <class T>
void PairedBounds<T>::add(std::vector<T> radial, const std::vector<T>& round, Symmetric<T>& form) const {
  for (T& weight : radial) weight = lower_end(weight);
  form.add(gram_of(radial_rows_.view(), radial, rows_->deadline()));
  std::vector<T> both = round;
  both.insert(both.end(), round.begin(), round.end());
  add_lower_gram(*rows_, std::move(both), form);
}

template class PairedBounds<Interval>;
template class PairedBounds<BigInterval>;

}  // namespace basin::spectral
