// Lower bounds on the unit sphere for sums of absolute values of linear forms.
#pragma once

#include "kernel/spectral/ridge.hpp"
#include "kernel/step.hpp"

namespace basin::spectral {

/// The statement that for every unit vector u orthogonal to `axis`, with t = A u,
///   <slope, u> + the sum of kinks[i] |t[i]| + bends[i] t[i]^2  >=  needed.
/// It is to hold for every choice from the intervals.
template <class T>
struct AbsoluteSum {
  Rows<T> rows;
  std::vector<T> slope, kinks, bends;
  T needed;
  std::vector<T> axis;  ///< a unit vector, or empty
};

/// The statement after the step's "tilt", "scale" and "quartic" have been applied: the form is at least 0.
/// Sets `fourth_powers` to the weights b for which the sum of b[i] t[i]^4 has been subtracted, if there is a "scale".
template <class T>
[[nodiscard]] Symmetric<T> form_of(const AbsoluteSum<T>& sum, const Step& step, const Arithmetic<T>& arithmetic,
                                   std::vector<T>& fourth_powers);

/// Throws Rejected unless the step shows the statement.
template <class T>
void check_absolute_sum(const AbsoluteSum<T>& sum, const Step& step, const Arithmetic<T>& arithmetic);

/// The entries of a constant array. Those that may be 0 are computed exactly if they are rational.
template <class T>
[[nodiscard]] std::vector<T> values_with_zeros(Expr constant, Setting<T>& setting);

}  // namespace basin::spectral
