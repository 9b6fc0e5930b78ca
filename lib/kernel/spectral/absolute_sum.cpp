#include "kernel/spectral/absolute_sum.hpp"

#include "kernel/spectral/combination.hpp"
#include "kernel/spectral/fourth_moment.hpp"
#include "kernel/spectral/quadratic_bound.hpp"

namespace basin::spectral {
namespace {

/// Moves the slope into the kinks: k |t| + k s t >= k (1 - |s|) |t| for any s. Returns the length of what is left of
/// it.
template <class T>
T absorb_slope(const AbsoluteSum<T>& sum, std::span<const Rational> tilt, const Arithmetic<T>& arithmetic,
               std::vector<T>& kinks) {
  const T one = arithmetic.from(1);
  std::vector<T> direction;
  for (const Rational& entry : tilt) direction.push_back(arithmetic.from(entry));
  std::vector<T> shares = sum.rows.times(direction);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    require(kinks[i].defined() && certainly_nonnegative(kinks[i]), "an absolute value has a negative weight");
    const T share = centre(max(-one, min(one, shares[i]))), kink = lower_end(kinks[i]);
    shares[i] = share * kink;
    kinks[i] = lower_end(kink * (one - abs(share)));
  }
  std::vector<T> left = sum.rows.transpose_times(shares);
  T along_axis{};
  for (std::size_t j = 0; j < left.size(); ++j) left[j] = sum.slope[j] - left[j];
  for (std::size_t j = 0; j < sum.axis.size(); ++j) along_axis += left[j] * sum.axis[j];
  for (std::size_t j = 0; j < sum.axis.size(); ++j) left[j] -= centre(along_axis) * sum.axis[j];
  return length_of(left);
}

}  // namespace

// |t| >= t^2 / r for any r >= |a|, and |t| >= 3 t^2 / (2 r) - t^4 / (2 r^3) for any r > 0.
template <class T>
Symmetric<T> form_of(const AbsoluteSum<T>& sum, const Step& step, const Arithmetic<T>& arithmetic,
                     std::vector<T>& fourth_powers) {
  const std::size_t size = sum.slope.size();
  Symmetric<T> form(size);
  std::vector<T> kinks = sum.kinks, weights = sum.bends;
  const T needed = upper_end(sum.needed + absorb_slope(sum, step.numbers("tilt", size), arithmetic, kinks));
  form.add_identity(-needed);
  const bool is_quartic = !step.numbers("scale").empty();
  const Rational scale = is_quartic ? step.number("scale") : 1;
  require(scale.sign() > 0, "the scale is not positive");
  fourth_powers.assign(is_quartic ? kinks.size() : 0, T{});
  for (std::size_t i = 0; i < kinks.size(); ++i) {
    const T reach = upper_end(arithmetic.from(scale) * sum.rows.lengths()[i]);
    if (!certainly_positive(kinks[i]) || !certainly_positive(reach)) continue;
    weights[i] += arithmetic.from(is_quartic ? Rational(3, 2) : 1) * kinks[i] / reach;
    if (is_quartic) fourth_powers[i] = upper_end(kinks[i] / (arithmetic.from(2) * pow(reach, 3)));
  }
  if (is_quartic)
    subtract_fourth_powers(sum.rows, fourth_powers, arithmetic.from(step.number("quartic")),
                           size - (sum.axis.empty() ? 0 : 1), arithmetic, weights, form);
  add_lower_gram(sum.rows, std::move(weights), form);
  if (!sum.axis.empty()) {
    // Any multiple of <axis, u>^2 may be added, and the rows with kinks are orthogonal to the axis.
    T weight = arithmetic.from(1);
    for (const T& entry : form.diagonal) weight += abs(entry);
    form.add(enclose_weighted_gram(MatrixView<T>(sum.axis.data(), 1, size), std::vector<T>{upper_end(weight)}));
  }
  return form;
}

template <class T>
void check_absolute_sum(const AbsoluteSum<T>& sum, const Step& step, const Arithmetic<T>& arithmetic) {
  std::vector<T> fourth_powers;
  require(form_of(sum, step, arithmetic, fourth_powers).certainly_semidefinite(),
          "the kinks are not shown to be steep enough");
  if (!fourth_powers.empty())
    check_fourth_moment(sum.rows, fourth_powers, sum.axis, step.number("quartic"), arithmetic);
}

template <class T>
std::vector<T> values_with_zeros(Expr constant, Setting<T>& setting) {
  constant = total(terms_of(constant), constant);
  std::vector<T> values = setting.values(constant);
  const auto is_in_doubt = [](const T& value) { return contains(value, 0) && !certainly_zero(value); };
  const auto exact = std::any_of(values.begin(), values.end(), is_in_doubt) ? exact_values(constant) : std::nullopt;
  for (std::size_t i = 0; exact && i < values.size(); ++i) values[i] = setting.arithmetic.from((*exact)[i]);
  return values;
}

template Symmetric<Interval> form_of(const AbsoluteSum<Interval>&, const Step&, const Arithmetic<Interval>&,
                                     std::vector<Interval>&);
template void check_absolute_sum(const AbsoluteSum<Interval>&, const Step&, const Arithmetic<Interval>&);
template void check_absolute_sum(const AbsoluteSum<BigInterval>&, const Step&, const Arithmetic<BigInterval>&);
template std::vector<Interval> values_with_zeros(Expr, Setting<Interval>&);
template std::vector<BigInterval> values_with_zeros(Expr, Setting<BigInterval>&);

}  // namespace basin::spectral
