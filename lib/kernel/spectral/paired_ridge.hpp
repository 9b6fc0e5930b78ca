// Fields of functions of a modulus, as in complex phase retrieval written in real coordinates.
#pragma once

#include "kernel/spectral/combination.hpp"
#include "kernel/spectral/ridge.hpp"

namespace basin::spectral {

/// The field B' (profile * B z) + C' (profile * C z), where the profile is an entrywise function of `argument`, a
/// variable that stands for (B z)^2 + (C z)^2.
struct PairedRidge {
  Expr stacked;  ///< the rows of B, then those of C
  Expr profile, argument;
};

/// Removes such a pair of terms from the field, if it has one.
[[nodiscard]] std::optional<PairedRidge> extract_paired_ridge(Combination& field, const Frame& frame);

/// In a row, let s and s + t be the two forms at the anchor and at z, p = <s, t> and n = |t|^2. The field changes by
/// (level + slope (2 p + n)) t + slope (2 p + n) s, where the level is the profile at s and the slope a difference
/// quotient.
template <class T>
class PairedBounds {
 public:
  /// Throws Rejected unless the profile is Lipschitz on the region. The rows must outlive this.
  PairedBounds(const PairedRidge& ridge, const Rows<T>& stacked, Setting<T>& setting);

  /// Encloses the slope of each row.
  [[nodiscard]] const std::vector<T>& slopes() const { return slopes_; }

  /// Adds a lower bound on `sign` times a symmetric secant matrix.
  void add_secant(int sign, Symmetric<T>& form) const;
  /// Adds a lower bound on <change, h> plus the sum of `fourth_powers` times (a'h)^4 over the stacked rows, if there
  /// are any.
  void add_lower(const std::vector<T>& fourth_powers, Symmetric<T>& form) const;

 private:
  /// Adds the sum of radial p^2 + round n, taking lower ends.
  void add(std::vector<T> radial, const std::vector<T>& round, Symmetric<T>& form) const;

  const Rows<T>* rows_;
  Arithmetic<T> arithmetic_;
  Matrix<T> radial_rows_;                              // the forms p
  std::vector<T> moduli_, reaches_, levels_, slopes_;  // |s|, a bound on |t|, ...
};

}  // namespace basin::spectral
