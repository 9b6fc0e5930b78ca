// Chooses the numbers of a `spectral` step.
#pragma once

#include <functional>
#include <optional>

#include "kernel/spectral/quadratic_bound.hpp"
#include "kernel/step.hpp"

namespace basin::spectral {

/// For one frame of one goal, under an UpwardRounding. Each function may throw Rejected or TooLarge if the goal has no
/// suitable form.
class Planner {
 public:
  Planner(const Goal& goal, const Frame& frame, std::size_t frame_index, std::size_t cells);

  /// The step to try if there is nothing to choose, so that estimates would only repeat the kernel's work.
  [[nodiscard]] std::optional<Step> forced_step();
  /// Whether a search can find anything that `forced_step` does not.
  [[nodiscard]] bool has_choices() const { return !optional_literals_.empty(); }
  /// A step that floating point expects the kernel to accept.
  [[nodiscard]] std::optional<Step> search();
  /// The same with quartic weights, which take far longer to check.
  [[nodiscard]] std::optional<Step> search_with_quartic();

 private:
  struct Spectrum {
    double least, greatest;
  };

  [[nodiscard]] Step basic_step() const;
  std::optional<Curved> absorb(Step& step);
  double complete(Step& step);
  double with_sectors(Curved curved, Step& step, double tangent_scale);
  void choose_sectors(Curved& curved, Step& step, double tangent_scale);
  std::vector<double> quartic_shape(const Profiles& profiles, const Rows<Interval>& rows);
  std::vector<double> quartic_shape(const PairedRidge& ridge, const Rows<Interval>& rows);
  LowerBounds<Interval> lower_bounds(Curved curved, const Quartic& quartic);
  double with_balance(const Curved& curved, Step& step, const Quartic& quartic = {});
  const Spectrum& spectrum_of(const Combination& field);

  Goal goal_;
  std::size_t frame_index_, cells_;
  Setting<Interval> setting_;
  QuadraticBounds<Interval> bounds_;
  std::vector<Rational> equations_;
  std::vector<std::size_t> optional_literals_;
  ExprMap<Spectrum> spectra_;
  std::optional<std::pair<Curved, LowerBounds<Interval>>> last_;
};

/// The literals that are affine equations in the moving variable.
[[nodiscard]] std::vector<std::size_t> slice_of(const Goal& goal, const Frame& frame);

[[nodiscard]] Matrix<double> midpoints_of(const Symmetric<Interval>& form);

/// A little more than an estimate of the least quartic bound.
[[nodiscard]] double greatest_moment(const Rows<Interval>& rows, const std::vector<Interval>& fourth_powers,
                                     const std::vector<Interval>& axis);

/// The least eigenvalue of the midpoint of a form; NaN or -inf if that is not finite.
[[nodiscard]] double least_eigenvalue(const Symmetric<Interval>& form, bool is_stiff = false);

/// Tries 2^k on a grid of k from `lowest` to `highest`, and then closer to the best, until the margin is positive.
/// Returns the best margin; if that is positive, it came from the last call.
double maximise_margin(const std::function<double(double)>& margin, int lowest, int highest);

/// x to 40 bits. Throws Rejected unless it is finite.
[[nodiscard]] Rational short_rational(double x, Round direction = Round::nearest);

}  // namespace basin::spectral
