// Bounds fields and functions by quadratic forms in h = z - p, on the whole region of a frame.
#pragma once

#include <map>

#include "kernel/spectral/growth.hpp"
#include "kernel/spectral/paired_ridge.hpp"
#include "kernel/spectral/secant.hpp"
#include "kernel/spectral/slack.hpp"

namespace basin::spectral {

/// At each point, N(z) - N(p) = H h for some symmetric H between these two in the semidefinite order.
template <class T>
struct Secant {
  Symmetric<T> lower, upper;
};

/// A family of lower bounds, one for each positive balance in Young's inequality.
template <class T>
struct LowerBounds {
  Symmetric<T> base, coupling;
  T spread{};

  explicit LowerBounds(std::size_t size) : base(size), coupling(size) {}

  /// base - coupling / balance - spread * balance.
  [[nodiscard]] Symmetric<T> at(const T& balance, const T& inverse_balance) const {
    Symmetric<T> form = base;
    form.add(coupling, -inverse_balance);
    form.add_identity(-spread * balance);
    return form;
  }
};

/// Weights b for the rows of a ridge, with a quartic bound for them. They let the sum of b t^4 be added to the rows,
/// which flattens their difference quotients, and be taken off again as a whole, since few rows can be large at once.
struct Quartic {
  std::span<const Rational> weights;
  Rational bound;
};

/// Everything throws Rejected if it finds no bound. The setting must outlive it.
template <class T>
class QuadraticBounds {
 public:
  QuadraticBounds(Setting<T>& setting, std::size_t cells) : setting_(&setting), cells_(cells) {}

  [[nodiscard]] Secant<T> secant(const Combination& field);
  /// Quartic weights belong to `Sorted::quartic_matrix`. The caller checks their bound.
  [[nodiscard]] LowerBounds<T> below(const Curved& function, const Quartic& quartic = {});

  /// The ridge terms by matrix, and the other terms.
  struct Sorted {
    std::map<Expr, Profiles, StructuralOrder> ridges;
    std::optional<PairedRidge> paired;
    Combination field, values;

    /// Null if there is no ridge with a matrix.
    [[nodiscard]] Expr quartic_matrix() const {
      if (paired) return paired->stacked;
      const auto first =
          std::find_if(ridges.begin(), ridges.end(), [](const auto& ridge) { return ridge.first.shape().rank() == 2; });
      return first == ridges.end() ? Expr() : first->first;
    }
  };

  [[nodiscard]] Sorted sort(const Combination& field, const Combination& values) const;
  const Rows<T>& rows_of(Expr matrix);

 private:
  void add_ridge(Expr matrix, Profiles profiles, Expr fourth_powers, Symmetric<T>& form);
  void subtract_quartic(const Rows<T>& rows, const std::vector<T>& fourth_powers, const Rational& bound,
                        Symmetric<T>& form);
  void add_expansion(const Combination& field, const Rational& linear, const Rational& squared, bool integrated,
                     LowerBounds<T>& bounds);

  Setting<T>* setting_;
  std::size_t cells_;
  ExprMap<Rows<T>> rows_;
};

/// Adds A' diag(lower ends of the ranges) A. Throws Rejected if one of those is infinite.
template <class T>
void add_lower_gram(const Rows<T>& rows, std::vector<T> ranges, Symmetric<T>& form);

}  // namespace basin::spectral
