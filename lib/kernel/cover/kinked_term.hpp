// Prepares a term with signs and kinks for its Taylor form on a box.
#pragma once

#include <span>
#include <vector>

#include "expr/transform.hpp"

namespace basin {

/// A term with signs is F(x, s(x)) for a continuous F. Its Taylor form is that of F in x, with each s standing for
/// every value that it takes on the box: so the signs are hidden behind variables while differentiating and while
/// moving to the centre.
class KinkedTerm {
 public:
  explicit KinkedTerm(Expr term);

  /// F, with each sign written once, times its coefficient, in the addends that are affine in them. Otherwise a sign
  /// that ranges over [-1, 1] would count in full at each occurrence, even where its coefficient is zero.
  [[nodiscard]] Expr collected() const;

  /// At least the term wherever both are defined, for any values of the centres. It has the branches of the centre in
  /// place of kinks, where that can only raise it. `to_centre` maps each of `expanded` to its centre.
  [[nodiscard]] Expr above_by_tangents(std::span<const Expr> expanded, const Substitution& to_centre) const;

  /// Each sign comes back as the unsimplified max(s, s). As a plain sign it could cancel against one that
  /// differentiation brought in, which stands for the value at another point.
  [[nodiscard]] std::vector<Expr> revealed(std::vector<Expr> terms) const;

 private:
  Substitution hide_;
  std::vector<Expr> signs_, stand_ins_;
  /// F is `affine_` + `others_`, and the first has these coefficients.
  Expr affine_, others_;
  std::vector<Expr> coefficients_;
};

}  // namespace basin
