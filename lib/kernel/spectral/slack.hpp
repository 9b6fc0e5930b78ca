// Reads a scalar as a quadratic form in h = z - p, in a few vector fields of z, and in vectors that are merely bounded.
#pragma once

#include <span>
#include <vector>

#include "kernel/spectral/combination.hpp"
#include "kernel/spectral/frame.hpp"

namespace basin::spectral {

/// With dN = N(z) - N(p), the function
///   identity |h|^2 + <d linear, h> + the sum of weight |d field|^2 + values(z) - values(p) - <grad values(p), h>,
/// which vanishes to second order at p.
struct Curved {
  struct Square {
    Rational weight;
    Combination field;
  };

  Rational identity;
  Combination linear;
  std::vector<Square> squares;
  Combination values;

  /// Replaces the last square |g|^2 by (low + high) <g, h> - low high |h|^2.
  void replace_last_square(const Rational& low, const Rational& high);
};

class Slack {
 public:
  /// Throws Rejected if the term is not of this form.
  Slack(Expr term, Frame frame);

  /// The term at the anchor, or a little less.
  [[nodiscard]] Expr constant() const { return constant_; }
  /// Each is a constant, or vanishes when the noise is at its anchor.
  [[nodiscard]] std::span<const Expr> bounded() const { return bounded_; }

  /// Wherever the term is defined, term + the sum of multiplier * sqnorm(bounded) >= constant + the result.
  /// Throws Rejected if the multipliers are too small for that.
  [[nodiscard]] Curved absorb(std::span<const Rational> multipliers) const;

 private:
  enum class Kind { offset, field, constant, noise };
  struct Vector {
    Kind kind;
    Expr expr;
  };
  /// An array as its value at the anchor, which is empty if that is 0, and its change. Both index `vectors_`.
  struct Parts {
    std::map<std::size_t, Rational> fixed, change;
  };

  void add_term(Expr term, const Rational& weight, Expr irrational_factor, int depth);
  void add_product(Expr u, Expr v, const Rational& weight);
  void add_pairs(const std::map<std::size_t, Rational>& a, const std::map<std::size_t, Rational>& b,
                 const Rational& weight);
  void add_values();
  [[nodiscard]] bool is_inner_product(Expr term) const;
  const Parts& parts_of(Expr array);
  std::size_t index_of(Kind kind, Expr expr);
  void gather(Kind kind);

  Frame frame_;
  Expr constant_;
  Combination values_;
  std::vector<Vector> vectors_;              // the first is h; a field N stands for N(z) - N(p)
  std::vector<std::vector<Rational>> gram_;  // symmetric: the form is the sum of gram_[i][j] <vector i, vector j>
  ExprMap<Parts> parts_;
  std::vector<Expr> bounded_;
  std::vector<std::size_t> bounded_indices_;
};

}  // namespace basin::spectral
