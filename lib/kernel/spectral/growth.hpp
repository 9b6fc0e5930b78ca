// Bounds, by operator norms, on how far an array expression strays from its linearisation at the anchor.
#pragma once

#include <vector>

#include "kernel/spectral/frame.hpp"

namespace basin::spectral {

/// Each member's upper end is a bound on the whole region. If every offset from the anchor is at most r <= 1 times its
/// extent, then `linear` and `peak` hold with a factor r, and `rest` with a factor r^2.
template <class T>
struct Growth {
  T linear;  ///< the norm of the linear part of the change
  T rest;    ///< the norm of the rest
  T peak;    ///< each entry of the change

  [[nodiscard]] T change() const { return linear + rest; }
};

/// The change in `node` is linear in the changes dx and dy of these two operands but for a product of the two, whose
/// entries have coefficients no larger than `curvature`. If either is a scalar, x is.
template <class T>
struct Bend {
  Expr node, x, y;
  T curvature;
};

template <class T>
class GrowthBounds {
 public:
  /// Throws Rejected unless the expression is twice differentiable on the regions. The setting must outlive this.
  GrowthBounds(Expr expr, Setting<T>& setting);

  /// The expression, with quotients rewritten as products.
  [[nodiscard]] Expr root() const { return root_; }
  /// Of a node of `root()` that is not constant.
  [[nodiscard]] const Growth<T>& of(Expr node) const { return growth_.at(node); }
  [[nodiscard]] const std::vector<Bend<T>>& bends() const { return bends_; }

 private:
  Growth<T> of_entrywise(Expr node);
  Growth<T> of_product(Expr node);
  Growth<T> of_rearrangement(Expr node);
  T curvature_of(Expr node, Expr operand);
  T operator_norm(Expr factor);

  Setting<T>* setting_;
  Expr root_;
  ExprMap<Growth<T>> growth_, summed_;
  ExprMap<T> operator_norms_;
  std::vector<Bend<T>> bends_;
};

/// Whether the expression is built from its variables by linear operations alone.
[[nodiscard]] bool is_affine(Expr expr);

/// Bounds the norm of an array that is constant, or that vanishes when the noise is at its anchor.
template <class T>
[[nodiscard]] T bound_on(Expr array, Setting<T>& setting);

}  // namespace basin::spectral
