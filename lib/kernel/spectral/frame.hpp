// Where the variables of a goal range, and the point around which a rule expands the goal.
#pragma once

#include <optional>
#include <vector>

#include "expr/evaluate.hpp"
#include "expr/transform.hpp"
#include "kernel/goal.hpp"
#include "linalg/matrix.hpp"

namespace basin::spectral {

/// Whether a literal says that a scalar is positive, or that it is not negative.
[[nodiscard]] bool is_scalar_inequality(const Formula& literal);

/// Holds a variable at every solution of the goal: a ball, else a box, else the whole space. All else is constant.
struct Region {
  Expr variable;
  Expr anchor;  ///< need not lie in the region
  Expr centre;
  Expr squared_radius;  ///< of a ball
  Expr lower, upper;    ///< of a box

  [[nodiscard]] bool is_bounded() const { return squared_radius || lower; }
};

/// Anchored at its centre.
[[nodiscard]] Region region_of(const Goal& goal, Expr variable);

/// A view of a goal as a statement on h = variable - anchor, for the variable of `moving`.
struct Frame {
  Region moving;
  /// If present, the goal is read as a quadratic form in h whose coefficients depend on this variable, as in a claim
  /// on a Hessian. The anchor of `moving` is then 0 and its region is not used.
  std::optional<Region> parameter;
  /// The other variables, such as an error in a gradient.
  std::vector<Region> noise;

  [[nodiscard]] Expr variable() const { return moving.variable; }
  /// In normal form, with the moving variable and the noise at their anchors.
  [[nodiscard]] Expr at_anchor(Expr expr) const;
  [[nodiscard]] bool has_noise(Expr expr) const;
};

/// The frames in which to read the scalar `term`, the likeliest first.
[[nodiscard]] std::vector<Frame> frames_of(const Goal& goal, Expr term);

/// Encloses variable - anchor on a region, and every multiple of it by a number from 0 to 1.
template <class T>
struct Extent {
  std::vector<T> offsets;        ///< of each entry
  T length;                      ///< its upper end bounds the norm
  std::vector<T> centre_offset;  ///< of a ball, else empty
  T radius;                      ///< of a ball
};

/// Encloses the constants of a frame. For T = Interval it needs an UpwardRounding in scope.
template <class T>
class Setting {
 public:
  Setting(Frame viewed, Arithmetic<T> numbers);

  /// With every variable at its anchor. Throws Rejected unless every entry is defined.
  [[nodiscard]] const std::vector<T>& values(Expr expr);
  [[nodiscard]] MatrixView<T> matrix(Expr expr);
  [[nodiscard]] const Extent<T>& extent(Expr variable) const { return extents_.at(variable); }
  /// A new variable, anchored at 0, that ranges over the offsets of this one.
  [[nodiscard]] Expr offset_variable(Expr variable);
  /// Replaces every variable by its anchor.
  [[nodiscard]] Expr anchored(Expr expr) const { return substitute(expr, anchors_); }

  const Frame frame;
  const Arithmetic<T> arithmetic;

 private:
  void add(const Region& region);

  Evaluator<T> evaluate_;
  ExprMap<Extent<T>> extents_;
  Substitution anchors_;
};

/// Encloses the Euclidean norm.
template <class T>
[[nodiscard]] T length_of(const std::vector<T>& entries) {
  T squares{};
  for (const T& entry : entries) squares += square(entry);
  return sqrt(squares);
}

/// The numbers no larger in magnitude than some member of `bound`.
template <class T>
[[nodiscard]] T within(const T& bound) {
  return hull(-bound, bound);
}

}  // namespace basin::spectral
