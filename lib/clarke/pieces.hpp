// The smooth pieces that meet at a point, and which of them can be reached from it.
//
// The Clarke subdifferential is the hull of the gradients of the reachable pieces: those that agree with the function
// on open sets arbitrarily near the point.
#pragma once

#include <functional>

#include "clarke/local_model.hpp"
#include "clarke/locate.hpp"

namespace basin::clarke {

/// Some kinks of a model, in ascending order, with every kink that their slopes involve.
/// The group's share of a gradient is what the slope of F gets through these kinks.
struct KinkGroup {
  std::shared_ptr<const LocalModel> model;
  std::vector<std::size_t> kinks;

  [[nodiscard]] bool is_affine() const;
  [[nodiscard]] bool has_norms() const;
  /// The slope of F in these kinks only.
  [[nodiscard]] Slope share() const;
};

/// The kinks that affect the gradient.
[[nodiscard]] KinkGroup relevant_kinks(std::shared_ptr<const LocalModel> model);

struct Piece {
  /// Of the argument of each kink of the model; 0 outside the group, and where the argument has no slope.
  std::vector<int> signs;
  /// The group's share.
  Vector gradient;
  /// Otherwise it is neither shown reachable nor ruled out, which takes curved kinks or irrational ties.
  bool is_reached = false;
  /// A straight way into the piece, if there is one.
  std::optional<Vector> direction;
};

/// Restricts a walk to part of the space.
struct Confinement {
  OpenCone cone;
  std::function<bool(const OpenCone&)> admits;
};

/// Every piece that is not ruled out. Nothing if the group has norms, or after `max_tests` sign patterns.
[[nodiscard]] std::optional<std::vector<Piece>> list_pieces(const KinkGroup& group, std::size_t max_tests,
                                                            const Confinement* confinement = nullptr);

/// Among them, one whose gradient has the greatest product with `objective`, by branch and bound.
[[nodiscard]] std::optional<Piece> steepest_piece(const KinkGroup& group, const Vector& objective,
                                                  std::size_t max_tests);

/// The group's share of a limit of gradients, on the way in from `direction`. Ties are broken by the coordinate axes,
/// in order, times `tie_sign`. Nothing if the direction lies on the kink of a norm.
[[nodiscard]] std::optional<Vector> gradient_along(const KinkGroup& group, const Vector& direction, int tie_sign = 1);

}  // namespace basin::clarke
